#include <stdio.h>

void print_row(int spaces, int stars) {
    while (spaces-- > 0) putchar(' ');
    while (stars-- > 0) putchar('*');
    putchar('\n');
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) print_row(n - i, 2 * i - 1);
    for (int i = n; i >= 1; i--) print_row(n - i, 2 * i - 1);
    return 0;
}
