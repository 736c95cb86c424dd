/* The tables under grammar/, parsed and indexed for drawing at random. They never change once loaded. */
#ifndef OBJFUZZ_GRAMMAR_H
#define OBJFUZZ_GRAMMAR_H

#include "fuzzers/generate/pattern.h"
#include "fuzzers/generate/random.h"

/* For the tables: the stem of each binary operator's methods, and its symbol in a pattern. */
#define FOR_EACH_OPERATOR(X)                                                                                 \
    X(add, "+")                                                                                              \
    X(sub, "-")                                                                                              \
    X(mul, "*")                                                                                              \
    X(matmul, "@")                                                                                           \
    X(truediv, "/")                                                                                          \
    X(floordiv, "//")                                                                                        \
    X(mod, "%") X(pow, "**") X(lshift, "<<") X(rshift, ">>") X(and, "&") X(xor, "^") X(or, "||")

typedef enum Kind {
#define KIND(NAME, name, homes, base) KIND_##NAME,
#include "fuzzers/generate/grammar/kinds.def"
#undef KIND
    KIND_COUNT,
    FIRST_TYPE_KIND = KIND_INT
} Kind;

typedef enum Hook {
#define HOOK(label, name, family, decorator, parameters, bases, inherited, endings) HOOK_##label,
#include "fuzzers/generate/grammar/hooks.def"
#undef HOOK
    HOOK_COUNT
} Hook;

typedef enum Topic {
#define TOPIC(name, weight) TOPIC_##name,
#define USES(enters, alternatives)
#define DISTURBS(enters, alternatives)
#define RELEASES(enters, alternatives)
#define PREPARES(alternatives)
#define OBSERVES(alternatives)
#include "fuzzers/generate/grammar/actions.def"
#undef TOPIC
#undef USES
#undef DISTURBS
#undef RELEASES
#undef PREPARES
#undef OBSERVES
    TOPIC_COUNT
} Topic;

/* What an action does to its subject. A release is also a disturbance, and a disturbance a use. */
typedef enum Purpose {
    PURPOSE_USE,
    PURPOSE_DISTURB,
    PURPOSE_RELEASE,
    PURPOSE_PREPARE,
    PURPOSE_COUNT
} Purpose;

/* Sets, with a bit for each member. */
typedef uint64_t Kinds;
typedef unsigned __int128 Hooks __attribute__((aligned(8)));
#define BIT(member) ((uint64_t)1 << (member))
#define HOOK_BIT(hook) ((Hooks)1 << (hook))
#define TYPE_KINDS (BIT(KIND_COUNT) - BIT(FIRST_TYPE_KIND))
#define CHANGEABLE_CONTAINERS                                                                                \
    (BIT(KIND_LIST) | BIT(KIND_DICT) | BIT(KIND_SET) | BIT(KIND_CELL) | BIT(KIND_ITERATOR))
/* The hooks from there on are so many and so alike that they come only where an action asks for them. */
#define COMMON_HOOKS (HOOK_BIT(HOOK___sub__) - 1)
_Static_assert(FAMILY_COUNT + KIND_COUNT < 64 && HOOK_COUNT < 8 * sizeof(Hooks), "each set fits its type");

static inline unsigned count_hooks(Hooks hooks) {
    return (unsigned)(__builtin_popcountll((uint64_t)hooks) + __builtin_popcountll((uint64_t)(hooks >> 64)));
}

static inline Hook first_hook(Hooks hooks) {
    return (Hook)((uint64_t)hooks ? __builtin_ctzll((uint64_t)hooks)
                                  : 64 + __builtin_ctzll((uint64_t)(hooks >> 64)));
}

static inline Hook random_hook(Random *random, Hooks hooks) {
    for (unsigned skip = random_below(random, count_hooks(hooks)); skip; skip--)
        hooks &= hooks - 1;
    return first_hook(hooks);
}

/* A hook that an action may enter, and the base that its class needs; KIND_ANY if none. */
typedef struct Entry {
    Hook hook;
    Kind base;
    Hooks needs; /* others, without which the action does not get that far */
} Entry;

typedef struct Rule {
    Alternative pattern;
    const Entry *entries;
    unsigned entry_count;
    Hooks hooks; /* of the entries */
    Kinds kinds; /* of its operands, if it is an action */
    bool may_run_in_hook;
} Rule;

/* Holds each rule as many times as its weight. */
typedef struct WeightedList {
    const Rule **rules;
    unsigned count;
} WeightedList;

typedef struct SortInfo {
    Kinds kinds;
    Hooks hooks;
    unsigned reuse;
    WeightedList alternatives; /* empty if the sort is computed */
} SortInfo;

typedef struct KindInfo {
    Sort sort;
    uint16_t homes;
    const Pattern *base; /* NULL unless it can be subclassed */
    WeightedList constructors;
    WeightedList actions[PURPOSE_COUNT]; /* those whose subject may be of this kind */
} KindInfo;

typedef struct HookInfo {
    const Symbol *name;
    const Symbol *decorator; /* or NULL */
    const Pattern *parameters;
    Kinds bases, inherited;
    WeightedList endings, refusals, provocations;
} HookInfo;

typedef struct TopicInfo {
    unsigned weight;        /* 0 if nothing in it is in focus */
    WeightedList actions;   /* those in focus */
    WeightedList reentrant; /* those of them that enter hooks */
    Hooks hooks;            /* all that they enter */
} TopicInfo;

typedef struct Grammar {
    Program *store;
    SortInfo sorts[SORT_COUNT];
    KindInfo kinds[KIND_COUNT];
    HookInfo hooks[HOOK_COUNT];
    TopicInfo topics[TOPIC_COUNT];
    Kinds focus;                   /* the types to favour, or 0 */
    Kinds served[PURPOSE_COUNT];   /* the kinds that have such actions */
    Kinds yields[WORD_COUNT];      /* by the name of a built-in, method or attribute */
    Sort fields[WORD_COUNT];       /* by the name of an exception */
    Hooks hooks_named[WORD_COUNT]; /* by the name of a method */
} Grammar;

/* The focus is that of MutatorOptions. */
Grammar *grammar_new(uint64_t focus);
void grammar_free(Grammar *grammar);

#endif
