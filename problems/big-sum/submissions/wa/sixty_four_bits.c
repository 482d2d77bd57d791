#include <stdio.h>

int main(void) {
    unsigned long long a, b;
    scanf("%llu %llu", &a, &b);
    printf("%llu\n", a + b);
}
