// PE: no newline after the error message.
#include <stdio.h>

int main(void) {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    if (n < 1 || n > 99 || n % 2 == 0 || m < 1 || m > 3) {
        printf("INPUT ERROR!");
        return 0;
    }
    for (int i = 0; i < n; i++) {
        int before = i * (i + 1) / 2;
        if (m == 1) {
            for (int k = 0; k <= i; k++) printf("%d ", i % 2 ? before + i + 1 - k : before + 1 + k);
        } else if (m == 2) {
            printf("%*s", 2 * i, "");
            for (int k = 0; k < 2 * (n - i) - 1; k++) printf("%d ", i);
        } else {
            for (int k = 1; k <= (i <= n / 2 ? i + 1 : n - i); k++) printf("%d ", k);
        }
        printf("\n");
    }
    return 0;
}
