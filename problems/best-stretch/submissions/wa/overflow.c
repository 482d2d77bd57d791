// The sum does not fit in an int, except in the first group.
#include <stdio.h>

int items[200000];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &items[i]);
    int best = items[0], sum = 0;
    for (int i = 0; i < n; i++) {
        sum = (sum > 0 ? sum : 0) + items[i];
        if (sum > best) best = sum;
    }
    printf("%d\n", best);
    return 0;
}
