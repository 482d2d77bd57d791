#include <stdio.h>

int cell[100][100];

int main(void) {
    int n, row = -1, col = -1, next = 0;
    scanf("%d", &n);
    for (int side = 0; side < n; side++) {
        for (int step = side; step < n; step++) {
            if (side % 3 == 0) { row++; col++; }
            else if (side % 3 == 1) col--;
            else row--;
            cell[row][col] = next++ % 10;
        }
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) printf("%d ", cell[i][j]);
        printf("\n");
    }
    return 0;
}
