// Leaves out the item at l.
#include <stdio.h>

int items[100001];
long long sums[100001];

int main(void) {
    int n, q, l, r;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &items[i]);
        sums[i] = sums[i - 1] + items[i];
    }
    while (q--) {
        scanf("%d %d", &l, &r);
        long long sum = sums[r] - sums[l];
        printf("%lld\n", sum);
    }
    return 0;
}
