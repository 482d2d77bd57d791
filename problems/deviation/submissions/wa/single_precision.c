// A float has only seven digits.
#include <math.h>
#include <stdio.h>

float readings[10000];

int main(void) {
    int n;
    float sum = 0, squares = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%f", &readings[i]);
        sum += readings[i];
    }
    float mean = sum / n;
    for (int i = 0; i < n; i++) squares += (readings[i] - mean) * (readings[i] - mean);
    printf("%.7f\n%.7f\n", mean, sqrt(squares / n));
    return 0;
}
