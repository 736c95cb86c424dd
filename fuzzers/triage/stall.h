/* Tells a deadlocked child, which uses no CPU time, from one that a busy machine is only keeping waiting. */
#ifndef OBJFUZZ_STALL_H
#define OBJFUZZ_STALL_H

#include <stdbool.h>
#include <sys/types.h>

/* Returns false when the child has written to the socket `line`, or closed it by ending. Returns true
 * if it stays asleep on every thread before that. Once it has written to `log` it may be waiting for a
 * sanitizer's symbolizer, and is given a minute. */
bool child_stalls(pid_t child, int line, int log);

#endif
