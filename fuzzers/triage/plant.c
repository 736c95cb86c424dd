/* The program is `print(None)`, or `print()` on two threads, and each fault takes the place of the runtime's
 * output function. */
#include "fuzzers/triage/plant.h"

#include "objrt.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void (*true_write)(const char *text, size_t size);

static void write_after_free(const char *text, size_t size) {
    ObjRef list = obj_list_from_array(NULL, 0);
    obj_decref(list);
    obj_length(list);
}

static void write_and_leak(const char *text, size_t size) {
    obj_memory_alloc(1);
    true_write(text, size);
}

static void write_wrongly(const char *text, size_t size) {
    true_write(text, size - 1);
}

static void write_for_ever(const char *text, size_t size) {
    for (volatile bool goes_on = true; goes_on;) {
    }
}

/* For at most two seconds. Relaxed loads order nothing in ThreadSanitizer's eyes. */
static void await_count(const unsigned *counter, unsigned wanted) {
    for (int tries = 0; tries < 2000 && __atomic_load_n(counter, __ATOMIC_RELAXED) < wanted; tries++)
        usleep(1000);
}

/* Each thread stays until both have written, or a lock that the first took later could order the writes. */
static void write_unguarded(const char *text, size_t size) {
    static char last[8];
    static unsigned arrived, written;
    await_count(&written, __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED));
    strncpy(last, text, size < sizeof last ? size : sizeof last);
    __atomic_fetch_add(&written, 1, __ATOMIC_RELAXED);
    await_count(&written, 2);
    true_write(last, 0);
}

static void write_after_waiting(const char *text, size_t size) {
#ifdef OBJ_FREE_THREADED
    obj_host.wait(&(uint32_t){0}, 0);
#endif
}

static Node *print_builtin(Program *program) {
    Node *builtin = node_new(program, OP_BUILTIN);
    builtin->symbol = program_symbol(program, "print", sizeof "print" - 1);
    return builtin;
}

static Node *printing(Program *program, bool on_two_threads) {
    if (on_two_threads) {
        Node *round = node_new(program, OP_AT_ONCE);
        Node **link = &round->child;
        for (int thread = 0; op_table[OP_AT_ONCE].operands[thread]; thread++, link = &(*link)->next)
            *link = thread < 2 ? print_builtin(program) : node_new(program, OP_ABSENT);
        return round;
    }
    Node *statement = node_new(program, OP_EXPRESSION), *call = statement->child = node_new(program, OP_CALL);
    call->child = print_builtin(program);
    call->child->next = node_new(program, OP_NONE);
    return statement;
}

static FindingKind planted_kind(void) {
    const char *name = getenv("OBJFUZZ_PLANT");
    for (FindingKind kind = FINDING_NONE + 1; name && kind < FINDING_KIND_COUNT; kind++)
        if (strcmp(name, finding_kind_names[kind]) == 0)
            return kind;
    return FINDING_NONE;
}

void plant_fault_if_asked(void) {
    FindingKind kind = planted_kind();
    if (!kind)
        return;
    start_runtime();
    true_write = obj_host.write;
    obj_host.write = kind == FINDING_CRASH       ? write_after_free
                     : kind == FINDING_LEAK      ? write_and_leak
                     : kind == FINDING_TIMEOUT   ? write_for_ever
                     : kind == FINDING_RACE      ? write_unguarded
                     : kind == FINDING_INVARIANT ? write_after_waiting
                                                 : write_wrongly;
}

void write_program_for_planted_fault(Program *program) {
    const char *mode = getenv("OBJFUZZ_THREADS");
    FindingKind kind = planted_kind();
    if (mode)
        program->schedule = program_symbol(program, mode, strlen(mode));
    program->body->child = printing(program, kind == FINDING_RACE || kind == FINDING_INVARIANT);
}
