/* objfuzz-against: makes programs for an interpreter that the harness runs, with what it should print.
 *
 * Each program goes to standard output as a case: a line with the sizes of its parts, and then the parts,
 * which harness/subjects/external/cases.py describes. The tool never waits for an answer, so that the harness
 * can give many cases to one process of the interpreter.
 */
#include "fuzzers/generate/mutate.h"
#include "fuzzers/generate/random.h"
#include "fuzzers/lift/lift.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/tree.h"
#include "fuzzers/reduce/reduce.h"
#include "fuzzers/tools/against/avoid.h"
#include "fuzzers/tools/against/expected.h"
#include "fuzzers/tools/against/syntax.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_BAD_INPUT = 2,
    MAX_SIZE = 4096,
    MOST_TRIES = 4,
    WHOLE_PERCENT = 10,
    SHORTEST = 15,
    LONGEST_SHORT = 40,
    PROGRAMS_FOR_SAMPLES = 400,
    WITNESSES_PER_FORM = 3,
    LONGEST_WITNESS = 200
};

static Program *program;
static Expected expected;

static void decode(const Buffer *encoded) {
    program_decode(program, (const uint8_t *)encoded->data, encoded->size);
}

static void print_parts(const Buffer *operations) {
    static Buffer encoded, script;
    program->names_any_module = false; /* Every script comes from here, and runs unconfined. */
    program_encode(program, &encoded);
    lift_program(program, LIFT_TRACED, &script, NULL);
    const Buffer *parts[] = {&encoded, &script, &expected.trace, &expected.ops, operations, &expected.cut};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        printf("%zu%c", parts[i]->size, i + 1 < COUNT_OF(parts) ? ' ' : '\n');
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i]->size)
            fwrite(parts[i]->data, 1, parts[i]->size, stdout);
    fflush(stdout); /* A fault of the runtime costs only the cases after it. */
}

static void print_case(bool only_stable) {
    expect(program, only_stable, &expected);
    print_parts(&expected.operations);
}

/* Without each top-level statement at whose position the mask has an `x`. */
static void load(const char *path, const char *mask) {
    if (!program_load(program, path))
        exit(EXIT_BAD_INPUT);
    for (Node **link = &program->body->child; *link && *mask; mask++)
        if (*mask == 'x')
            list_remove(link);
        else
            link = &(*link)->next;
}

static void reduce_program(bool (*is_wanted)(const uint8_t *data, size_t size, void *context),
                           void *context) {
    static Buffer encoded;
    program_encode(program, &encoded);
    program_reduce(&encoded, is_wanted, context);
    decode(&encoded);
}

/* ---- Generating ---- */

/* Mutates the parent, if there is one that can be read and fits. */
static void make_program(Mutator *mutator, Random *random, const char *parent) {
    static Buffer stored;
    uint8_t data[MAX_SIZE];
    size_t size;
    if (parent && !program_read(&stored, parent) && stored.size <= sizeof data) {
        size = stored.size;
        memcpy(data, stored.data, size);
        size = mutator_mutate(mutator, data, size, sizeof data, random_bits(random));
    } else {
        size = mutator_generate(mutator, data, sizeof data, random_bits(random));
    }
    program_decode(program, data, size);
    make_portable(program);
}

/* An interpreter takes most of its time to compile a program, and each difference spoils some of what
 * follows. So most programs are cut short. */
static void shorten(Random *random) {
    if (random_percent(random, WHOLE_PERCENT))
        return;
    Node **link = &program->body->child;
    for (unsigned left = random_between(random, SHORTEST, LONGEST_SHORT); left && *link; left--)
        link = &(*link)->next;
    *link = NULL;
}

/* No exception ends the program, and it ends by looking at each register that it has assigned. */
static void guard_and_inspect(void) {
    bool assigned[REGISTER_COUNT] = {0};
    Node **link = &program->body->child;
    for (; *link; link = &(*link)->next) {
        int variable = variable_bound_by(*link);
        if (variable != NO_VARIABLE && variable < REGISTER_COUNT)
            assigned[variable] = true;
        if ((*link)->op != OP_GUARD)
            list_insert(link, node_over(program, OP_GUARD, list_remove(link)));
    }
    for (int variable = 0; variable < REGISTER_COUNT; variable++)
        if (assigned[variable])
            list_insert(link, node_over(program, OP_GUARD,
                                        node_over(program, OP_EXPRESSION, node_variable(program, variable))));
}

