// Marks a position when it leaves the queue, so the queue gets one heavy copy per shortest route.
#include <array>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <string>

struct State {
    int row, column, vertical, moves;
    std::array<char, 2500> route;
};

// Four times the memory limit, so that a run without limits still ends.
constexpr std::size_t GIVE_UP_BYTES = std::size_t{512} << 20;

int size;
std::string field[50];
bool visited[50][50][2];

int count(char symbol, const State &centre, int high, int wide) {
    int found = 0;
    for (int row = centre.row - high; row <= centre.row + high; row++)
        for (int column = centre.column - wide; column <= centre.column + wide; column++) {
            bool is_inside = 0 <= row && row < size && 0 <= column && column < size;
            found += (is_inside ? field[row][column] : '1') == symbol;
        }
    return found;
}

int covered(char symbol, const State &log) { return count(symbol, log, log.vertical, !log.vertical); }

int main() {
    std::cin >> size;
    for (int row = 0; row < size; row++) std::cin >> field[row];

    std::deque<State> queue;
    for (int index = 0; index < size * size * 2; index++) {
        State log{index / 2 / size, index / 2 % size, index % 2, 0, {}};
        if (covered('B', log) == 3) queue.push_back(log);
    }
    for (std::size_t head = 0; head < queue.size(); head++) {
        const State &log = queue[head];
        if (covered('E', log) == 3) {
            std::cout << log.moves << '\n';
            return 0;
        }
        visited[log.row][log.column][log.vertical] = true;
        for (char move : {'U', 'D', 'L', 'R', 'T'}) {
            State next = log;
            next.row += (move == 'D') - (move == 'U');
            next.column += (move == 'R') - (move == 'L');
            next.vertical ^= move == 'T';
            next.route[next.moves++ % next.route.size()] = move;
            int trees = move == 'T' ? count('1', next, 1, 1) : covered('1', next);
            if (trees == 0 && !visited[next.row][next.column][next.vertical]) queue.push_back(next);
        }
        if (queue.size() * sizeof(State) > GIVE_UP_BYTES) std::abort();
    }
    std::cout << "0\n";
}
