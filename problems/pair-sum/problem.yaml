title: A pair with a given sum
limits: { time: 1s, memory: 256MB }
input:
  - { n: 2..2e5, target: -2e9..2e9 }
  - a: { list: n, of: -1e9..1e9 }
samples:
  - { input: "4 9\n2 7 4 5", answer: "3 4" }
compare: { checker: check.rs }
