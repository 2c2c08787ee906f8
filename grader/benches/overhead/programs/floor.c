/* The spawn floor: runs PROGRAM on FOLDER/1.in to FOLDER/COUNT.in, JOBS at a time, and checks nothing. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments) {
    if (count != 5) return 2;
    int cases = atoi(arguments[3]), jobs = atoi(arguments[4]), status, failed = 0;
    char *argv[] = {arguments[1], NULL}, *no_variables[] = {NULL}, path[4096];
    dup2(open("/dev/null", O_WRONLY), 1);
    for (int job = 0; job < jobs; job++) {
        if (fork()) continue;
        for (int index = 1 + job; index <= cases; index += jobs) {
            snprintf(path, sizeof path, "%s/%d.in", arguments[2], index);
            close(0);
            if (open(path, O_RDONLY) != 0) _exit(1);
            if (vfork() == 0) {
                execve(argv[0], argv, no_variables);
                _exit(1);
            }
            if (wait(&status) < 0 || status) _exit(1);
        }
        _exit(0);
    }
    while (wait(&status) > 0) failed |= status;
    return failed != 0;
}
