#include <iostream>
#include <random>

int main(int, char **arguments) {
    std::mt19937 random(std::stoul(arguments[1]));
    int n = std::stoi(arguments[2]);
    std::cout << n << ' ' << 1 + random() % n << '\n';
    while (n--) std::cout << random() % 1000000000 << (n ? ' ' : '\n');
}
