// Breadth-first search over the log's centre and orientation.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct Log {
    int row, column;
    bool vertical;
};

int size;
std::vector<std::string> field;
int moves[50][50][2];  // One more than the moves to a position; 0 until it is reached.

Log find(char letter) {
    std::vector<Log> cells;
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            if (field[row][column] == letter) cells.push_back({row, column, false});
    return {cells[1].row, cells[1].column, cells[0].column == cells[1].column};
}

// Whether the rectangle that reaches this far from a centre is on the field and has no tree.
bool is_clear(const Log &centre, int rows, int columns) {
    for (int row = centre.row - rows; row <= centre.row + rows; row++)
        for (int column = centre.column - columns; column <= centre.column + columns; column++)
            if (row < 0 || row >= size || column < 0 || column >= size || field[row][column] == '1')
                return false;
    return true;
}

int &moves_to(const Log &log) { return moves[log.row][log.column][log.vertical]; }

int main() {
    std::cin >> size;
    field.resize(size);
    for (std::string &row : field) std::cin >> row;

    Log start = find('B'), goal = find('E');
    std::queue<Log> queue;
    queue.push(start);
    moves_to(start) = 1;
    for (; !queue.empty(); queue.pop()) {
        Log from = queue.front();
        auto visit = [&](Log to) {
            if (!is_clear(to, to.vertical, !to.vertical) || moves_to(to)) return;
            moves_to(to) = moves_to(from) + 1;
            queue.push(to);
        };
        for (int step : {-1, 1}) {
            visit({from.row + step, from.column, from.vertical});
            visit({from.row, from.column + step, from.vertical});
        }
        if (is_clear(from, 1, 1)) visit({from.row, from.column, !from.vertical});
    }
    std::cout << (moves_to(goal) ? moves_to(goal) - 1 : 0) << '\n';
}
