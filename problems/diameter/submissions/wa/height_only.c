// Takes it that the longest route starts at town 1.
#include <stdio.h>

int first[50001], following[100001], target[100001], length[100001], roads, end;
long long longest;

void add(int from, int to, int size) {
    target[++roads] = to;
    length[roads] = size;
    following[roads] = first[from];
    first[from] = roads;
}

void visit(int town, int previous, long long distance) {
    if (distance > longest) longest = distance, end = town;
    for (int road = first[town]; road; road = following[road])
        if (target[road] != previous) visit(target[road], town, distance + length[road]);
}

int main(void) {
    int n, a, b, size;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        scanf("%d %d %d", &a, &b, &size);
        add(a, b, size);
        add(b, a, size);
    }
    visit(1, 0, 0);
    printf("%lld\n", longest);
    return 0;
}
