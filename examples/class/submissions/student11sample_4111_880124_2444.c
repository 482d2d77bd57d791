#include <stdio.h>

void line(int spaces, int stars) {
    while (spaces-- > 0) putchar(' ');
    while (stars-- > 0) putchar('*');
    putchar('\n');
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) line(n - i, 2 * i - 1);
    for (int i = n - 1; i >= 1; i--) line(n - i, 2 * i - 1);
    return 0;
}
