// The largest sum of a non-empty run of values. Wrong when every value is negative.
#include <algorithm>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long best = 0, ending_here = 0;
    for (long long value; n-- && std::cin >> value;) {
        ending_here = std::max(ending_here + value, value);
        best = std::max(best, ending_here);
    }
    std::cout << best << '\n';
}
