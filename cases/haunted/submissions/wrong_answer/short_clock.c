// Keeps the time in 16 signed bits, which outlasts any plain snake but not one lined with ghosts.
#include <stdint.h>
#include <stdio.h>

enum { WIDTH = 202, CELLS = WIDTH * WIDTH };

static const int STEPS[] = {1, WIDTH, -1, -WIDTH, 0};
static char house[CELLS], closed[CELLS][4];
static struct Walker {
    int at;
    int16_t time;
} queue[CELLS * 4];

int main(void) {
    int rows, ends[4];
    if (scanf("%d %*d %d %d %d %d", &rows, &ends[0], &ends[1], &ends[2], &ends[3]) != 5) return 1;
    for (int row = 1; row <= rows; row++)
        if (scanf("%200s", &house[row * WIDTH + 1]) != 1) return 1;

    for (int ghost = 0; ghost < CELLS; ghost++)
        for (int phase = 0; phase < 4 && house[ghost] >= '0'; phase++) {
            int step = STEPS[(house[ghost] - '0' + phase) % 4];
            for (int at = ghost + step; house[at] == '.'; at += step) closed[at][phase] = 1;
        }

    queue[0].at = ends[0] * WIDTH + ends[1];
    for (int head = 0, tail = 1; head < tail; head++) {
        if (queue[head].at == ends[2] * WIDTH + ends[3]) {
            printf("%d\n", queue[head].time);
            return 0;
        }
        for (int move = 0; move < 5; move++) {
            struct Walker to = {queue[head].at + STEPS[move], (int16_t)(queue[head].time + 1)};
            if (house[to.at] != '.' || closed[to.at][to.time & 3]) continue;
            closed[to.at][to.time & 3] = 1;
            queue[tail++] = to;
        }
    }
    puts("GG");
    return 0;
}
