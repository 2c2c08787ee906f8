/* Linked into a traced build, where the compiler calls it at each block and each comparison of
 * integers. When the program exits, it writes what it saw to standard error; trace.rs reads that.
 * It follows warm/hook.c, and like that calls no library function. */
typedef unsigned long long u64;
typedef long long i64;

enum { EDGES = 1 << 13, SITES = 1 << 9 };

static unsigned char counts[EDGES];
static unsigned previous_block;
static u64 work;

/* For each place that compares: which outcomes it had, and the closest operands that differed. */
static struct {
    u64 outcomes;
    i64 left, right;
} sites[SITES];

enum { SEEN = 1, EQUAL = 2, JUST_BELOW = 4, JUST_ABOVE = 8, BEYOND_31_BITS = 16 };

static char *put(char *end, u64 number) {
    *end++ = ' ';
    for (int shift = (63 - __builtin_clzll(number | 1)) & ~3; shift >= 0; shift -= 4)
        *end++ = "0123456789abcdef"[number >> shift & 15];
    return end;
}

/* A line of hexadecimal numbers: the work, each edge with its count, a zero, and each site. */
__attribute__((destructor(101))) static void report(void) {
    static char text[32 + EDGES * 7 + SITES * 42];
    char *end = text;
    for (const char *mark = "\n#trace"; *mark; mark++) *end++ = *mark;
    end = put(end, work);
    for (unsigned edge = 0; edge < EDGES; edge++)
        if (counts[edge]) end = put(end, edge << 8 | counts[edge]);
    end = put(end, 0);
    for (unsigned site = 0; site < SITES; site++)
        if (sites[site].outcomes)
            end = put(put(put(end, site << 8 | sites[site].outcomes), sites[site].left), sites[site].right);
    *end++ = '\n';
    for (char *rest = text; rest < end;) rest += checked(call(SYS_write, 2, (long)rest, end - rest, 0));
}

/* The same in every run, wherever the program is loaded. */
#define CALLER() ((unsigned)((u64)__builtin_return_address(0) - (u64)report) * 0x9E3779B1u >> 16)

void __sanitizer_cov_trace_pc(void) {
    unsigned block = CALLER();
    unsigned char *count = &counts[(block ^ previous_block) % EDGES];
    *count += *count < 255;
    previous_block = block >> 1;
    work++;
}

static inline u64 gap(i64 left, i64 right) { return left < right ? (u64)right - left : (u64)left - right; }

static inline void compare(unsigned caller, i64 left, i64 right) {
    __typeof__(&sites[0]) site = &sites[caller % SITES];
    u64 distance = gap(left, right);
    site->outcomes |= SEEN | (distance == 0 ? EQUAL : distance > 1 ? 0 : left < right ? JUST_BELOW : JUST_ABOVE);
    if (gap(left, 0) >> 31 && gap(right, 0) >> 31) site->outcomes |= BEYOND_31_BITS;
    /* With one taken off, equal operands are the furthest apart. */
    if (distance - 1 < gap(site->left, site->right) - 1) site->left = left, site->right = right;
}

#define HOOKS(bytes, type)                                                                          \
    void __sanitizer_cov_trace_cmp##bytes(type left, type right) { compare(CALLER(), left, right); } \
    void __sanitizer_cov_trace_const_cmp##bytes(type left, type right) { compare(CALLER(), left, right); }
HOOKS(1, signed char)
HOOKS(2, short)
HOOKS(4, int)
HOOKS(8, i64)

/* `cases` holds their number, their width, and then their values. */
void __sanitizer_cov_trace_switch(i64 value, i64 *cases) {
    for (unsigned index = 0; index < cases[0] && index < 32; index++)
        compare(CALLER() + index, value, cases[2 + index]);
}

void __sanitizer_cov_trace_cmpf(float left, float right) {}
void __sanitizer_cov_trace_cmpd(double left, double right) {}

/* Rust's hash tables and many programs take a seed from these, and a trace has to repeat. */
long getrandom(char *bytes, unsigned long length, unsigned flags) {
    for (unsigned long index = 0; index < length; index++) bytes[index] = (index + 1) * 0x9D;
    return length;
}

/* Weak, since a C program may have a `time` of its own. */
__attribute__((weak)) long time(long *now) { return now ? *now = 1 : 1; }
