#include <stdio.h>

int h, w;
char map[100001];

void sink(int row, int column) {
    if (row < 0 || row >= h || column < 0 || column >= w || map[row * w + column] != '#') return;
    map[row * w + column] = '.';
    sink(row + 1, column);
    sink(row - 1, column);
    sink(row, column + 1);
    sink(row, column - 1);
}

int main(void) {
    int islands = 0;
    scanf("%d %d", &h, &w);
    for (int row = 0; row < h; row++) scanf("%s", map + row * w);
    for (int cell = 0; cell < h * w; cell++) {
        if (map[cell] == '#') islands++;
        sink(cell / w, cell % w);
    }
    printf("%d\n", islands);
    return 0;
}
