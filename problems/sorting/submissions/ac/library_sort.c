#include <stdio.h>
#include <stdlib.h>

int items[200000];

int compare(const void *left, const void *right) {
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &items[i]);
    qsort(items, n, sizeof(int), compare);
    for (int i = 0; i < n; i++) printf("%d\n", items[i]);
    return 0;
}
