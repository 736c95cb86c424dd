/* The worker with no engine: rounds until SIGTERM. */
#include "fuzzers/targets/worker.h"

#include <signal.h>

static volatile sig_atomic_t stopping;

static void stop_soon(int number) {
    stopping = true;
}

int main(void) {
    static uint8_t features[FEATURE_COUNT];
    signal(SIGTERM, stop_soon);
    worker_start(features);
    while (!stopping)
        worker_run((const uint8_t *)"", 0);
    worker_exit();
}
