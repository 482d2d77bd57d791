format: 1
title: Double
limits: { time: 1s, memory: 64MB }
input:
  - { n: 1..12 }
samples: [{ input: "4", answer: "8" }]
groups:
  - { name: small, points: 30, with: { n: 1..6 } }
  - { name: large, points: 70, hidden: true, with: { n: 7..12 } }
