input:
  - { n: 1..300 }
  - a: { list: n, of: 0..1e9 }
groups:
  - { name: whole, points: 10, with: { n: 1..3, a: 0..4 } }
  - { name: sorted, points: 20, with: { a: { sorted: true } }, require: [n >= 100] }
  - { name: large, points: 70, hidden: true, cases: 40 }
