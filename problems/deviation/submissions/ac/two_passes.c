#include <math.h>
#include <stdio.h>

double readings[10000];

int main(void) {
    int n;
    double sum = 0, squares = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%lf", &readings[i]);
        sum += readings[i];
    }
    double mean = sum / n;
    for (int i = 0; i < n; i++) squares += (readings[i] - mean) * (readings[i] - mean);
    printf("%.7f\n%.7f\n", mean, sqrt(squares / n));
    return 0;
}
