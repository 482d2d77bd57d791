// Pads the rows of the second kind on both sides.
#include <stdio.h>

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    if (n < 1 || n > 100 || n % 2 == 0 || m < 1 || m > 3) {
        printf("INPUT ERROR!\n");
        return 0;
    }
    for (int i = 0; i < n; i++) {
        if (m == 1) {
            int first = i * (i + 1) / 2 + 1;
            for (int j = 0; j <= i; j++) printf("%d ", i % 2 == 0 ? first + j : first + i - j);
        } else if (m == 2) {
            printf("%*s", 2 * i, "");
            for (int j = 0; j < 2 * (n - i) - 1; j++) printf("%d ", i);
            printf("%*s", 2 * i, "");
        } else {
            for (int j = 1; j <= i + 1 && j <= n - i; j++) printf("%d ", j);
        }
        printf("\n");
    }
    return 0;
}
