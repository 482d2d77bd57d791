# A dictionary keeps only the last road between two towns.
import heapq

n, m = map(int, input().split())
roads = [{} for _ in range(n + 1)]
for _ in range(m):
    start, end, length = map(int, input().split())
    roads[start][end] = length
distances = [-1] * (n + 1)
queue = [(0, 1)]
while queue:
    distance, town = heapq.heappop(queue)
    if distances[town] < 0:
        distances[town] = distance
        for end, length in roads[town].items():
            heapq.heappush(queue, (distance + length, end))
print(*distances[1:], sep="\n")
