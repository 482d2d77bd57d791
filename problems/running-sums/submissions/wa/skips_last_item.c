#include <stdio.h>

static long long tree[200001];

static long long up_to(int at) {
    long long sum = 0;
    for (; at > 0; at -= at & -at) sum += tree[at];
    return sum;
}

int main(void) {
    int n, q, a, b;
    char op[4];
    scanf("%d %d", &n, &q);
    while (q-- && scanf("%3s %d %d", op, &a, &b) == 3) {
        if (op[0] == 's') printf("%lld\n", up_to(b) - up_to(a - 1));
        else for (; a < n; a += a & -a) tree[a] += b;
    }
}
