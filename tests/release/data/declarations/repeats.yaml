input:
  - { t: 1..50 }
  - repeat: t
    lines:
      - { n: 1..20 }
      - repeat: n
        index: i
        lines:
          - row: { list: i, of: 0..99 }
  - repeat: 1..30
    lines:
      - { l: 1..1000, r: l..1000 }
require: [sum(n * n) <= 2000]
