// The product does not fit in an int.
#include <stdio.h>

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        int value = 1;
        for (int j = 0; j <= i; j++) {
            printf(j > 0 ? " %d" : "%d", value);
            value = value * (i - j) / (j + 1);
        }
        printf("\n");
    }
    return 0;
}
