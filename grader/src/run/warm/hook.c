/* Linked into every C, C++ and Rust program, where it does nothing unless asked to be a server.
 * mod.rs describes the protocol. It runs before any of the program's own code, and calls no library
 * function, since a program may define its own `read` or `close`. */
#define _GNU_SOURCE
#include <linux/prctl.h>
#include <linux/sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

enum { GATE = 0, CHANNEL = 1, STREAMS = 3, LANDLOCK_RESTRICT_SELF = 446 };

static struct {
    unsigned long cpu_limit[2], file_limit[2];
    char arguments[16 * 1024];
} request;

static long call(long number, long a, long b, long c, long d) {
#if defined(__x86_64__)
    register long fourth __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth)
                     : "rcx", "r11", "memory");
    return number;
#else
    /* `clone` takes as its fifth argument here what is its fourth on x86-64. */
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = d;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
    return x0;
#endif
}

static long checked(long result) {
    if (result < 0) call(SYS_exit_group, 127, 0, 0, 0);
    return result;
}

/* The variable comes last, and is removed so that the program never sees it. */
static int is_asked_to_serve(char **environment) {
    const char *wanted = "COUNTERCASE_SERVE=", *found;
    if (!*environment) return 0;
    while (environment[1]) environment++;
    for (found = *environment; *wanted; wanted++, found++)
        if (*wanted != *found) return 0;
    *environment = 0;
    return 1;
}

/* Returns only in a new process. */
static void serve(void) {
    /* The C library keeps the thread's number here, and the kernel must renew it. */
    int *thread = 0, zero = 0;
    char byte;
    checked(call(SYS_prctl, PR_GET_TID_ADDRESS, (long)&thread, 0, 0));
    checked(thread && *thread == call(SYS_gettid, 0, 0, 0, 0) ? 0 : -1);
    checked(call(SYS_write, CHANNEL, (long)&zero, sizeof zero, 0));
    long flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
    do checked(call(SYS_read, GATE, (long)&byte, 1, 0) - 1);
    while (checked(call(SYS_clone, flags, 0, 0, (long)thread)) != 0);
    checked(call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0));
    checked(call(SYS_write, CHANNEL, (long)thread, sizeof *thread, 0));
}

static void take_request(int count, char **arguments) {
    static struct {
        struct cmsghdr header;
        int files[STREAMS + 1];
    } control;
    static struct iovec data = {&request, sizeof request};
    static struct msghdr message = {
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    checked(checked(call(SYS_recvmsg, CHANNEL, (long)&message, 0, 0)) - 1);
    int files = (control.header.cmsg_len - sizeof control.header) / sizeof(int);
    checked(call(SYS_prlimit64, 0, RLIMIT_CPU, (long)request.cpu_limit, 0));
    checked(call(SYS_prlimit64, 0, RLIMIT_FSIZE, (long)request.file_limit, 0));
    for (int index = 0; index < files; index++) {
        int file = control.files[index];
        checked(index < STREAMS ? call(SYS_dup3, file, index, 0, 0)
                                : call(LANDLOCK_RESTRICT_SELF, file, 0, 0, 0));
        call(SYS_close, file, 0, 0, 0);
    }
    char *word = request.arguments;
    for (int index = 0; index < count; index++) {
        arguments[index] = word;
        while (*word++) {}
    }
}

static void start(int count, char **arguments, char **environment) {
    if (is_asked_to_serve(environment)) {
        serve();
        take_request(count, arguments);
    }
}

__attribute__((used, section(".preinit_array"))) static void (*const entry)(int, char **, char **) = start;
