n, start = map(int, input().split())
digits = "123456789" * (n * n // 9 + 2)
for i in range(1, n + 1):
    first = start - 1 + (i - 1) ** 2
    row = digits[first : first + 2 * i - 1]
    print(" " * (n - i) + (row[::-1] if i % 2 else row))
