title: Running sums
limits: { time: 1s, memory: 256MB }
input:
  - { n: 1..2e5, q: 1..1e5 }
  - repeat: q
    lines:
      - one_of:
          - { op: [add], i: 1..n, v: -1e9..1e9 }
          - { op: [sum], l: 1..n, r: l..n }
samples:
  - { input: "5 4\nadd 2 7\nsum 1 3\nadd 3 -2\nsum 3 5", answer: "7\n-2" }
