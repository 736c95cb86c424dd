#include "fuzzers/targets/runner.h"

#include "fuzzers/program/file.h"
#include "fuzzers/targets/statistics.h"
#include "fuzzers/targets/steering.h"
#include "fuzzers/targets/worker.h"
#include "fuzzers/triage/child.h"

#include <errno.h>
#include <sanitizer/common_interface_defs.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECONDS_ASLEEP = 50 /* of wall time for one input, which is less than the engine waits */
};

static struct {
    RunnerBatch batch;
    bool is_awaited;            /* the engine waits for an answer */
    bool is_stopped;            /* it has hung up */
    const RunnerInput *running; /* or NULL */
    const RunnerInput *first;   /* of this turn */
    time_t turn_start;
} * shared;

static int line; /* a socket between the engine and whichever runner is alive */
static pid_t server;

static void abort_for_sleeping(int number) {
    steering_note_hang();
    (void)!write(STDERR_FILENO, WORKER_TIMEOUT, sizeof WORKER_TIMEOUT - 1);
    abort();
}

static bool turn_goes_on(const RunnerBatch *batch) {
    return batch->next < batch->end && batch->outcome != OUTCOME_NEW &&
           (batch->next == shared->first || !runner_turn_is_over(shared->turn_start));
}

/* It takes up the batch where its predecessor died. */
static _Noreturn void run_batches(Outcome (*run)(const uint8_t *data, size_t size)) {
    RunnerBatch *batch = &shared->batch;
    statistics_resume();
    __sanitizer_set_death_callback(statistics_save);
    worker_watch_for_hangs();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = abort_for_sleeping}, NULL);
    while (shared->is_awaited || await_byte(line)) {
        shared->is_awaited = true;
        steering_expect_stored(batch->is_stored);
        for (batch->outcome = OUTCOME_REFUSED; turn_goes_on(batch);) {
            const RunnerInput *input = shared->running = batch->next++;
            alarm(SECONDS_ASLEEP);
            batch->outcome = run(input->bytes, input->size);
            shared->running = NULL;
        }
        alarm(0);
        shared->is_awaited = false;
        send_byte(line);
    }
    shared->is_stopped = true;
    worker_exit();
}

static _Noreturn void serve(const char *folder, Outcome (*run)(const uint8_t *data, size_t size)) {
    static Buffer reply, log;
    while (!shared->is_stopped) {
        shared->running = NULL;
        Child runner = child_start(0);
        if (runner.pid == 0)
            run_batches(run);
        if (child_finish(&runner, false, &reply, &log) == CHILD_SUCCEEDED)
            continue;
        if (!shared->running) {
            fputs(buffer_string(&log), stderr);
            _exit(EXIT_FAILURE);
        }
        const char *kind = strstr(buffer_string(&log), WORKER_TIMEOUT) ? "timeout" : "crash";
        file_write_pair(folder, kind, shared->running->bytes, shared->running->size, ".log", log.data,
                        log.size);
    }
    _exit(0);
}

RunnerBatch *runner_start(const char *folder, void (*start)(void),
                          Outcome (*run)(const uint8_t *data, size_t size)) {
    shared = map_shared(sizeof *shared);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    server = fork_with_line(&line);
    if (server == 0) {
        start();
        serve(folder, run);
    }
    return &shared->batch;
}

/* If the server has ended, it has said why. */
void runner_advance(void) {
    shared->first = shared->batch.next;
    shared->turn_start = time(NULL);
    send_byte(line);
    if (!await_byte(line))
        _exit(EXIT_FAILURE);
}

void runner_stop(void) {
    close(line);
    while (waitpid(server, NULL, 0) < 0 && errno == EINTR) {
    }
}
