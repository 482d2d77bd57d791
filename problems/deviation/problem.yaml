title: Mean and deviation
limits: { time: 1s, memory: 256MB }
input:
  - { n: 1..1e4 }
  - x: { list: n, of: { decimal: -1000..1000, places: 3 } }
samples:
  - { input: "4\n1.5 2.5 2.5 3.5", answer: "2.5 0.7071068" }
compare: { float: 1e-6 }
