#include <stdio.h>

int main(int count, char **arguments) {
    if (count != 3) {
        puts("usage: numbered FROM TO");
        return 1;
    }
    FILE *from = fopen(arguments[1], "r"), *to = fopen(arguments[2], "w");
    char line[256];
    for (int number = 1; fgets(line, sizeof line, from); number++) fprintf(to, "%d: %s", number, line);
    return fclose(from) || fclose(to);
}
