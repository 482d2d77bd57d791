#include <stdio.h>

void row(int spaces, int stars) {
    for (int i = 0; i < spaces; i++) putchar(' ');
    for (int i = 0; i < stars; i++) putchar('*');
    putchar('\n');
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) row(n - i, 2 * i - 1);
    for (int i = n - 1; i >= 1; i--) row(n - i, 2 * i - 1);
    return 0;
}
