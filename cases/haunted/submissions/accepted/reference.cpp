// Traces the sight lines once, then searches breadth first over cell and time modulo 4.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct Walker {
    int row, column, time;
};

// Right, down, left, up, and staying.
constexpr int ROW_STEP[] = {0, 1, 0, -1, 0}, COLUMN_STEP[] = {1, 0, -1, 0, 0};

int rows, columns;
std::vector<std::string> house;
bool closed[200][200][4];  // Seen by a ghost, or reached already.

bool is_empty(int row, int column) {
    return 0 <= row && row < rows && 0 <= column && column < columns && house[row][column] == '.';
}

void close_sight_lines(int ghost_row, int ghost_column) {
    for (int time = 0; time < 4; time++) {
        int facing = (house[ghost_row][ghost_column] - '0' + time) % 4;
        int row = ghost_row, column = ghost_column;
        while (is_empty(row += ROW_STEP[facing], column += COLUMN_STEP[facing]))
            closed[row][column][time] = true;
    }
}

int main() {
    int entrance_row, entrance_column, exit_row, exit_column;
    std::cin >> rows >> columns >> entrance_row >> entrance_column >> exit_row >> exit_column;
    house.resize(rows);
    for (std::string &row : house) std::cin >> row;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            if (house[row][column] >= '0') close_sight_lines(row, column);

    std::queue<Walker> queue;
    auto visit = [&](Walker to) {
        if (!is_empty(to.row, to.column) || closed[to.row][to.column][to.time % 4]) return;
        closed[to.row][to.column][to.time % 4] = true;
        queue.push(to);
    };
    for (visit({entrance_row - 1, entrance_column - 1, 0}); !queue.empty(); queue.pop()) {
        Walker from = queue.front();
        if (from.row == exit_row - 1 && from.column == exit_column - 1) {
            std::cout << from.time << '\n';
            return 0;
        }
        for (int move = 0; move < 5; move++)
            visit({from.row + ROW_STEP[move], from.column + COLUMN_STEP[move], from.time + 1});
    }
    std::cout << "GG\n";
}
