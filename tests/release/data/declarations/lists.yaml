input:
  - { n: 1..200 }
  - a: { list: n, of: -1e9..1e9, distinct: true }
  - b: { list: n, of: 0..50, sorted: true }
  - c: { list: n, of: 1..1e6, sorted: descending, distinct: true, one_per_line: true }
  - p: { permutation: n }
  - q: { permutation: n, from: 0 }
  - rest: { list: 0..9, of: [red, green] }
