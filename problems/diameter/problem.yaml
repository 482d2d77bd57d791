title: Diameter of a tree
limits: { time: 1s, memory: 256MB }
input:
  - { n: 1..5e4 }
  - roads: { tree: n, weight: 1..1e6 }
samples:
  - { input: "4\n1 2 3\n1 3 5\n3 4 1", answer: "9" }
