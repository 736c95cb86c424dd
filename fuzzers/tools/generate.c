/* objfuzz-generate: writes fresh programs, every other one mutated a few times, as DIR/NUMBER. */
#include "fuzzers/generate/mutate.h"
#include "fuzzers/generate/random.h"
#include "fuzzers/generate/threads/breed.h"
#include "fuzzers/program/file.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    EXIT_BAD_INPUT = 2,
    MAX_SIZE = 4096,
    MUTATIONS = 4
};

static bool parse_number(const char *text, uint64_t *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool fail_on(const char *path) {
    fprintf(stderr, "objfuzz-generate: %s: %s\n", path, strerror(errno));
    return false;
}

static bool write_program(Mutator *mutator, Random *random, const char *folder, uint64_t number) {
    uint8_t data[MAX_SIZE];
    size_t size = mutator_generate(mutator, data, sizeof data, random_bits(random));
    for (unsigned i = 0; number % 2 && i < MUTATIONS; i++)
        size = mutator_mutate(mutator, data, size, sizeof data, random_bits(random));
    Buffer path = {0};
    buffer_printf(&path, "%s/%" PRIu64, folder, number);
    bool written = file_write_whole(buffer_string(&path), data, size) || fail_on(path.data);
    buffer_free(&path);
    return written;
}

int main(int argc, char **argv) {
    Random random;
    uint64_t count;
    const Breeder *breeder = argc == 5 ? threads_breeder(argv[4], false) : NULL;
    if (argc != (breeder ? 5 : 4) || !parse_number(argv[1], &random.state) ||
        !parse_number(argv[2], &count)) {
        fputs("usage: objfuzz-generate SEED COUNT DIR [scheduled|free|cross-checked], where SEED and COUNT "
              "are whole numbers\n",
              stderr);
        return EXIT_BAD_INPUT;
    }
    bool done = mkdir(argv[3], 0777) == 0 || errno == EEXIST || fail_on(argv[3]);
    Mutator *mutator =
        mutator_new((MutatorOptions){.focus = focus_named(getenv("OBJFUZZ_FOCUS")), .breeder = breeder});
    for (uint64_t number = 0; done && number < count; number++)
        done = write_program(mutator, &random, argv[3], number);
    mutator_free(mutator);
    return done ? 0 : EXIT_BAD_INPUT;
}
