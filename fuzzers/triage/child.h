/* A forked process with a limit on CPU time, which leaves a reply and a log. */
#ifndef OBJFUZZ_CHILD_H
#define OBJFUZZ_CHILD_H

#include "fuzzers/program/buffer.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct Child {
    pid_t pid;      /* 0 in the child */
    int reply, log; /* files in memory, which cannot fill up as pipes do */
    int hang_up;    /* a pipe that only the child can write to */
} Child;

typedef enum ChildEnd {
    CHILD_SUCCEEDED,
    CHILD_DIED,
    CHILD_OUT_OF_TIME,
    CHILD_STALLED /* all its threads slept for good */
} ChildEnd;

Child child_start(unsigned cpu_seconds);
void child_reply(const Child *child, const void *data, size_t size);
void child_take_back_reply(const Child *child);
/* Waits for it, and replaces `reply`. If it did not succeed, `log` is replaced too, unless that is NULL. */
ChildEnd child_finish(const Child *child, bool may_stall, Buffer *reply, Buffer *log);

/* Zeroed memory that children share with this process, for as long as it lasts. */
void *map_shared(size_t size);

#endif