static unsigned count_classes(void) {
    unsigned count = 0;
    for (Node *statement = program->body->child; statement; statement = statement->next)
        count += unguarded(statement)->op == OP_CLASS;
    return count;
}

static unsigned form_named(const char *number) {
    return (unsigned)strtoul(number, NULL, 10) % FORM_COUNT;
}

/* SEED FOCUS WORDS FORMS FRESH [PARENT...] */
static void generate(char **words) {
    static Forms avoided;
    Random random = {.state = strtoull(words[0], NULL, 10)};
    Mutator *mutator = mutator_new((MutatorOptions){.focus = focus_named(words[1])});
    for (char *number = strtok(words[3], " "); number; number = strtok(NULL, " "))
        avoided.has[form_named(number)] = true;
    char **parents = words + 5;
    for (uint64_t made = 0, fresh = strtoull(words[4], NULL, 10); made < fresh || *parents; made++) {
        const char *parent = made < fresh ? NULL : *parents++;
        /* Much of a program is idle once one of its classes has gone, and another costs little. */
        for (unsigned tries = 0, lost = 1; tries < MOST_TRIES && lost; tries++) {
            make_program(mutator, &random, parent);
            shorten(&random);
            lost = count_classes();
            program_avoid(program, words[2]);
            forms_avoid(program, &avoided);
            lost -= count_classes();
        }
        guard_and_inspect();
        print_case(false);
    }
    mutator_free(mutator);
}

/* ---- Samples of syntax ---- */

static Forms forms;

static bool has_form(const uint8_t *data, size_t size, void *form) {
    program_decode(program, data, size);
    forms_of(program, &forms);
    return forms.has[*(const unsigned *)form];
}

/* The reducer leaves literals wherever it can, though a name is what any parser takes. */
static void name_operands(unsigned form) {
    static Sites sites;
    sites_collect(&sites, program->body);
    for (size_t i = 0; i < sites.count; i++) {
        Node *literal = *sites.items[i].link;
        if (!is_literal(literal) || op_fits(sites.items[i].parent->op, 'p') ||
            !op_fits(OP_GLOBAL, sites.items[i].letter))
            continue;
        Node kept = *literal;
        *literal = *node_variable(program, 0);
        literal->next = kept.next;
        forms_of(program, &forms);
        if (!forms.has[form])
            *literal = kept;
    }
}

/* It is not run, and the numbers of its forms take the place of its operations. */
static void print_sample(void) {
    static Buffer numbers;
    numbers.size = 0;
    forms_of(program, &forms);
    for (unsigned form = 0; form < FORM_COUNT; form++)
        if (forms.has[form])
            buffer_printf(&numbers, "%u ", form);
    print_parts(&numbers);
}

/* For each form that the generator uses, the smallest program that has it. */
static void samples(char **unused) {
    static Forms sampled, here;
    static Buffer whole;
    Random random = {0};
    Mutator *mutator = mutator_new((MutatorOptions){0});
    for (unsigned made = 0; made < PROGRAMS_FOR_SAMPLES; made++) {
        make_program(mutator, &random, NULL);
        program_encode(program, &whole);
        forms_of(program, &here);
        for (unsigned form = 0; form < FORM_COUNT; form++) {
            if (here.has[form] && !sampled.has[form]) {
                sampled.has[form] = true;
                decode(&whole);
                reduce_program(has_form, &form);
                name_operands(form);
                print_sample();
            }
        }
    }
    mutator_free(mutator);
}

/* FORM... For each of them, a few short statements just as the generator makes them. A sample may be refused
 * for something that only the reducer would write, and these clear its other forms. */
static void witnesses(char **words) {
    static uint8_t counts[FORM_COUNT];
    static Buffer encoded;
    Random random = {1};
    Mutator *mutator = mutator_new((MutatorOptions){0});
    for (unsigned made = 0; made < PROGRAMS_FOR_SAMPLES; made++) {
        make_program(mutator, &random, NULL);
        for (Node *rest = program->body->child; rest;) {
            program->body->child = list_remove(&rest);
            program_encode(program, &encoded);
            forms_of(program, &forms);
            bool is_needed = false;
            for (char **word = words; *word && encoded.size <= LONGEST_WITNESS; word++) {
                unsigned form = form_named(*word);
                bool counts_here = forms.has[form] && counts[form] < WITNESSES_PER_FORM;
                counts[form] += counts_here;
                is_needed |= counts_here;
            }
            if (is_needed)
                print_sample();
        }
    }
    mutator_free(mutator);
}

