// The longest path in a tree: at each vertex, join the two deepest branches.
// Wrong on purpose: a new deepest branch should push the old one into second place.
#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

std::vector<std::vector<std::pair<int, int>>> neighbours;
long long longest = 0;

long long depth(int vertex, int parent) {
    long long first = 0, second = 0;
    for (auto [other, length] : neighbours[vertex]) {
        if (other == parent) continue;
        long long branch = depth(other, vertex) + length;
        if (branch > first) first = branch;
        else if (branch > second) second = branch;
    }
    longest = std::max(longest, first + second);
    return first;
}

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    neighbours.resize(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v, w;
        if (std::scanf("%d %d %d", &u, &v, &w) != 3) return 1;
        neighbours[u].push_back({v, w});
        neighbours[v].push_back({u, w});
    }
    depth(1, 0);
    std::printf("%lld\n", longest);
}
