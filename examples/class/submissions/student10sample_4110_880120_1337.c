#include <stdio.h>

int a[101][101];

int main() {
    int n, x = 0, y = 0, num = 0;
    scanf("%d", &n);
    int len = n;
    while (len > 0) {
        for (int i = 0; i < len; i++) a[++x][++y] = num++;
        len--;
        for (int i = 0; i < len; i++) a[x][--y] = num++;
        len--;
        for (int i = 0; i < len; i++) a[--x][y] = num++;
        len--;
    }
    for (x = 1; x <= n; x++) {
        for (y = 1; y <= x; y++) printf("%d ", a[x][y]);
        puts("");
    }
}
