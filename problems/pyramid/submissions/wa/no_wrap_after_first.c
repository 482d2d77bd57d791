// The top digit is not followed by the wrap from 9 to 1, so `2 9` prints 101112.
#include <stdio.h>

int main(void) {
    int n, next, digits[200];
    scanf("%d %d", &n, &next);
    for (int i = 1; i <= n; i++) {
        int width = 2 * i - 1;
        for (int j = 0; j < width; j++) {
            digits[j] = next++;
            if (i > 1 && next == 10) next = 1;
        }
        printf("%*s", n - i, "");
        for (int j = 0; j < width; j++) printf("%d", digits[i % 2 == 0 ? j : width - 1 - j]);
        printf("\n");
    }
    return 0;
}
