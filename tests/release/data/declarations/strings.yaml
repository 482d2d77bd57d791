input:
  - { n: 1..26, s: { string: n, distinct: true }, t: { string: n, alphabet: 0-9A-F, sorted: true } }
  - words: { list: n, of: { string: 1..8, alphabet: ab } }
  - line: { string: 0..60, alphabet: "a-z " }
