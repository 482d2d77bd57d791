// Prints where the items are once sorted.
#include <stdio.h>
#include <stdlib.h>

struct item { int value, position; } items[200000];

int compare(const void *left, const void *right) {
    int a = ((const struct item *)left)->value, b = ((const struct item *)right)->value;
    return (a > b) - (a < b);
}

int main(void) {
    int n, target;
    scanf("%d %d", &n, &target);
    for (int i = 0; i < n; i++) {
        scanf("%d", &items[i].value);
        items[i].position = i + 1;
    }
    qsort(items, n, sizeof items[0], compare);
    for (int low = 0, high = n - 1; low < high;) {
        int sum = items[low].value + items[high].value;
        if (sum == target) {
            printf("%d %d\n", high + 1, low + 1);
            return 0;
        }
        if (sum < target) low++;
        else high--;
    }
    printf("NONE\n");
    return 0;
}
