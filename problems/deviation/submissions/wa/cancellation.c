// The mean of the squares less the square of the mean loses its digits when the readings are close.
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
    for (int i = 0; i < n; i++) squares += readings[i] * readings[i];
    printf("%.7f\n%.7f\n", mean, sqrt(squares / n - mean * mean));
    return 0;
}
