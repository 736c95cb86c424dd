#include "fuzzers/triage/stall.h"

#include <glob.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* The threads are not read at one instant, so a single look can miss the one that runs. */
enum {
    LOOKS = 20,
    LOOKS_WITH_REPORT = 6000, /* it may be waiting for a symbolizer */
    MILLISECONDS_BETWEEN_LOOKS = 10
};

/* The state follows the command's name, which is in parentheses and may contain them: see proc(5). */
static bool is_asleep(const char *stat_path) {
    char line[128] = "";
    FILE *file = fopen(stat_path, "r");
    if (!file)
        return false;
    const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end && strncmp(name_end, ") S", 3) == 0;
}

static bool all_threads_sleep(pid_t process) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/stat", (int)process);
    glob_t threads = {0};
    bool all = glob(pattern, GLOB_NOSORT, NULL, &threads) == 0;
    for (size_t i = 0; all && i < threads.gl_pathc; i++)
        all = is_asleep(threads.gl_pathv[i]);
    globfree(&threads);
    return all;
}

static bool is_empty(int file) {
    struct stat status;
    return fstat(file, &status) == 0 && status.st_size == 0;
}

bool child_stalls(pid_t child, int line, int log) {
    for (int looks = 0; looks < (is_empty(log) ? LOOKS : LOOKS_WITH_REPORT);
         looks = all_threads_sleep(child) ? looks + 1 : 0)
        if (poll(&(struct pollfd){.fd = line, .events = POLLIN}, 1, MILLISECONDS_BETWEEN_LOOKS) > 0)
            return false;
    return true;
}
