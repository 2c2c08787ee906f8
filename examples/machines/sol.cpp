// The least time in which the machines make t products, by binary search.
// Wrong on purpose.
#include <iostream>
#include <vector>

int main() {
    long long n, t;
    std::cin >> n >> t;
    std::vector<long long> periods(n);
    for (auto &period : periods) std::cin >> period;

    long long low = 0, high = 1e18;
    while (high - low > 1) {
        long long middle = (low + high) / 2, products = 0;
        for (auto period : periods) products += middle / period;
        (products >= t ? high : low) = middle;
    }
    std::cout << high << '\n';
}
