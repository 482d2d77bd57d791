title: Average mark
limits: { time: 1s, memory: 256MB }

# The input is typed in line by line, and what a program prints to ask for it is not output.
prompts: ignore
ignore_case: true
compare: tokens

input:
  - { n: 1..8 }
  - repeat: n
    lines:
      - { mark: 0..100 }

samples:
  - { input: "2\n70\n85", answer: "Average: 77.5" }

# A case outside the ranges, here with a bad value that the program has to ask for again:
#
# tests:
#   - { input: "0\n1\n50", invalid: true, hint: Ask again until the number of marks is at least 1. }
