/* The runtime alone, with failing allocations and forced collections. It needs no Python. */
#include "fuzzers/targets/target.h"

const Target fuzz_target = {
    .sides = {.runtime = execute_on_runtime},
    .check_interval = 16,
    .start = start_runtime,
};
