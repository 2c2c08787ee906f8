// A small random map of the log problem, as a contestant's own generator would write it.
#include <iostream>
#include <random>
#include <vector>

int main(int, char **arguments) {
    std::mt19937 random(std::stoul(arguments[1]));
    int side = 4 + random() % 8;
    std::vector<std::string> rows(side, std::string(side, '0'));
    for (auto &row : rows)
        for (char &cell : row) cell += random() % 6 == 0;
    rows.front().replace(random() % (side - 2), 3, "BBB");
    rows.back().replace(random() % (side - 2), 3, "EEE");
    std::cout << side << '\n';
    for (auto &row : rows) std::cout << row << '\n';
}
