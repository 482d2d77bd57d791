title: Big sum
limits: { time: 1s, memory: 256MB }
input:
  - { a: 0..10^100, b: 0..10^100 }
samples:
  - { input: "1234 98", answer: "1332" }
