n = int(input())
for i in list(range(1, n)) + list(range(n, 0, -1)):
    print(("*" * (2 * i - 1)).center(2 * n - 1))
