/* Starts a server and asks things of it. channel.h says what they are to each other.
 *
 * OBJFUZZ_PYTHON is the subject's interpreter, and OBJFUZZ_SERVER the script that it runs. The server's own
 * environment is the host's, with OBJFUZZ_PRELOAD as its LD_PRELOAD. */
#ifndef OBJFUZZ_HOST_H
#define OBJFUZZ_HOST_H

#include "fuzzers/module/channel.h"

extern Channel *channel;
extern const char *const check_names[CHECK_COUNT], *const check_kinds[CHECK_COUNT],
                                                       *const cause_names[CAUSE_COUNT];

/* `knowledge` is the file in which to keep what is learned, or NULL. With `paths`, which are separated by
 * spaces, the server loads only those and describes the rest when it meets them. If it cannot start, this
 * ends the process with one line. */
void host_start(const char *scratch, const char *knowledge, const char *paths);
/* Waits for the server, so that its CPU time counts as the host's. */
void host_stop(void);
/* Returns what failed. The channel has the rest of the answer. */
Check host_ask(Request request, const void *data, size_t size);
/* In a runner that has run nothing else. */
Check host_check_afresh(const void *data, size_t size, Check wanted);
/* What the runner wrote to its standard error during the last request, until the next call. */
Buffer *host_log(void);
/* Equal for most sightings of one fault, until the next call. */
const char *quick_key(const Fault *fault);

#endif
