#define _GNU_SOURCE
#include "fuzzers/module/server/deaths.h"

#include "fuzzers/module/breed/tactics.h"
#include "fuzzers/module/server/allocator.h"
#include "fuzzers/module/server/run.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

enum {
    TICK_MICROSECONDS = 10000,
    MOST_FRAMES = 40,
    SIGNAL_STACK_SIZE = 128 << 10,
    CRASH_MICROSECONDS = 4000, /* what the next fork costs */
    SANITIZER_SLOWNESS = 20
};

static char executable[PATH_MAX];
static uintptr_t stack_start;
static unsigned patience; /* in microseconds */

static void *sanitizer_function(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}

bool has_sanitizer(void) {
    return sanitizer_function("__asan_init");
}

typedef struct Walk {
    unsigned frames;
    bool is_past_handler;
} Walk;

/* In the sanitizers' form, which the harness reads. What lies beyond our own code is of no interest. */
static _Unwind_Reason_Code print_frame(struct _Unwind_Context *context, void *argument) {
    Walk *walk = argument;
    int is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    walk->is_past_handler |= is_exact; /* Only the frame that the signal met has no return address. */
    Dl_info place, own;
    struct link_map *file;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers. */
    if (!walk->is_past_handler || !dladdr1((void *)address, &place, (void **)&file, RTLD_DL_LINKMAP))
        return _URC_NO_REASON;
    dladdr(executable, &own);
    if (place.dli_fbase == own.dli_fbase)
        return is_allocator_hook(_Unwind_GetRegionStart(context)) ? _URC_NO_REASON : _URC_END_OF_STACK;
    address -= !is_exact;
    dprintf(STDERR_FILENO, "    #%u 0x%zx  (%s+0x%zx)\n", walk->frames++, address,
            *file->l_name ? file->l_name : executable, address - file->l_addr);
    return walk->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void blame_crash(void) {
    deaths_rest();
    charge_target(CRASH_MICROSECONDS);
    if (run_phase % 2)
        blame_subject(CHECK_MEMORY, 1);
}

static void on_crash(int number, siginfo_t *signal, void *context) {
    blame_crash();
    uintptr_t depth = stack_start - (uintptr_t)signal->si_addr;
    bool is_overflow = number == SIGSEGV && depth > SERVER_STACK_SIZE / 2 && depth < 2 * SERVER_STACK_SIZE;
    dprintf(STDERR_FILENO, "%s%s\n", sigdescr_np(number), is_overflow ? " (stack-overflow)" : "");
    _Unwind_Backtrace(print_frame, &(Walk){0});
    raise(number); /* It is pending until this returns, and its action is the default by now. */
}

/* Real time says little on a loaded machine. So a run is stopped for its CPU time, or if it keeps sleeping.
 */
static void on_tick(int number) {
    static struct {
        uint32_t phase, sleeps;
        uint64_t started;
        long switches;
    } run;
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    if (run.phase != run_phase || run_phase % 2 == 0) {
        run.phase = run_phase;
        run.sleeps = 0;
        run.started = cpu_microseconds();
    } else {
        run.sleeps += usage.ru_nvcsw != run.switches;
    }
    run.switches = usage.ru_nvcsw;
    if (cpu_microseconds() - run.started < patience && run.sleeps * TICK_MICROSECONDS < patience)
        return;
    charge_target(4 * patience);
    blame_subject(CHECK_NONE, 2);
    _exit(RUNNER_STALLED);
}

void deaths_prepare(void) {
    static char stack[SIGNAL_STACK_SIZE];
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
    if (has_sanitizer()) {
        void (*set_callback)(void (*)(void)) = sanitizer_function("__sanitizer_set_death_callback");
        set_callback(blame_crash);
        return;
    }
    stack_start = (uintptr_t)__builtin_frame_address(0);
    (void)!readlink("/proc/self/exe", executable, sizeof executable - 1);
    _Unwind_Backtrace(print_frame, &(Walk){0}); /* loads the unwinder while that is safe */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP};
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaddset(&action.sa_mask, SIGALRM);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &action, NULL);
}

void deaths_watch(unsigned milliseconds) {
    patience = milliseconds * 1000 * (*executable ? 1 : SANITIZER_SLOWNESS);
    struct timeval tick = {.tv_usec = TICK_MICROSECONDS};
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
}

void deaths_rest(void) {
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}
