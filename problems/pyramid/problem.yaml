title: Number pyramid
limits: { time: 1s, memory: 128MB }
reference: reference.rs
input:
  - { n: 1..100, s: 1..9 }
samples: ["5 3"]
