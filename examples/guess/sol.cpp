// Finds a hidden number from 1 to 1000, by binary search.
// Wrong on purpose.
#include <iostream>
#include <string>

int main() {
    int low = 1, high = 1000;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        std::cout << "? " << middle << std::endl;
        std::string reply;
        std::cin >> reply;
        (reply == "<" ? high : low) = middle;
    }
    std::cout << "! " << low << std::endl;
}
