// Tries every pair.
#include <stdio.h>

int items[200000];

int main(void) {
    int n, target;
    scanf("%d %d", &n, &target);
    for (int i = 0; i < n; i++) scanf("%d", &items[i]);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            if (items[i] + items[j] == target) {
                printf("%d %d\n", j + 1, i + 1);
                return 0;
            }
        }
    }
    printf("NONE\n");
    return 0;
}
