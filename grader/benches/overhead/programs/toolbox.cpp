// Answers nine kinds of query on an array, each by a method of its own. It is here to be mutated.
#include <bits/stdc++.h>
using namespace std;
typedef long long ll;
const int MAXN = 200005;
const ll MOD = 1000000007, INF = 4e18;

int n, q;
ll a[MAXN], tree[MAXN];

void add(int i, ll x) {
    for (; i <= n; i += i & -i) tree[i] += x;
}

ll prefix(int i) {
    ll sum = 0;
    for (; i > 0; i -= i & -i) sum += tree[i];
    return sum;
}

ll best_stretch(int l, int r) {
    ll best = -INF, here = 0;
    for (int i = l; i <= r; i++) {
        here = max(here + a[i], a[i]);
        best = max(best, here);
    }
    return best;
}

int longest_rising(int l, int r) {
    vector<ll> ends;
    for (int i = l; i <= r; i++) {
        size_t at = lower_bound(ends.begin(), ends.end(), a[i]) - ends.begin();
        if (at == ends.size()) ends.push_back(a[i]);
        else ends[at] = a[i];
    }
    return ends.size();
}

ll power(ll base, ll exponent) {
    ll result = 1;
    base = (base % MOD + MOD) % MOD;
    while (exponent > 0) {
        if (exponent % 2 == 1) result = result * base % MOD;
        base = base * base % MOD;
        exponent /= 2;
    }
    return result;
}

ll inversions(vector<ll> &v, int from, int to) {
    if (to - from < 2) return 0;
    int middle = (from + to) / 2;
    ll count = inversions(v, from, middle) + inversions(v, middle, to);
    vector<ll> merged;
    int i = from, j = middle;
    while (i < middle || j < to) {
        if (j == to || (i < middle && v[i] <= v[j])) merged.push_back(v[i++]);
        else {
            count += middle - i;
            merged.push_back(v[j++]);
        }
    }
    for (int k = from; k < to; k++) v[k] = merged[k - from];
    return count;
}

ll closest_pair(int l, int r, ll x) {
    vector<ll> v(a + l, a + r + 1);
    if (v.size() < 2) return -1;
    sort(v.begin(), v.end());
    ll best = INF;
    int i = 0, j = v.size() - 1;
    while (i < j) {
        best = min(best, abs(v[i] + v[j] - x));
        if (v[i] + v[j] < x) i++;
        else j--;
    }
    return best;
}

int peaks_and_plains(int l, int r) {
    int peaks = 0, plain = 1, widest = 1;
    for (int i = l + 1; i <= r; i++) {
        if (i < r && a[i - 1] < a[i] && a[i] > a[i + 1]) peaks++;
        if (a[i] == a[i - 1]) plain++;
        else plain = 1;
        widest = max(widest, plain);
    }
    return peaks * 1000 + widest;
}

ll trapped_water(int l, int r) {
    ll left = -INF, right = -INF, water = 0;
    while (l <= r) {
        if (left < right) {
            left = max(left, a[l]);
            water += left - a[l];
            l++;
        } else {
            right = max(right, a[r]);
            water += right - a[r];
            r--;
        }
    }
    return water;
}

int main() {
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        scanf("%lld", &a[i]);
        add(i, a[i]);
    }
    while (q--) {
        int kind, l, r;
        ll x, answer = 0;
        scanf("%d %d %d %lld", &kind, &l, &r, &x);
        if (kind == 1) {
            add(l, x - a[l]);
            a[l] = x;
            continue;
        }
        if (kind == 2) answer = prefix(r) - prefix(l - 1);
        if (kind == 3) answer = best_stretch(l, r);
        if (kind == 4) answer = longest_rising(l, r);
        if (kind == 5) answer = power(x, r - l + 1);
        if (kind == 6) {
            vector<ll> v(a + l, a + r + 1);
            answer = inversions(v, 0, v.size());
        }
        if (kind == 7) answer = closest_pair(l, r, x);
        if (kind == 8) answer = peaks_and_plains(l, r);
        if (kind == 9) answer = trapped_water(l, r);
        printf("%lld\n", answer);
    }
}
