title: Initials
limits: { time: 1s, memory: 256MB }
input:
  - name: { pattern: "[A-Z][a-z]{0,9}([ -][A-Z][a-z]{0,9}){0,4}" }
samples:
  - { input: "Pea Soup", answer: "P. S." }
