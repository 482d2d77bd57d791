#include <stdlib.h>

static int descending(const void *one, const void *other) { return *(const int *)other - *(const int *)one; }

int *top_k(int *a, int a_length, int k, int *result_length) {
    qsort(a, a_length, sizeof *a, descending);
    *result_length = k;
    return a;
}
