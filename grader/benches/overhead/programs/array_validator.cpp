#include <cstdio>

int main() {
    int n, k, value;
    if (std::scanf("%d %d", &n, &k) != 2 || k < 1 || k > n || n > 200000) return 43;
    while (n--) {
        if (std::scanf("%d", &value) != 1 || value < 0 || value > 1000000000) return 43;
    }
    return std::getchar() == '\n' && std::getchar() == EOF ? 42 : 43;
}
