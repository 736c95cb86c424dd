/* Patterns: program trees with holes, written as Python with braces for blocks and `;` between statements.
 *
 *   a | 3* b       alternatives, and a weight
 *   $sort          a hole for a value of that sort, often a variable. After a dot, it gives the name.
 *   @sort          always a variable, assigned beforehand if need be. The first is the action's subject.
 *   &sort          the same, but never the subject
 *   $0             the subject again
 *   %sort          filled once, then the same throughout the action
 *   item...        from one to several of the item
 *   'a' + $sort    strings are joined while the pattern is expanded
 *   a * b  a || b  a space follows a binary operator, and `|` is doubled; all bind alike, from the left
 *   OP[payload]()  an op by its name in ops.def. `len(x)` is the op of that spelling; `(len)(x)` is a call.
 *                  An operator as a payload is its spelling: BINARY['+'](a, b), FIELD['!r'](a).
 *   .name  ^name   a name in a class body; a variable of an enclosing function
 *   turn, guard, show, using DECORATOR def, class NAME(BASES) metaclass META */
#ifndef OBJFUZZ_PATTERN_H
#define OBJFUZZ_PATTERN_H

#include "fuzzers/program/program.h"

typedef enum Sort {
#define SORT(name, accepts, reuse, alternatives) SORT_##name,
#define COMPUTED(name) SORT_##name,
#include "fuzzers/generate/grammar/sorts.def"
#undef SORT
#undef COMPUTED
    SORT_COUNT
} Sort;

typedef enum Hole {
    HOLE_NONE,
    HOLE_VALUE,
    HOLE_VARIABLE,
    HOLE_SHARED,
    HOLE_SUBJECT
} Hole;

/* Kept small, since expansion waits mostly for memory. */
typedef struct Pattern {
    Hole hole : 8;
    Sort sort : 16;
    Op op : 8; /* unless it is a hole */
    bool repeats;
    union {
        int64_t number;
        double real;
        const Symbol *symbol;
    };
    struct Pattern *payload; /* or NULL: gives the literal whose payload the node takes instead */
    struct Pattern *child, *next;
} Pattern;

typedef struct Alternative {
    const Pattern *first; /* an expression, or a list of statements and expressions */
    unsigned weight;
    bool has_subject;
    Sort subject;
} Alternative;

/* Reads one alternative, and moves the text past it and its bar. The patterns live in the store's memory. The
 * text is part of the source, so a mistake in it aborts. */
Alternative pattern_parse(Program *store, const char **text);

/* SORT_COUNT if there is none of that name. */
Sort sort_named(const char *name, size_t size);

#endif
