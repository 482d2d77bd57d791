# Takes the sides three at a time, and counts on there being a first whole ring.
n = int(input())
rows = [[0] * (i + 1) for i in range(n)]
moves = [(1, 1), (0, -1), (-1, 0)]
sides = list(range(n, 0, -1))
order = [sides[0], sides[1], sides[2]] + sides[3:]
row = column = -1
digit = 0
for side, length in enumerate(order):
    for _ in range(length):
        row += moves[side % 3][0]
        column += moves[side % 3][1]
        rows[row][column] = digit % 10
        digit += 1
for cells in rows:
    print(*cells, "")
