#include <algorithm>
#include <iostream>
#include <string>

int main() {
    int n, digit;
    std::cin >> n >> digit;
    for (int i = 1; i <= n; i++) {
        std::string row;
        for (int k = 0; k < 2 * i - 1; k++) {
            row += static_cast<char>('0' + digit);
            digit = digit % 9 + 1;
        }
        if (i % 2 == 1) std::reverse(row.begin(), row.end());
        std::cout << std::string(n - i, ' ') << row << '\n';
    }
}
