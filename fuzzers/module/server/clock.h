#ifndef OBJFUZZ_MODULE_CLOCK_H
#define OBJFUZZ_MODULE_CLOCK_H

#include <stdint.h>

/* Of this thread. It never goes back. Only runners may call it, since a fork starts the CPU clock again. */
uint64_t cpu_microseconds(void);

#endif
