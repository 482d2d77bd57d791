#include <stdio.h>

int cells[51][51];

int main(void) {
    int n, row = 0, column = 0;
    scanf("%d", &n);
    for (int next = 1; next <= n * n; next++) {
        cells[row][column] = next;
        if ((row + column) % 2 == 0) {
            if (column == n - 1) row++;
            else if (row == 0) column++;
            else row--, column++;
        } else {
            if (row == n - 1) column++;
            else if (column == 0) row++;
            else row++, column--;
        }
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) printf(j > 0 ? " %d" : "%d", cells[i][j]);
        printf("\n");
    }
    return 0;
}
