title: Snail triangle
limits: { time: 1s, memory: 64MB }
reference: reference.rs
input:
  - { n: 1..100 }
samples: ["6"]
