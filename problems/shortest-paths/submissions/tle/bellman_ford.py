# Needs a pass for every town when a path is listed from its far end.
FAR = 10**18

n, m = map(int, input().split())
roads = [tuple(map(int, input().split())) for _ in range(m)]
distances = [FAR] * (n + 1)
distances[1] = 0
changed = True
while changed:
    changed = False
    for start, end, length in roads:
        if distances[start] + length < distances[end]:
            distances[end] = distances[start] + length
            changed = True
print(*(-1 if distance == FAR else distance for distance in distances[1:]), sep="\n")
