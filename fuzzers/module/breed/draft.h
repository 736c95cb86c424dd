/* A program that is being put together from values, spies and examples. */
#ifndef OBJFUZZ_DRAFT_H
#define OBJFUZZ_DRAFT_H

#include "fuzzers/module/breed/statements.h"

enum {
    MEDIUM = 40,  /* elements, which is more than a type keeps in itself or in spare room */
    LARGE = 20000 /* so that they have pages of their own. A repro may raise this number. */
};

/* What a value is, as far as its expression tells. */
typedef enum Genre {
    GENRE_INT,
    GENRE_FLOAT,
    GENRE_TEXT,
    GENRE_BYTES,
    GENRE_FLAG,
    GENRE_SEQUENCE,
    GENRE_MAPPING,
    GENRE_TYPE,
    GENRE_OTHER,
    /* These have no rows in values.def. */
    GENRE_FUNCTION,
    GENRE_INSTANCE,
    GENRE_VARIABLE,
    GENRE_CONSTANT,
    GENRE_RESULT,
    GENRE_SPY,
    GENRE_ANY
} Genre;

typedef struct Draft {
    Program *program;
    Random *random;
    Node **at; /* where the next statement goes */
    unsigned names, depth;
    const Entry *entry; /* that is being attacked. The results of its neighbours make likely arguments, */
    const Type *near;   /* and so do instances of its type. */
    const Node *it;     /* what `it_` stands for in a row */
} Draft;

/* ---- draft.c ---- */

void draft_clear(Draft *draft);
/* Takes over the source of chance and the entry at hand. */
void draft_follow(Draft *draft, const Draft *leader);
/* Starts from a copy, with new statements going to its end. */
void draft_copy(Draft *draft, const Program *original);
bool draft_take(Draft *draft, const Shelf *shelf);
bool draft_take_at(Draft *draft, const Shelf *shelf, uint32_t position);

const Symbol *draft_symbol(Draft *draft, const char *text);
Node *draft_path(Draft *draft, const char *path);
Node *draft_global(Draft *draft, const Symbol *name);
/* A global that is new to the program, and starts with the letter. */
const Symbol *draft_name(Draft *draft, char letter);
Node *draft_emit(Draft *draft, Node *statement);
/* Emits an assignment to a new global, and returns that. */
const Symbol *draft_bind(Draft *draft, Node *value);
/* Moves the expression to a global, unless it is one, and returns that. */
const Symbol *draft_hoist(Draft *draft, Node **link);
/* Returns a copy of the statement that drops its result. */
Node *draft_again(Draft *draft, const Node *statement);

/* The link to the top-level statement of that position, or to the end. */
Node **draft_link(Draft *draft, unsigned position);
Node **draft_last(Draft *draft);
/* The first statement that binds the global, or NULL. */
Node *draft_binding(const Draft *draft, const Symbol *name);
/* Drops the statements that the last one does not depend on. */
void draft_prune(Draft *draft);
/* Drops one statement at random, if it calls a method and is not the last. */
void draft_drop_earlier_call(Draft *draft);

/* Emits what makes an instance, and returns its global. NULL if no way is known. */
const Symbol *draft_instance(Draft *draft, const Type *type);
/* Returns a statement that applies the entry to the receiver, after emitting what its arguments need. The
 * arguments are guessed, or those of an example that worked. */
Node *draft_guess(Draft *draft, const Entry *entry, const Symbol *receiver);
Node *draft_recall(Draft *draft, const Entry *entry, const Symbol *receiver);
Node *draft_recall_from(Draft *draft, const Shelf *shelf, const Entry *entry, const Symbol *receiver);
unsigned draft_argument_count(Draft *draft, const Entry *entry);
/* To the last statement, if it may take another. */
void draft_add_argument(Draft *draft, const Entry *entry);
/* Emits one of the entry's examples, and returns the global that holds its result, or NULL. */
const Symbol *draft_result(Draft *draft, const Entry *entry);
/* Emits a call that is likely to store something in the receiver, and returns it, or NULL. */
Node *draft_filling(Draft *draft, const Type *type, const Symbol *receiver);
/* Has the last statement's receiver store one of that statement's arguments beforehand. */
void draft_share_argument(Draft *draft);

/* A place where any value may stand. */
typedef struct Place {
    Node **link;
    Node **statement; /* at the top level */
} Place;

/* One at random, in the statements from `first` on, and whose value `suits` if that is not NULL. The link is
 * NULL if there is none. */
Place draft_place(Draft *draft, Node **first, bool (*suits)(const Draft *, const Node *));
/* The same, in that statement alone. */
Place draft_place_in(Draft *draft, Node **statement, bool (*suits)(const Draft *, const Node *));
/* The one of that number among them, or none. */
Place draft_place_at(Draft *draft, unsigned number, bool (*suits)(const Draft *, const Node *));
/* Puts another value there. */
void place_set(Place place, Node *value);

/* ---- values.c ---- */

/* Alternatives in the notation of generate/pattern.h. A name that ends in `_` stands for a value of that
 * genre. */
typedef struct Row {
    const char *text;
    const struct Pattern **alternatives; /* each as often as its weight */
    unsigned count;
} Row;

void values_start(void);
/* One of the alternatives: an expression, or a list of statements. */
Node *draft_row(Draft *draft, Row *row);
Node *draft_value(Draft *draft, Genre genre);
Genre genre_of(const Draft *draft, const Node *value);
/* The name of the class of a literal or a display, or NULL. */
const char *class_of_display(const Node *value);
/* A built-in one that is not empty and can be cleared. */
bool is_container(const Draft *draft, const Node *value);
bool may_be_mutable(const Draft *draft, const Node *value);
bool can_repeat(const Draft *draft, const Node *value);
bool can_grow(const Draft *draft, const Node *value);
/* Repeats a value that `can_grow`, or replaces a number. */
void draft_enlarge(Draft *draft, Place place, int size);
/* Small ints and literals are never freed. This puts objects that can be in the place of some of them. */
void draft_freshen(Draft *draft);

/* ---- spies.c ---- */

/* Emits a function that takes any arguments, and returns its global. */
Node *draft_function(Draft *draft);
/* Emits a class with one hook, and returns an instance. */
Node *draft_small_spy(Draft *draft);
/* Puts an instance of a new class with no hooks in the place, and returns the class. */
Node *draft_bare_spy(Draft *draft, Place place);
/* The program's class that the value is an instance of, or NULL. */
Node *class_of_spy(const Draft *draft, const Node *value);
/* Emits a class with a finalizer, and returns an instance or a list of one. */
Node *draft_finalized(Draft *draft);
/* Puts an object with many hooks in the place, which acts as the value there did. Returns its class. */
Node *draft_probe(Draft *draft, Place place, const Symbol *spared);
/* Gives the class an attribute that was asked for. Returns false if it has one of that name. */
bool probe_add(Draft *draft, Node *class, const char *name);
/* Drops the hooks that the last run did not enter. */
void probe_trim(Draft *draft, Node *class);

#endif
