title: Occurrences
limits: { time: 1s, memory: 256MB }
input:
  - text: { string: 1..2e5, alphabet: a-z }
  - word: { string: 1..len(text), alphabet: a-z }
samples:
  - { input: "abracadabras\nabra", answer: "2" }
