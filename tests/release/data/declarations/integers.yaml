input:
  - { a: -1e18..1e18, b: 1..99 step 2, c: b..b * 1000, d: c - 1, w: [add, remove], k: [2, 8, 16] }
