// Never improves on the first route that it finds.
#include <stdio.h>

const long long FAR = 1e18;
int from[50000], to[50000], length[50000];
long long distance[50001];

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) scanf("%d %d %d", &from[i], &to[i], &length[i]);
    for (int town = 2; town <= n; town++) distance[town] = FAR;
    for (int changed = 1; changed;) {
        changed = 0;
        for (int i = 0; i < m; i++) {
            if (distance[from[i]] < FAR && distance[to[i]] == FAR) {
                distance[to[i]] = distance[from[i]] + length[i];
                changed = 1;
            }
        }
    }
    for (int town = 1; town <= n; town++) printf("%lld\n", distance[town] == FAR ? -1 : distance[town]);
    return 0;
}
