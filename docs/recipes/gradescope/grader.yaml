# Whatever is handed in is for this problem. Without the rule, each file's name says which problem it is for.
solutions:
  - { files: "submission/**", problem: 1337 }
