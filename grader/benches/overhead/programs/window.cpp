// The largest sum of k consecutive values, with a sliding window.
#include <iostream>
#include <vector>

int main() {
    int n, k;
    std::cin >> n >> k;
    std::vector<long long> a(n);
    for (auto &value : a) std::cin >> value;

    long long window = 0;
    for (int i = 0; i < k; i++) window += a[i];
    long long best = window;
    for (int i = k; i < n; i++) {
        window += a[i] - a[i - k];
        if (window > best) best = window;
    }
    std::cout << best << '\n';
}
