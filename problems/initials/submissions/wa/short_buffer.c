#include <ctype.h>
#include <stdio.h>

int main(void) {
    char name[41];
    scanf("%40[^\n]", name);
    for (char *c = name; *c; c++) {
        if (isupper(*c)) printf("%c.", *c);
        else if (!islower(*c)) putchar(*c);
    }
    puts("");
}
