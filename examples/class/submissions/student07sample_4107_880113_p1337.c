#include <stdio.h>

int grid[100][100];

int main(void) {
    int n, row = -1, col = -1, digit = 0;
    scanf("%d", &n);
    for (int side = 0; side < n; side++) {
        for (int step = side; step < n; step++) {
            if (side % 3 == 0) { row++; col++; }
            else if (side % 3 == 1) col--;
            else row--;
            grid[row][col] = digit++ % 10;
        }
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) printf(j ? " %d" : "%d", grid[i][j]);
        printf("\n");
    }
    return 0;
}
