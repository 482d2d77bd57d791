#include <stdio.h>

int main(void) {
    int n, value;
    long long sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &value);
        sum += value;
    }
    printf("%lld\n", sum);
    return 0;
}
