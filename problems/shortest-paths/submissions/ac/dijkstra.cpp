#include <cstdio>
#include <queue>
#include <vector>

std::vector<std::pair<int, int>> roads[50001];

int main() {
    int n, m, from, to, length;
    std::scanf("%d %d", &n, &m);
    while (m-- > 0 && std::scanf("%d %d %d", &from, &to, &length) == 3) roads[from].push_back({to, length});
    std::vector<long long> distances(n + 1, -1);
    std::priority_queue<std::pair<long long, int>> queue;
    for (queue.push({0, 1}); !queue.empty();) {
        auto [negated, town] = queue.top();
        queue.pop();
        if (distances[town] >= 0) continue;
        distances[town] = -negated;
        for (auto [next, size] : roads[town]) queue.push({negated - size, next});
    }
    for (int town = 1; town <= n; town++) std::printf("%lld\n", distances[town]);
}
