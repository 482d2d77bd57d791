#include <stdio.h>
#include <string.h>

int main(void) {
    char a[102], b[102], sum[103] = {0};
    scanf("%101s %101s", a, b);
    int i = strlen(a), j = strlen(b), at = 102, carry = 0;
    while (i > 0 || j > 0) {
        carry += (i > 0 ? a[--i] - '0' : 0) + (j > 0 ? b[--j] - '0' : 0);
        sum[--at] = '0' + carry % 10;
        carry /= 10;
    }
    puts(sum + at);
}
