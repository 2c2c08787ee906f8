// Assumes that one turn is enough, and so never turns back to the first orientation.
#include <iostream>
#include <map>
#include <queue>
#include <string>
#include <utility>

using Log = std::pair<int, int>;  // The centre, and the step from there to one end.

int main() {
    int size;
    std::cin >> size;
    const int width = size + 1;
    std::string field(2 * width, '1'), row;
    while (std::cin >> row) field += row + '1';
    field.append(2 * width, '1');

    auto find = [&](char letter) {
        int first = int(field.find(letter)), last = int(field.rfind(letter));
        return Log((first + last) / 2, (last - first) / 2);
    };
    auto fits = [&](int at, int step) {
        return field[at - step] != '1' && field[at] != '1' && field[at + step] != '1';
    };

    const Log start = find('B');
    std::map<Log, int> moves{{start, 0}};
    std::queue<Log> queue;
    for (queue.push(start); !queue.empty(); queue.pop()) {
        const int at = queue.front().first, step = queue.front().second;
        auto visit = [&](int to, int to_step) {
            if (fits(to, to_step) && moves.emplace(Log(to, to_step), moves[{at, step}] + 1).second)
                queue.emplace(to, to_step);
        };
        for (int shift : {-1, 1, -width, width}) visit(at + shift, step);
        if (step == start.second && fits(at - 1, width) && fits(at + 1, width))
            visit(at, width + 1 - step);
    }
    std::cout << moves[find('E')] << '\n';
}
