input:
  - { x: { decimal: -5..5, places: 3 }, y: { decimal: 0..100 step 0.25 }, n: 1..30 }
  - a: { list: n, of: { decimal: 0..1 } }
