#undef int
#undef double
#include <stdio.h>

static char countercase_seen[COUNT];
static int countercase_chosen = -2;

static __attribute__((noinline)) char countercase_note(int number, char differs) {
    static FILE *countercase_log;
    if (countercase_chosen == -2) {
        FILE *countercase_file = fopen("SELECTION_FILE", "r");
        if (fscanf(countercase_file, "%d", &countercase_chosen) != 1) __builtin_trap();
        fclose(countercase_file);
        if (countercase_chosen < 0) countercase_log = fopen("REACH_FILE", "w");
        else for (int other = 0; other < COUNT; other++) countercase_done[other] = other != countercase_chosen;
    }
    if (!countercase_log) return number == countercase_chosen;
    /* The program may end by `_exit`. */
    fprintf(countercase_log, "%d %d\n", number, differs);
    fflush(countercase_log);
    countercase_seen[number] = 1;
    countercase_done[number] = differs;
    return 0;
}

static char countercase_ask(int number, char differs) {
    return number == countercase_chosen || ((differs || !countercase_seen[number]) && countercase_note(number, differs));
}
