title: The largest k
limits: { time: 1s, memory: 256MB }

# Students write this function, in C, C++, Java, JavaScript, Python or Rust.
call: top_k(a, k)
returns: [int]   # int, float, bool or string; [int] is a list, and [string, int] a row

# The arguments' types and ranges. A value such as n need not be passed.
input:
  - { n: 0..50, k: 0..n }
  - a: { list: n, of: -100..100 }

samples:
  - call: top_k([4, 9, 7], 2)
    answer: [9, 7]
