// Marks a state when it leaves the queue, so the queue gets one heavy copy per shortest route.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <deque>

struct State {
    int row, column, time;
    char route[4000];
};

// Four times the memory limit, so that a run without limits still ends.
constexpr std::size_t GIVE_UP_BYTES = std::size_t{2048} << 20;
// A virtual machine can take seconds to hand out fresh memory. Aborting first keeps the verdict.
constexpr std::clock_t GIVE_UP_TICKS = CLOCKS_PER_SEC;
constexpr int DOWN[] = {0, 1, 0, -1, 0}, RIGHT[] = {1, 0, -1, 0, 0};

char house[202][202];
bool seen[202][202][4], visited[202][202][4];

void look(int row, int column, int facing, int phase) {
    while (house[row += DOWN[facing]][column += RIGHT[facing]] == '.') seen[row][column][phase] = true;
}

int main() {
    int rows, exit_row, exit_column;
    std::deque<State> queue(1);
    if (std::scanf("%d %*d %d %d", &rows, &queue[0].row, &queue[0].column) != 3) return 1;
    if (std::scanf("%d %d", &exit_row, &exit_column) != 2) return 1;
    for (int row = 1; row <= rows; row++)
        if (std::scanf("%200s", &house[row][1]) != 1) return 1;
    for (int row = 1; row <= rows; row++)
        for (int column = 1; house[row][column]; column++)
            for (int phase = 0; phase < 4 && house[row][column] >= '0'; phase++)
                look(row, column, (house[row][column] - '0' + phase) % 4, phase);

    for (std::size_t head = 0; head < queue.size(); head++) {
        const State &from = queue[head];
        if (from.row == exit_row && from.column == exit_column) {
            std::printf("%d\n", from.time);
            return 0;
        }
        visited[from.row][from.column][from.time % 4] = true;
        for (int move = 0; move < 5; move++) {
            int row = from.row + DOWN[move], column = from.column + RIGHT[move];
            int phase = (from.time + 1) % 4;
            if (house[row][column] != '.' || seen[row][column][phase] || visited[row][column][phase])
                continue;
            queue.push_back(from);
            State &to = queue.back();
            to.row = row;
            to.column = column;
            to.route[to.time++ % sizeof to.route] = "RDLUW"[move];
        }
        if (queue.size() * sizeof(State) > GIVE_UP_BYTES) std::abort();
        if (head % 256 == 0 && std::clock() > GIVE_UP_TICKS) std::abort();
    }
    std::puts("GG");
}
