#include <stdio.h>

int main(void) {
    int count = 0, total = 0, mark;
    while (count < 1) {
        puts("Enter the number of marks.");
        if (scanf("%d", &count) != 1) return 1;
    }
    for (int left = count; left > 0; left--) {
        puts("Enter a mark.");
        if (scanf("%d", &mark) != 1) return 1;
        total += mark;
    }
    int tenths = total * 10 / count;
    printf("average: %d.%d\n", tenths / 10, tenths % 10);
    return 0;
}
