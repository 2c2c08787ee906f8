// For each test, the number of pairs of equal values, by counting each value.
// Wrong on purpose: the count of the value n is not cleared between tests.
#include <cstdio>

int seen[200001];

int main() {
    int tests;
    if (std::scanf("%d", &tests) != 1) return 1;
    while (tests--) {
        int n;
        if (std::scanf("%d", &n) != 1) return 1;
        for (int value = 0; value < n; value++) seen[value] = 0;
        long long pairs = 0;
        for (int i = 0; i < n; i++) {
            int value;
            if (std::scanf("%d", &value) != 1) return 1;
            pairs += seen[value]++;
        }
        std::printf("%lld\n", pairs);
    }
}
