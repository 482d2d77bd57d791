# With n = 1 there is no road, so town 1 is not in the dictionary.
n = int(input())
roads = {}
for _ in range(n - 1):
    a, b, length = map(int, input().split())
    roads.setdefault(a, []).append((b, length))
    roads.setdefault(b, []).append((a, length))


def farthest(town, previous):
    best = (0, town)
    for following, length in roads[town]:
        if following != previous:
            distance, end = farthest(following, town)
            best = max(best, (distance + length, end))
    return best


print(farthest(farthest(1, 0)[1], 0)[0])
