# WA: forgets to go from 9 back to 0 when it turns a corner. It passes the sample.
n = int(input())
rows = [[0] * (i + 1) for i in range(n)]
row, column, digit = -1, -1, 0
for side in range(n):
    down, right = [(1, 1), (0, -1), (-1, 0)][side % 3]
    for step in range(n - side):
        if digit > 9 and (step > 0 or side % 3 > 0):
            digit = 0
        row, column = row + down, column + right
        rows[row][column] = digit
        digit += 1
for cells in rows:
    print("".join(f"{cell} " for cell in cells))
