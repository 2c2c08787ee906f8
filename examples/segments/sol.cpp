// The minimum of each range, with a segment tree.
// Wrong on purpose.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <vector>

std::vector<int> tree;

void build(int node, int from, int to) {
    if (from == to) {
        std::scanf("%d", &tree[node]);
        return;
    }
    int middle = (from + to) / 2;
    build(2 * node, from, middle);
    build(2 * node + 1, middle + 1, to);
    tree[node] = std::min(tree[2 * node], tree[2 * node + 1]);
}

int least(int node, int from, int to, int l, int r) {
    if (r < from || to < l) return INT_MAX;
    if (l <= from && to <= r) return tree[node];
    int middle = (from + to) / 2;
    return std::min(least(2 * node, from, middle, l, r), least(2 * node + 1, middle + 1, to, l, r));
}

int main() {
    int n, q, l, r;
    std::scanf("%d %d", &n, &q);
    tree.resize(3 * n);
    build(1, 1, n);
    while (q-- && std::scanf("%d %d", &l, &r)) std::printf("%d\n", least(1, 1, n, l, r));
}
