input:
  - { n: 4..60, m: n - 1..n + 2 }
  - t: { tree: n, weight: 1..100 }
  - g: { graph: n, edges: m, connected: true, from: 0 }
  - dag: { graph: n, edges: m, directed: true, acyclic: true, weight: -5..5 }
  - multi: { graph: n, edges: m, loops: true, parallel: true }
