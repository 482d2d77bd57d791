// The first cell of a ring is written without the wrap from 9 to 0.
#include <stdio.h>

int cells[100][100];

int main(void) {
    int n, row = -1, column = -1, digit = 0;
    int down[] = {1, 0, -1}, right[] = {1, -1, 0};
    scanf("%d", &n);
    for (int side = 0; side < n; side++) {
        for (int step = 0; step < n - side; step++) {
            row += down[side % 3];
            column += right[side % 3];
            if (digit >= 10 && (step > 0 || side % 3 > 0)) digit -= 10;
            cells[row][column] = digit++;
        }
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) printf("%d ", cells[i][j]);
        printf("\n");
    }
    return 0;
}
