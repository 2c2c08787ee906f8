// Checks every limit and guarantee of "Moving the Log", and the exact whitespace.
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

void require_three_in_line(const std::vector<std::string> &grid, char letter, const char *rule) {
    int size = int(grid.size()), count = 0;
    bool in_line = false;
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            if (grid[row][column] != letter) continue;
            if (++count > 3) line = row + 2;
            require(count <= 3, rule);
            if (count == 1) line = row + 2;
            in_line |= grid[row].compare(column, 3, std::string(3, letter)) == 0;
            in_line |= row + 2 < size && grid[row + 1][column] == letter &&
                       grid[row + 2][column] == letter;
        }
    }
    require(in_line, rule);
}

}  // namespace

int main() {
    int size = read_number(4, 50, '\n');
    std::vector<std::string> grid = read_grid(size, size, "01BE");
    require_three_in_line(grid, 'B', "the log must be exactly three adjacent B in a line");
    require_three_in_line(grid, 'E', "the goal must be exactly three adjacent E in a line");
    return VALID;
}
