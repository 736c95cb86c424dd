/* Chooses which of a worker's mismatches go to the inbox, and reduces them first. */
#ifndef OBJFUZZ_SAMPLER_H
#define OBJFUZZ_SAMPLER_H

#include "fuzzers/compare/crosscheck.h"

/* Call it before the first fork. */
void sampler_start(void);
/* Another version differs in hundreds of harmless ways, which must not take the time of the search for
 * crashes. So all workers together then keep to one share, even for new keys, and remember in this folder
 * what they have examined. */
void sampler_ration(const char *folder, const char *inbox);
/* Whether the next mismatch with this quick key would be examined. */
bool sampler_is_due(const char *quick_key);
/* Returns the key under which it counts as a hit, which lasts as long as the process. */
const char *sampler_take(const Sides *sides, const char *quick_key, const Buffer *encoded, bool can_fork,
                         const char *inbox);

#endif
