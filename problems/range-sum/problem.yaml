title: Range sums
limits: { time: 1s, memory: 256MB }
input:
  - { n: 1..1e5, q: 1..1e5 }
  - a: { list: n, of: -1e9..1e9 }
  - repeat: q
    lines:
      - { l: 1..n, r: l..n }
samples:
  - { input: "5 2\n3 1 4 1 5\n2 4\n1 5", answer: "6\n14" }
