// Stops one place early.
#include <stdio.h>
#include <string.h>

char text[200001], word[200001];

int main(void) {
    scanf("%s %s", text, word);
    int n = strlen(text), m = strlen(word), count = 0;
    for (int start = 0; start < n - m; start++) {
        int length = 0;
        while (length < m && text[start + length] == word[length]) length++;
        if (length == m) count++;
    }
    printf("%d\n", count);
    return 0;
}
