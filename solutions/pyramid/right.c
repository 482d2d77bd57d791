#include <stdio.h>
#include <string.h>

int main(void) {
    int n, digit;
    char row[256];
    if (scanf("%d %d", &n, &digit) != 2) return 1;
    for (int i = 1; i <= n; i++) {
        int indent = n - i, width = 2 * i - 1;
        memset(row, ' ', indent);
        for (int k = 0; k < width; k++) {
            row[indent + (i % 2 == 0 ? k : width - 1 - k)] = '0' + digit;
            digit = digit % 9 + 1;
        }
        row[indent + width] = '\0';
        puts(row);
    }
    return 0;
}
