// Checks every limit and guarantee of "Escaping the Haunted House", and the exact whitespace.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

constexpr int VALID = 42, INVALID = 43;
int line = 1;

void require(bool holds, const char *rule) {
    if (holds) return;
    std::fprintf(stderr, "line %d: %s\n", line, rule);
    std::exit(INVALID);
}

// Reads a number from 1 up, without sign or leading zero, and the one character after it.
int read_number(int least, int most, char separator) {
    int next = std::getchar(), value = 0;
    require('1' <= next && next <= '9', "expected a number without sign or leading zero");
    for (; '0' <= next && next <= '9'; next = std::getchar()) {
        value = value * 10 + (next - '0');
        require(value <= most, "a number is too large");
    }
    require(value >= least, "a number is too small");
    require(next == separator, separator == ' ' ? "expected a space" : "expected a newline");
    line += separator == '\n';
    return value;
}

// Reads the grid, which must end the input.
std::vector<std::string> read_grid(int rows, int columns, const std::string &symbols) {
    std::vector<std::string> grid(rows);
    for (std::string &row : grid) {
        for (int column = 0; column < columns; column++) {
            int next = std::getchar();
            require(next != EOF && symbols.find(char(next)) != std::string::npos, "expected a cell");
            row += char(next);
        }
        require(std::getchar() == '\n', "expected a newline after the row");
        line++;
    }
    require(std::getchar() == EOF, "expected the end of the input");
    return grid;
}

bool is_seen_at_first(const std::vector<std::string> &grid, int row, int column) {
    constexpr int ROW_STEP[] = {0, 1, 0, -1}, COLUMN_STEP[] = {1, 0, -1, 0};
    int rows = int(grid.size()), columns = int(grid[0].size());
    for (int facing = 0; facing < 4; facing++) {
        // A ghost that faces this way has to stand the opposite way.
        int r = row, c = column;
        auto is_inside = [&] { return 0 <= r && r < rows && 0 <= c && c < columns; };
        while (is_inside() && grid[r][c] == '.') {
            r -= ROW_STEP[facing];
            c -= COLUMN_STEP[facing];
        }
        if (is_inside() && grid[r][c] == '0' + facing) return true;
    }
    return false;
}

}  // namespace

int main() {
    int rows = read_number(2, 200, ' '), columns = read_number(2, 200, '\n');
    int entrance_row = read_number(1, rows, ' ') - 1;
    int entrance_column = read_number(1, columns, ' ') - 1;
    int exit_row = read_number(1, rows, ' ') - 1;
    int exit_column = read_number(1, columns, '\n') - 1;
    std::vector<std::string> grid = read_grid(rows, columns, ".#0123");

    line = 2;
    require(entrance_row != exit_row || entrance_column != exit_column,
            "the entrance and the exit must differ");
    require(grid[entrance_row][entrance_column] == '.', "the entrance must be empty");
    require(grid[exit_row][exit_column] == '.', "the exit must be empty");
    require(!is_seen_at_first(grid, entrance_row, entrance_column),
            "no ghost may see the entrance at time 0");
    return VALID;
}
