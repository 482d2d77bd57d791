n = int(input())
rows = [[0] * 50 for _ in range(50)]
moves = [(1, 1), (0, -1), (-1, 0)]
row, col, digit = -1, -1, 0
for side in range(n):
    down, right = moves[side % 3]
    for _ in range(n - side):
        row, col = row + down, col + right
        rows[row][col] = digit
        digit = (digit + 1) % 10
for i in range(n):
    print(*rows[i][: i + 1], "")
