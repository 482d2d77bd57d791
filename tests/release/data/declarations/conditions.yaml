input:
  - { n: 2..100, x: 1..1e4, y: 1..1e4, op: [add, mul] }
  - a: { list: n, of: 1..1e6 }
  - { k: "min(a)..max(a)" }
require: ["gcd(x, y) == 1", "sum(a) <= 1e7", "op == add or abs(x - y) % 3 != 0", "not 5 <= len(a) < 8"]
cases: 60
