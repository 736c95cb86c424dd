/* objfuzz-against: generates, lifts and reduces programs for an interpreter that the harness runs.
 *
 * Each program goes to standard output as a case: a line with three sizes, and then the program, its traced
 * script and its census. The census has a line for each statement: its site, then the family of each op in
 * it.
 */
#include "fuzzers/generate/avoid.h"
#include "fuzzers/generate/mutate.h"
#include "fuzzers/generate/random.h"
#include "fuzzers/lift/lift.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/reduce/reduce.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_BAD_INPUT = 2,
    MAX_SIZE = 4096,
    MUTATIONS = 3
};

static Program *program;

static void list_families(const Node *node, Buffer *census) {
    if (op_table[node->op].family != FAMILY_NONE)
        buffer_printf(census, " %s", family_names[op_table[node->op].family]);
    for (const Node *child = node->child; child && node->op != OP_LAMBDA; child = child->next)
        if (child->op != OP_BLOCK && op_table[child->op].role != ROLE_STATEMENT)
            list_families(child, census);
}

static void take_census(const Node *node, Buffer *census) {
    if (op_table[node->op].role == ROLE_STATEMENT) {
        buffer_number(census, node->site);
        list_families(node, census);
        buffer_byte(census, '\n');
    }
    for (const Node *child = node->child; child; child = child->next)
        take_census(child, census);
}

static void print_case(void) {
    static Buffer encoded, script, census;
    program_encode(program, &encoded);
    program_decode(program, (const uint8_t *)encoded.data, encoded.size);
    lift_program(program, LIFT_TRACED, &script, NULL);
    census.size = 0;
    take_census(program->body, &census);
    printf("%zu %zu %zu\n", encoded.size, script.size, census.size);
    fwrite(encoded.data, 1, encoded.size, stdout);
    printf("%s%s", buffer_string(&script), buffer_string(&census));
}

/* The harness answers each candidate with one byte. It keeps the best itself, and may hang up at any time. */
static bool harness_wants(const uint8_t *data, size_t size, void *unused) {
    program_decode(program, data, size);
    print_case();
    int answer = fflush(stdout) == 0 ? getchar() : EOF;
    if (answer == EOF)
        exit(EXIT_SUCCESS);
    return answer == 'y';
}

static int reduce(const char *path) {
    static Buffer encoded;
    if (!program_load(program, path))
        return EXIT_BAD_INPUT;
    program_encode(program, &encoded);
    program_reduce(&encoded, harness_wants, NULL);
    return EXIT_SUCCESS;
}

static int lift(const char *path) {
    if (!program_load(program, path))
        return EXIT_BAD_INPUT;
    print_case();
    return EXIT_SUCCESS;
}

/* Mutates the parent, if there is one that can be read and fits. */
static void make_program(Mutator *mutator, Random *random, const char *parent) {
    static Buffer stored;
    uint8_t data[MAX_SIZE];
    size_t size;
    if (parent && !program_read(&stored, parent) && stored.size <= sizeof data) {
        size = stored.size;
        memcpy(data, stored.data, size);
        for (unsigned i = 0; i < MUTATIONS; i++)
            size = mutator_mutate(mutator, data, size, sizeof data, random_bits(random));
    } else {
        size = mutator_generate(mutator, data, sizeof data, random_bits(random));
    }
    program_decode(program, data, size);
}

static int generate(uint64_t seed, uint32_t focus, const char *avoided, uint64_t fresh, char **parents) {
    Random random = {.state = seed};
    Mutator *mutator = mutator_new((MutatorOptions){.focus = focus});
    for (uint64_t made = 0; made < fresh || *parents; made++) {
        make_program(mutator, &random, made < fresh ? NULL : *parents++);
        program_avoid(program, avoided);
        print_case();
    }
    mutator_free(mutator);
    return EXIT_SUCCESS;
}

static uint32_t families_in(const char *names) {
    uint32_t families = 0;
    for (unsigned family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
        families |= (uint32_t)(strstr(names, family_names[family]) != NULL) << family;
    return families;
}

int main(int argc, char **argv) {
    program = program_new();
    if (argc == 3 && strcmp(argv[1], "lift") == 0)
        return lift(argv[2]);
    if (argc == 3 && strcmp(argv[1], "reduce") == 0)
        return reduce(argv[2]);
    if (argc >= 6 && strcmp(argv[1], "generate") == 0)
        return generate(strtoull(argv[2], NULL, 10), families_in(argv[3]), argv[4],
                        strtoull(argv[5], NULL, 10), argv + 6);
    fputs("usage: objfuzz-against lift FILE | reduce FILE | generate SEED FOCUS AVOIDED FRESH [PARENT...]\n",
          stderr);
    return EXIT_BAD_INPUT;
}
