#include "fuzzers/module/server/clock.h"

#include <time.h>

enum {
    SHORT_MICROSECONDS = 400
};

static uint64_t microseconds_of(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_nsec / 1000;
}

/* Reading the CPU clock takes a system call. So a short span, in which the process can hardly have waited, is
 * taken from the real one. */
uint64_t cpu_microseconds(void) {
    static uint64_t read_at, reading, latest;
    uint64_t now = microseconds_of(CLOCK_MONOTONIC);
    if (now - read_at >= SHORT_MICROSECONDS) {
        reading = microseconds_of(CLOCK_THREAD_CPUTIME_ID);
        read_at = now;
    }
    uint64_t estimate = reading + now - read_at;
    return latest = estimate > latest ? estimate : latest;
}
