/* The runtime against CPython, in one process. */
#include "fuzzers/targets/target.h"

/* A wrong count stays wrong, and the traces watch the globals' counts, so one heap check at the end is
 * enough. */
const Target fuzz_target = {
    .sides = {.runtime = execute_on_runtime,
              .oracle = execute_on_oracle,
              .count_excused = count_excused,
              .confirmations = 1},
    .start = start_oracle,
};
