#include <ctype.h>
#include <stdio.h>

int main(void) {
    for (int c; (c = getchar()) != EOF;) {
        if (isupper(c)) printf("%c.", c);
        else if (!islower(c)) putchar(c);
    }
}
