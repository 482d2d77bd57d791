// The sum does not fit in an int.
#include <stdio.h>

int main(void) {
    int n, value;
    int sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &value);
        sum += value;
    }
    printf("%d\n", sum);
    return 0;
}
