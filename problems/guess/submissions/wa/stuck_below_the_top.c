// Keeps a refuted guess in the range, and so never gets to n.
#include <stdio.h>

int main(void) {
    int low = 1, high;
    char reply[8];
    scanf("%d", &high);
    while (low <= high) {
        int guess = low + (high - low) / 2;
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf("%7s", reply) != 1 || reply[0] == 'C') break;
        if (reply[0] == 'H') low = guess;
        else high = guess - 1;
    }
    return 0;
}
