title: Best stretch
limits: { time: 1s, memory: 256MB }
input:
  - { n: 1..2e5 }
  - a: { list: n, of: -1e9..1e9 }
samples:
  - { input: "6\n2 -5 3 -1 4 -2", answer: "6" }
groups:
  - { name: short, points: 30, with: { n: 1..100, a: -1000..1000 } }
  - { name: medium, points: 30, with: { n: 1..2000 } }
  - { name: long, points: 40, hidden: true }
