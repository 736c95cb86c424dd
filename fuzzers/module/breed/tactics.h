/* The loop: it picks the entry that has had the least time, and attacks it in one way for some dozens of
 * runs. */
#ifndef OBJFUZZ_TACTICS_H
#define OBJFUZZ_TACTICS_H

#include "fuzzers/module/channel.h"

void tactics_start(void);
/* Runs the channel's input and, if it `breeds`, a round of other programs. It stops at the first fault. */
void fuzz_round(Channel *channel, bool breeds);
/* Counts time against the entry that is being attacked, so that one which crashes or blocks starves no other.
 */
void charge_target(uint64_t microseconds);
/* Of the interpreter and the subject; 0 if they were built with none. */
size_t coverage_counter_count(void);

#endif
