title: Number the lines of a file
limits: { time: 1s, memory: 256MB }

# The program is run with these arguments. The input is in the first file, and the second is compared.
args: [in.txt, out.txt]
input_file: in.txt
writes: [out.txt]

input:
  - repeat: 1..12
    lines:
      - line: { pattern: "[a-z]{1,8}( [a-z]{1,8}){0,3}" }

# A case with other arguments. The exit code comes from the reference:
#
# tests:
#   - { args: [], matches: "(?i)usage", writes: [], invalid: true, hint: Check the number of arguments first. }
