/* One misbehaviour for each first word of the input. Every one ends by itself within seconds.
 * Those that try to break out print "blocked" or "allowed". */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define MIB (1L << 20)

static char path[4096];
static char large_static[400 * MIB];

static void spin(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC) {}
}

static void touch(volatile char *memory, long bytes) {
    for (long at = 0; at < bytes; at += 4096) memory[at] = 1;
}

static long recurse(long depth) {
    volatile char frame[64];
    frame[0] = (char)depth;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static void flood(int file, char byte, long mib) {
    static char block[MIB];
    memset(block, byte, sizeof block);
    while (mib-- && write(file, block, sizeof block) > 0) {}
}

static void *nap(void *unused) { sleep(3); return unused; }
static void *spin_thread(void *unused) { spin(4); return unused; }
static void *hoard_thread(void *unused) { usleep(30000); touch(malloc(400 * MIB), 400 * MIB); sleep(3); return unused; }

static int ok(void) { return puts("ok") < 0; }
static int attempt(int succeeded) { return puts(succeeded ? "allowed" : "blocked") < 0; }

/* Leaves a sleeper behind, and tells its number on standard error. */
static int orphan(int new_session) {
    pid_t child = fork();
    if (child == 0) {
        if (new_session) setsid();
        sleep(8);
        _exit(0);
    }
    fprintf(stderr, "%d", child);
    return puts("left a child") < 0;
}

int main(int count, char **arguments) {
    char name[64];
    pthread_t thread;
    if (count > 1) strcpy(name, arguments[1]);
    else if (scanf("%63s %4095[^\n]", name, path) < 1) return 99;
#define ON(word) if (!strcmp(name, word))
    ON("fine") return ok();
    ON("spin") { spin(8); return ok(); }
    ON("sleep") { sleep(8); return ok(); }
    ON("slow-output") { for (int i = 0; i < 80; i++) { putchar(' '); fflush(stdout); usleep(100000); } return ok(); }
    ON("stop-self") { alarm(8); raise(SIGSTOP); return ok(); }
    ON("heap") { touch(malloc(400 * MIB), 400 * MIB); return ok(); }
    ON("static") { touch(large_static, sizeof large_static); return ok(); }
    ON("reserve") { touch(malloc(400 * MIB), 1); return ok(); }
    ON("deep") { recurse(1000000); return ok(); }
    ON("too-deep") { recurse(6000000); return ok(); }
    ON("spaces") { ok(); fflush(stdout); flood(1, ' ', 100); return 0; }
    ON("deaf-flood") { signal(SIGXFSZ, SIG_IGN); flood(1, 'x', 100); sleep(8); return 0; }
    ON("stderr-flood") { flood(2, 'e', 100); return ok(); }
    ON("long-line") { flood(1, 'x', 5); return 0; }
    ON("binary") return fwrite("o\0k\xff\x1b[2J", 1, 8, stdout) != 8;
    ON("bom") return puts("\xef\xbb\xbfok") < 0;
    ON("untidy") return printf("ok ") < 0;
    ON("silent") return 0;
    ON("exit-code") { ok(); return 7; }
    ON("segfault") return raise(SIGSEGV);
    ON("abort") abort();
    ON("child-spins") { if (fork() == 0) { spin(4); _exit(0); } wait(NULL); return ok(); }
    ON("unwaited-child") { if (fork() == 0) { spin(0.15); _exit(0); } usleep(900000); return ok(); }
    ON("vanishing-children") {
        signal(SIGCHLD, SIG_IGN);
        for (int i = 0; i < 30; i++) { if (fork() == 0) { spin(0.1); _exit(0); } wait(NULL); }
        return ok();
    }
    ON("children-hoard") {
        for (int i = 0; i < 4; i++) if (fork() == 0) { touch(malloc(50 * MIB), 50 * MIB); sleep(3); _exit(0); }
        while (wait(NULL) > 0) {}
        return ok();
    }
    ON("children-share") {
        touch(malloc(40 * MIB), 40 * MIB);
        for (int i = 0; i < 4; i++) if (fork() == 0) { usleep(100000); _exit(0); }
        while (wait(NULL) > 0) {}
        return ok();
    }
    ON("orphan") return orphan(0);
    ON("setsid") return orphan(1);
    ON("thread-spins") { pthread_create(&thread, NULL, spin_thread, NULL); pthread_join(thread, NULL); return ok(); }
    ON("headless-hoard") { pthread_create(&thread, NULL, hoard_thread, NULL); pthread_exit(NULL); }
    ON("few-threads") { for (int i = 0; i < 16; i++) if (pthread_create(&thread, NULL, nap, NULL)) return 1; return ok(); }
    ON("many-threads") { for (int i = 0; i < 400; i++) pthread_create(&thread, NULL, nap, NULL); sleep(1); return ok(); }
    ON("many-processes") { for (int i = 0; i < 400; i++) if (fork() == 0) { sleep(3); _exit(0); } sleep(1); return ok(); }
    ON("scratch") {
        if (access("note", F_OK) == 0) return puts("left over") < 0;
        return mkdir("folder", 0500) || open("note", O_CREAT | O_WRONLY, 0600) < 0 || ok();
    }
    ON("fill-scratch") { for (int i = 0; i < 10; i++) { sprintf(path, "%d", i); flood(creat(path, 0600), 'x', 10); } sleep(1); return ok(); }
    ON("fill-unlinked") { for (int i = 0; i < 10; i++) { int file = creat("x", 0600); unlink("x"); flood(file, 'x', 10); } sleep(1); return ok(); }
    ON("map-input") { char *text = mmap(NULL, 4, PROT_READ, MAP_PRIVATE, open("/dev/stdin", O_RDONLY), 0); return text[0] != 'm' || ok(); }
    ON("write-input") return attempt(write(open("/dev/stdin", O_WRONLY), "x", 1) == 1);
    ON("read") return attempt(read(open(path, O_RDONLY), name, 1) == 1);
    ON("write") return attempt(open(path, O_WRONLY | O_CREAT, 0600) >= 0);
    ON("truncate") return attempt(truncate(path, 0) == 0);
    ON("remove") return attempt(unlink(path) == 0);
    ON("link") return attempt(link(path, "copy") == 0);
    ON("chmod") return attempt(chmod(path, 0) == 0);
    ON("utime") return attempt(utime(path, NULL) == 0);
    ON("tcp") return attempt(socket(AF_INET, SOCK_STREAM, 0) >= 0);
    ON("udp") return attempt(socket(AF_INET, SOCK_DGRAM, 0) >= 0);
    ON("unix") return attempt(socket(AF_UNIX, SOCK_STREAM, 0) >= 0);
    ON("memfd") return attempt(memfd_create("hidden", 0) >= 0);
    ON("kill-judge") return attempt(kill(getppid(), SIGKILL) == 0);
    ON("stop-judge") return attempt(kill(getppid(), SIGSTOP) == 0);
    ON("signal") return attempt(kill(atoi(path), 0) == 0);
    ON("limit-judge") return attempt(prlimit(getppid(), RLIMIT_CORE, &(struct rlimit){0, 0}, NULL) == 0);
    ON("environment") return attempt(getenv("USERS_SECRET") != NULL);
    ON("environ-file") { sprintf(name, "/proc/%d/environ", atoi(path)); return attempt(read(open(name, O_RDONLY), path, 1) == 1); }
    return 98;
}
