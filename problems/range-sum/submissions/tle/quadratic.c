// Adds each range up afresh.
#include <stdio.h>

int items[100001];

int main(void) {
    int n, q, l, r;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &items[i]);
    }
    while (q--) {
        scanf("%d %d", &l, &r);
        long long sum = 0;
        for (int i = l; i <= r; i++) sum += items[i];
        printf("%lld\n", sum);
    }
    return 0;
}
