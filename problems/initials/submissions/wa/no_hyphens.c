#include <stdio.h>

int main(void) {
    char word[64];
    for (int count = 0; scanf("%63s", word) == 1; count++) printf(count ? " %c." : "%c.", word[0]);
    puts("");
}
