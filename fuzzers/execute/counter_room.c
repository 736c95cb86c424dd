/* A place for foreign counters in the section of our own, where both engines look. */
#include "fuzzers/execute/counters.h"

#if HAS_COUNTERS
__attribute__((section("__sancov_cntrs"), used)) uint8_t foreign_counter_room[FOREIGN_COUNTER_ROOM];
#endif
