// The largest sum of k consecutive values, with a sliding window.
// Wrong on purpose: the best sum is kept in 32 bits.
#include <cstdio>
#include <vector>

int main() {
    int n, k;
    if (std::scanf("%d %d", &n, &k) != 2) return 1;
    std::vector<long long> a(n);
    for (auto &value : a)
        if (std::scanf("%lld", &value) != 1) return 1;

    long long window = 0;
    for (int i = 0; i < k; i++) window += a[i];
    int best = window;
    for (int i = k; i < n; i++) {
        window += a[i] - a[i - k];
        if (window > best) best = window;
    }
    std::printf("%d\n", best);
}
