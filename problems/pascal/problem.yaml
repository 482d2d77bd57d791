title: Pascal's triangle
limits: { time: 1s, memory: 128MB }
input:
  - { n: 1..60 }
samples: ["4"]
