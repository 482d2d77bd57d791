// Quicksort on the first item is quadratic on a list that is sorted or all equal.
#include <stdio.h>

int items[200000];

void swap(int i, int j) {
    int kept = items[i];
    items[i] = items[j];
    items[j] = kept;
}

void sort(int low, int high) {
    if (high - low < 2) return;
    int last = low;
    for (int i = low + 1; i < high; i++)
        if (items[i] < items[low]) swap(++last, i);
    swap(low, last);
    sort(low, last);
    sort(last + 1, high);
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &items[i]);
    sort(0, n);
    for (int i = 0; i < n; i++) printf("%d\n", items[i]);
    return 0;
}
