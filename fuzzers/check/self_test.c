/* The program is `print(None)`, and each fault takes the place of the runtime's output function. */
#include "fuzzers/check/self_test.h"

#include "objrt.h"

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

bool planted_fault_is_seen(const Sides *sides, FindingKind kind) {
    Program *program = program_new();
    Node *statement = program->body->child = node_new(program, OP_EXPRESSION);
    Node *call = statement->child = node_new(program, OP_CALL);
    call->child = node_new(program, OP_BUILTIN);
    call->child->symbol = program_symbol(program, "print", sizeof "print" - 1);
    call->child->next = node_new(program, OP_NONE);

    static Verdict verdict;
    RunOptions options = default_run_options(true);
    crosscheck(program, sides, &options, &verdict);
    bool clean_without_it = verdict.kind == FINDING_NONE;
    true_write = obj_host.write;
    obj_host.write = kind == FINDING_CRASH  ? write_after_free
                     : kind == FINDING_LEAK ? write_and_leak
                                            : write_wrongly;
    crosscheck(program, sides, &options, &verdict);
    obj_host.write = true_write;
    program_free(program);
    return clean_without_it && verdict.kind == kind;
}
