// TLE: the lower half counts down with an unsigned number, which is never below zero.
#include <iostream>
#include <string>

int main() {
    unsigned long long n;
    std::cin >> n;
    for (unsigned long long i = 1; i <= n; i++) std::cout << std::string(n - i, ' ') << std::string(2 * i - 1, '*') << '\n';
    for (volatile unsigned long long i = n - 1; i >= 0; i = i - 1) {
        if (i >= 1 && i < n) std::cout << std::string(n - i, ' ') << std::string(2 * i - 1, '*') << '\n';
    }
}
