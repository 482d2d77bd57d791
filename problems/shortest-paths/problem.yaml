title: Shortest paths
limits: { time: 1s, memory: 256MB }
input:
  - { n: 1..5e4, m: 0..5e4 }
  - roads: { graph: n, edges: m, weight: 1..1e9, directed: true, loops: true, parallel: true }
samples:
  - { input: "4 3\n1 2 5\n1 3 1\n3 2 2", answer: "0\n3\n1\n-1" }
