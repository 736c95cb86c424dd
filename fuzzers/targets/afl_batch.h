/* Programs on their way from the mutator, which is inside afl-fuzz, to the child that runs them.
 *
 * Switching processes and scanning the map for each one would cost more than the run. So the mutator fills a
 * batch and gives afl-fuzz a request in place of a program. The child then runs the batch until a program
 * reaches something new, and only that one becomes an input of afl-fuzz. */
#ifndef OBJFUZZ_AFL_BATCH_H
#define OBJFUZZ_AFL_BATCH_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/targets/runner.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define AFL_BATCH_REQUEST "run the batch"

typedef struct AflBatch {
    unsigned count, done;
    bool last_is_new; /* of those that are done */
    bool is_trimming; /* afl-fuzz then keeps no input for its new edges */
    RunnerInput inputs[RUNNER_BATCH];
} AflBatch;

/* NULL outside a campaign, and for a worker that breeds its own programs. */
static inline AflBatch *afl_batch_open(void) {
    const char *folder = getenv("OBJFUZZ_WORK");
    if (!folder || getenv("OBJFUZZ_OFFERS"))
        return NULL;
    Buffer path = {0};
    buffer_printf(&path, "%s/batch", folder);
    int file = open(buffer_string(&path), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    void *batch = file >= 0 && posix_fallocate(file, 0, sizeof(AflBatch)) == 0
                      ? mmap(NULL, sizeof(AflBatch), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    if (batch == MAP_FAILED) {
        fprintf(stderr, "objfuzz: cannot make %s\n", buffer_string(&path));
        _exit(2);
    }
    close(file);
    buffer_free(&path);
    return batch;
}

#endif
