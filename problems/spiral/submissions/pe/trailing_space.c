// Prints a space after every number.
#include <stdio.h>

int cells[50][50];

int main(void) {
    int n, next = 1;
    scanf("%d", &n);
    for (int low = 0, high = n - 1; low < high; low++, high--) {
        for (int j = low; j < high; j++) cells[low][j] = next++;
        for (int i = low; i < high; i++) cells[i][high] = next++;
        for (int j = high; j > low; j--) cells[high][j] = next++;
        for (int i = high; i > low; i--) cells[i][low] = next++;
    }
    if (n % 2 == 1) cells[n / 2][n / 2] = next;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) printf("%d ", cells[i][j]);
        printf("\n");
    }
    return 0;
}
