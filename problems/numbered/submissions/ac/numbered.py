import sys

if len(sys.argv) != 3:
    sys.exit("usage: numbered FROM TO")
with open(sys.argv[1]) as lines, open(sys.argv[2], "w") as numbered:
    numbered.writelines(f"{number}: {line}" for number, line in enumerate(lines, 1))
