#include <stdio.h>
#include <string.h>

char text[200001], word[200001];
int border[200001];

int main(void) {
    scanf("%s %s", text, word);
    int n = strlen(text), m = strlen(word), count = 0;
    for (int i = 1, k = 0; i < m; i++) {
        while (k > 0 && word[i] != word[k]) k = border[k - 1];
        if (word[i] == word[k]) k++;
        border[i] = k;
    }
    for (int i = 0, k = 0; i < n; i++) {
        while (k > 0 && text[i] != word[k]) k = border[k - 1];
        if (text[i] == word[k]) k++;
        if (k == m) count++, k = border[k - 1];
    }
    printf("%d\n", count);
    return 0;
}
