title: Star diamond
limits: { time: 1s, memory: 128MB }
reference: reference.rs
input:
  - { n: 1..100 }
samples: ["5"]
