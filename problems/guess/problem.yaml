title: Guess the number
limits: { time: 1s, memory: 256MB }
# The interactor reads this. The submission is told only n.
input:
  - { n: 1..2e9, secret: 1..n }
compare: { interactor: interactor.rs }
