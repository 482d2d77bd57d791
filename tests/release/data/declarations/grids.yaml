input:
  - { h: 1..30, w: 1..30 }
  - maze: { grid: [h, w], alphabet: ".#" }
  - square: { grid: h, of: -9..9 }
require: [h * w <= 400]
