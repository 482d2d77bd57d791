title: Islands
limits: { time: 1s, memory: 256MB }
input:
  - { h: 1..1e5, w: 1..1e5 }
  - map: { grid: [h, w], alphabet: ".#" }
require: [h * w <= 1e5]
samples:
  - { input: "3 3\n##.\n...\n#.#", answer: "3" }
