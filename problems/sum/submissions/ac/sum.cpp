#include <cstdio>

int main() {
    int n;
    std::scanf("%d", &n);
    long long sum = 0;
    for (long long value; n-- > 0 && std::scanf("%lld", &value) == 1;) sum += value;
    std::printf("%lld\n", sum);
}