/* ---- Slicing ---- */

typedef struct Slices {
    Buffer wanted;   /* the behaviour of the last statement */
    Buffer programs; /* of Buffer, ever smaller */
} Slices;

static void put_without_site(Buffer *out, const char *line) {
    line += strcspn(line, " ");
    buffer_bytes(out, line, strcspn(line, "\n"));
}

/* Its operation and its events. */
static void describe_last_statement(Buffer *out) {
    expect(program, false, &expected);
    out->size = 0;
    put_without_site(out, buffer_string(&expected.operations) + expected.last_operation);
    for (const char *line = buffer_string(&expected.trace) + expected.last_start; *line;
         line = strchr(line, '\n') + 1)
        put_without_site(out, line);
}

static bool ends_alike(const uint8_t *data, size_t size, void *context) {
    static Buffer behaviour;
    Slices *slices = context;
    program_decode(program, data, size);
    describe_last_statement(&behaviour);
    if (strcmp(buffer_string(&behaviour), buffer_string(&slices->wanted)) != 0)
        return false;
    Buffer slice = {0};
    buffer_bytes(&slice, data, size);
    buffer_bytes(&slices->programs, &slice, sizeof slice);
    return true;
}

/* FILE MASK. Reduces as far as the last statement behaves the same here, which needs no other interpreter.
 * That may lose what another goes wrong on, so some steps on the way follow the result, the smallest first.
 */
static void slice(char **words) {
    static Slices slices;
    load(words[0], words[1]);
    describe_last_statement(&slices.wanted);
    reduce_program(ends_alike, &slices);
    const Buffer *steps = (const Buffer *)(void *)slices.programs.data;
    size_t count = slices.programs.size / sizeof *steps;
    for (size_t back = 1; back <= count; back += (back + 1) / 2) {
        decode(&steps[count - back]);
        print_case(false);
    }
}

/* ---- Reducing ---- */

typedef struct Script {
    const char *answers; /* `y` or `n` for each candidate so far */
    uint64_t wanted;     /* further candidates */
} Script;

static bool answer(const uint8_t *data, size_t size, void *context) {
    Script *script = context;
    if (*script->answers)
        return *script->answers++ == 'y';
    if (!script->wanted--)
        exit(EXIT_SUCCESS);
    program_decode(program, data, size);
    print_case(false);
    return false;
}

/* FILE ANSWERS COUNT. The reducer takes the same way for the same answers. This gives its next candidates, as
 * if none of them were kept. */
static void candidates(char **words) {
    load(words[0], "");
    reduce_program(answer, &(Script){.answers = words[1], .wanted = strtoull(words[2], NULL, 10)});
}

/* ---- Commands ---- */

/* FILE MASK [FILE MASK...] */
static void lift(char **words) {
    for (; words[0] && words[1]; words += 2) {
        load(words[0], words[1]);
        print_case(false);
    }
}

/* FILE. As far as it rests on no address. */
static void stable(char **words) {
    load(words[0], "");
    print_case(true);
}

static void families(char **unused) {
    for (unsigned family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
        puts(family_names[family]);
}

static const struct {
    const char *name;
    int least_words;
    void (*run)(char **words);
} commands[] = {{"generate", 5, generate}, {"samples", 0, samples},       {"witnesses", 1, witnesses},
                {"slice", 2, slice},       {"candidates", 3, candidates}, {"lift", 2, lift},
                {"stable", 1, stable},     {"families", 0, families}};

int main(int argc, char **argv) {
    program = program_new();
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (argc >= 2 + commands[i].least_words && strcmp(argv[1], commands[i].name) == 0) {
            commands[i].run(argv + 2);
            return EXIT_SUCCESS;
        }
    }
    fputs("usage: objfuzz-against generate SEED FOCUS WORDS FORMS FRESH [PARENT...] | lift FILE MASK...\n"
          "                       | samples | witnesses FORM... | families\n"
          "                       | slice FILE MASK | candidates FILE ANSWERS COUNT | stable FILE\n",
          stderr);
    return EXIT_BAD_INPUT;
}
