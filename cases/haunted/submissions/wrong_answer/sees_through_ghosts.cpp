// Stops a line of sight at a wall, but not at another ghost.
#include <bitset>
#include <iostream>
#include <string>

constexpr int WIDTH = 202, CELLS = WIDTH * WIDTH;
using Cells = std::bitset<CELLS>;

int main() {
    int rows, columns, entrance_row, entrance_column, exit_row, exit_column;
    std::cin >> rows >> columns >> entrance_row >> entrance_column >> exit_row >> exit_column;
    std::string house(CELLS, '#'), line;
    for (int row = 1; std::cin >> line; row++) house.replace(row * WIDTH + 1, columns, line);

    const int steps[] = {1, WIDTH, -1, -WIDTH};
    Cells open[4];
    for (int phase = 0; phase < 4; phase++) {
        for (int at = 0; at < CELLS; at++) open[phase][at] = house[at] == '.';
        for (int ghost = 0; ghost < CELLS; ghost++) {
            if (house[ghost] < '0') continue;
            int step = steps[(house[ghost] - '0' + phase) % 4];
            for (int at = ghost; house[at] != '#'; at += step) open[phase][at] = false;
        }
    }

    Cells level;
    level[entrance_row * WIDTH + entrance_column] = true;
    for (int time = 0; level.any(); time++) {
        if (level[exit_row * WIDTH + exit_column]) {
            std::cout << time << '\n';
            return 0;
        }
        level |= level << 1 | level >> 1 | level << WIDTH | level >> WIDTH;
        level &= open[(time + 1) % 4];
        open[(time + 1) % 4] ^= level;
    }
    std::cout << "GG\n";
}
