/* A forked process with a limit on CPU time, which leaves a reply and a log. It may stay for more requests.
 */
#ifndef OBJFUZZ_CHILD_H
#define OBJFUZZ_CHILD_H

#include "fuzzers/program/buffer.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct Child {
    pid_t pid;      /* 0 in the child */
    int reply, log; /* files in memory, which cannot fill up as pipes do */
    int line;       /* a socket between the two */
} Child;

typedef enum ChildEnd {
    CHILD_SUCCEEDED,
    CHILD_WAITING, /* it has replied, and takes another request */
    CHILD_DIED,
    CHILD_OUT_OF_TIME,
    CHILD_STALLED /* all its threads slept for good */
} ChildEnd;

/* 0 is no limit. */
Child child_start(double cpu_seconds);
void child_reply(const Child *child, const void *data, size_t size);
void child_take_back_reply(const Child *child);
/* In the child: hands the reply over, and waits for a request, which has this limit. Exits if none comes. */
void child_await_request(const Child *child, Buffer *request, double cpu_seconds);

/* Waits for it, and replaces `reply`. If it failed, `log` is replaced too, unless that is NULL. */
ChildEnd child_finish(const Child *child, bool may_stall, Buffer *reply, Buffer *log);
/* These are for one that is waiting. `child_finish` follows a request. */
void child_request(const Child *child, const Buffer *request);
void child_dismiss(const Child *child);

/* As `fork`, but each side gets its end of a socket, and the child dies with its parent. */
pid_t fork_with_line(int *line);
void send_byte(int line);
/* False if the other side has hung up. */
bool await_byte(int line);

/* Zeroed memory that children share with this process, for as long as it lasts. */
void *map_shared(size_t size);

#endif
