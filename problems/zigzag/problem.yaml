title: Zigzag square
limits: { time: 1s, memory: 128MB }
input:
  - { n: 1..50 }
samples: ["4"]
