// Counts moves in a byte, which is enough for any random map.
#include <stdio.h>

enum { WIDTH = 64, CELLS = WIDTH * WIDTH };

static char field[CELLS], reached[2 * CELLS];
static unsigned char moves[2 * CELLS];
static int queue[2 * CELLS], tail;

static int is_free(int at) { return field[at] != '\0' && field[at] != '1'; }

static int is_line_free(int at, int step) {
    return is_free(at) && is_free(at - step) && is_free(at + step);
}

// A state is twice the centre's index, plus 1 if the log is vertical.
static int find(char letter) {
    int at = 0;
    while (field[at] != letter) at++;
    return field[at + 1] == letter ? 2 * (at + 1) : 2 * (at + WIDTH) + 1;
}

static void visit(int state, int count) {
    if (reached[state] || !is_line_free(state / 2, state % 2 ? WIDTH : 1)) return;
    reached[state] = 1;
    moves[state] = (unsigned char)count;
    queue[tail++] = state;
}

int main(void) {
    int size;
    if (scanf("%d", &size) != 1) return 1;
    for (int row = 1; row <= size; row++)
        if (scanf("%50s", &field[row * WIDTH + 1]) != 1) return 1;

    visit(find('B'), 0);
    for (int head = 0; head < tail; head++) {
        int state = queue[head], at = state / 2, count = moves[state] + 1;
        visit(state - 2, count);
        visit(state + 2, count);
        visit(state - 2 * WIDTH, count);
        visit(state + 2 * WIDTH, count);
        if (is_line_free(at - 1, WIDTH) && is_line_free(at + 1, WIDTH)) visit(state ^ 1, count);
    }
    printf("%d\n", moves[find('E')]);
    return 0;
}
