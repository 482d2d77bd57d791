// Works every number out afresh, in time that doubles with each row.
#include <stdio.h>

long long choose(int n, int k) { return k == 0 || k == n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k); }

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) printf(j > 0 ? " %lld" : "%lld", choose(i, j));
        printf("\n");
    }
    return 0;
}
