#include <iostream>
#include <random>

int main(int, char **arguments) {
    std::mt19937 random(std::stoul(arguments[1]));
    int n = 1 + random() % 10;
    std::cout << n << '\n';
    while (n--) std::cout << random() % 1000 << (n ? ' ' : '\n');
}
