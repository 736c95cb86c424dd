/* Threaded programs, as a strategy for the mutator. */
#ifndef OBJFUZZ_BREED_H
#define OBJFUZZ_BREED_H

#include "fuzzers/generate/mutate.h"

/* `mode` is "scheduled", "free" or "cross-checked", and anything else gives NULL. `for_oracle` if a race must
 * really be lost to be seen, since no sanitizer watches for it. */
const Breeder *threads_breeder(const char *mode, bool for_oracle);

#endif
