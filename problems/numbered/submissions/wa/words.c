#include <stdio.h>

int main(int count, char **arguments) {
    FILE *from = fopen(arguments[1], "r"), *to = fopen(arguments[2], "w");
    char line[256];
    for (int number = 1; fscanf(from, "%255s", line) == 1; number++) fprintf(to, "%d: %s\n", number, line);
    return fclose(to);
}
