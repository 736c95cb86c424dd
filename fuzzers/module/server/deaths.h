/* How a runner ends when a program crashes, spins or blocks: it says what is to blame, and then dies. */
#ifndef OBJFUZZ_DEATHS_H
#define OBJFUZZ_DEATHS_H

#include <stdbool.h>

/* Whether the interpreter or the subject brought AddressSanitizer, which then reports crashes. */
bool has_sanitizer(void);
/* Once, before the first fork. */
void deaths_prepare(void);
/* While a request is being answered. A program may take about this much CPU time. */
void deaths_watch(unsigned milliseconds);
void deaths_rest(void);

#endif
