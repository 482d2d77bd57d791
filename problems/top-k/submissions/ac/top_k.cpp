#include <algorithm>
#include <vector>

std::vector<int> top_k(std::vector<int> a, int k) {
    std::sort(a.rbegin(), a.rend());
    a.resize(k);
    return a;
}
