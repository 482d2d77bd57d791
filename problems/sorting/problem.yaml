title: Sorting
limits: { time: 1s, memory: 256MB }
input:
  - { n: 1..2e5 }
  - a: { list: n, of: -2e9..2e9 }
samples:
  - { input: "4\n3 1 4 2", answer: "1 2 3 4" }
compare: tokens
