title: Sum of a list
limits: { time: 1s, memory: 256MB }

# One entry for each line of input. The cases, the validator and the shrinker all come from this.
input:
  - { n: 1..1e5 }
  - a: { list: n, of: -1e9..1e9 }

samples:
  - { input: "3\n5 -2 4", answer: "7" }

# More that an input can have:
#
#   - { k: 1..99 step 2, op: [add, remove], x: { decimal: 0..1, places: 3 } }
#   - b: { list: n, of: 1..1e9, distinct: true, sorted: true }
#   - s: { string: 1..50, alphabet: a-z }
#   - g: { grid: [k, k], alphabet: ".#" }
#   - e: { tree: n, weight: 1..100 }
#   - repeat: k
#     lines:
#       - { l: 1..n, r: l..n }
#
# More that a problem can have:
#
# require: ["n * k <= 1e6"]
# groups:
#   - { name: small, points: 30, with: { n: 1..100 } }
#   - { name: large, points: 70, hidden: true }
# compare: tokens   # or exact, lines, { float: 1e-6 }, { checker: FILE }, { interactor: FILE }
