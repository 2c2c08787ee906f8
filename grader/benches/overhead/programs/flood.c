/* Prints far past any output limit. */
#include <stdio.h>

int main(void) {
    for (long line = 0; line < 100000000; line++) puts("more and more and more");
}
