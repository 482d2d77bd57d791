// Centres each row with spaces on both sides.
#include <stdio.h>

int main(void) {
    int n, next, digits[200];
    scanf("%d %d", &n, &next);
    for (int i = 1; i <= n; i++) {
        int width = 2 * i - 1;
        for (int j = 0; j < width; j++) {
            digits[j] = next++;
            if (next == 10) next = 1;
        }
        printf("%*s", n - i, "");
        for (int j = 0; j < width; j++) printf("%d", digits[i % 2 == 0 ? j : width - 1 - j]);
        printf("%*s\n", n - i, "");
    }
    return 0;
}
