#include <stdio.h>
#include <stdlib.h>

int main() {
    int n;
    scanf("%d", &n);
    for (int y = 1 - n; y < n; y++) {
        for (int x = 0; x < abs(y); x++) printf(" ");
        for (int x = 0; x < 2 * (n - abs(y)) - 1; x++) printf("*");
        for (int x = 0; x < abs(y); x++) printf(" ");
        printf("\n");
    }
}
