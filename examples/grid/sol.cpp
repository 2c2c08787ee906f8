// The fewest steps from S to T, by breadth-first search over the rows joined into one string.
// Wrong on purpose: a step to the right can run off the end of a row and into the next.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    int rows, columns;
    std::cin >> rows >> columns;
    std::string map, row;
    while (std::cin >> row) map += row;

    std::vector<int> steps(map.size(), -1);
    std::queue<int> queue;
    queue.push(map.find('S'));
    steps[queue.front()] = 0;
    for (; !queue.empty(); queue.pop()) {
        int cell = queue.front();
        int left = cell % columns > 0 ? cell - 1 : -1;
        for (int next : {cell - columns, cell + columns, left, cell + 1}) {
            if (next < 0 || next >= rows * columns || map[next] == '#' || steps[next] >= 0) continue;
            steps[next] = steps[cell] + 1;
            queue.push(next);
        }
    }
    std::cout << steps[map.find('T')] << '\n';
}
