/* A program is a tree of ops, shaped like the Python that it stands for. A child is a temporary that its
 * parent consumes. Every tree whose children fit the op table is valid, so a subtree can be moved anywhere
 * that its role fits. All of a program's memory is freed together. */
#ifndef OBJFUZZ_PROGRAM_H
#define OBJFUZZ_PROGRAM_H

#include "fuzzers/program/ops.h"

#include <stddef.h>

/* The vocabulary: the strings that generated programs use. Their positions are part of the format. */
typedef enum Word {
#define WORD(name, text) WORD_##name,
#include "fuzzers/program/vocabulary.def"
#undef WORD
    WORD_COUNT
} Word;

/* A string that exists once in a program, so pointers compare. */
typedef struct Symbol {
    const char *text; /* followed by a NUL, and may hold some */
    uint32_t size;
    uint32_t id; /* its Word, or from WORD_COUNT up for the program's own */
} Symbol;

extern const Symbol vocabulary[WORD_COUNT];

typedef struct Node {
    Op op;
    uint32_t line; /* in the script that it was lowered from, else 0 */
    struct Node *child;
    struct Node *next; /* sibling */
    union {
        int64_t number;
        double real;
        const Symbol *symbol;
    };
    /* Set by program_resolve. */
    uint32_t site;  /* numbers the statements and lambdas from 1, a parent before its children */
    uint32_t cache; /* numbers the ATTRs and CALL_METHODs from 0 */
    union {
        uint32_t slot;       /* of a variable, a literal, a CONSTANT, a TURN, or a call's keywords */
        struct Scope *scope; /* of a DEF, LAMBDA or CLASS */
    };
    uint8_t storage;         /* of a variable: a Storage */
    uint8_t shape;           /* of a call, a display or a GROUP: a Shape */
    uint16_t variable_count; /* of a comprehension, whose slot is that of its first variable */
} Node;

enum {
    PROGRAM_MAX_THREADS = 4 /* as many as IN_TURN has operands */
};

typedef struct Program {
    Node *body;                  /* a BLOCK */
    bool from_script;            /* it has line numbers, and the limits of scripts */
    bool collect_always;         /* every allocation makes a collection due */
    bool names_any_module;       /* its built-ins may lie outside the subset, so it must run confined */
    uint32_t failing_allocation; /* counted from 1; 0 for none */
    const Symbol *schedule;      /* how its threads are meant to run; empty for one thread */

    struct Arena *arena;
    struct SymbolTable *symbols;
    uint32_t symbol_count; /* the vocabulary included */
} Program;

/* An empty program. Like the rest of the tooling, it aborts when out of memory. */
Program *program_new(void);
void program_free(Program *program);
/* Empties it, keeping some memory for the next one. */
void program_reset(Program *program);
/* Zeroed memory that lasts until the program is reset. */
void *program_alloc(Program *program, size_t size);

const Symbol *program_symbol(Program *program, const char *text, size_t size);

/* With no children and a zero payload. */
Node *node_new(Program *program, Op op);
/* A deep copy with no sibling. The original may belong to another program. */
Node *node_copy(Program *program, const Node *original);

static inline Node *node_child(const Node *node, unsigned index) {
    Node *child = node->child;
    while (index--)
        child = child->next;
    return child;
}

static inline size_t node_list_length(const Node *first) {
    size_t length = 0;
    for (; first; first = first->next)
        length++;
    return length;
}

#endif
