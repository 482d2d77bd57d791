title: Number triangle
limits: { time: 1s, memory: 64MB }
reference: reference.rs
input:
  # Refusing bad values is part of the task, so both ranges reach past the valid ones.
  - { n: -1..102, m: 0..4 }
samples: ["7 3", "3 2"]
