/* A builder adds statements to a program at a cursor, and keeps the model true of everything before the
 * cursor. Building an expression may emit the statements that it needs, so emit its own statement afterwards.
 */
#ifndef OBJFUZZ_BUILDER_H
#define OBJFUZZ_BUILDER_H

#include "fuzzers/generate/model.h"
#include "fuzzers/generate/random.h"

enum {
    MAX_SHARED_HOLES = 12, /* more than the sorts that the tables share */
    SWARM_SIZE = 6
};

/* Something that is rare in most programs, and common in those that have the habit. A bug that needs it
 * twice, or needs two such things, would otherwise wait for the product of small odds. */
typedef enum Habit {
    HABIT_FAILING,     /* hooks raise, or return a wrong type */
    HABIT_REFUSING,    /* hooks decline */
    HABIT_PURGING,     /* hooks make every owner let go */
    HABIT_REENTERING,  /* hooks run the interrupted action again */
    HABIT_COLLECTING,  /* hooks run the collector */
    HABIT_BUSY,        /* hooks have many effects */
    HABIT_FINALIZING,  /* classes have finalizers, which show when each instance dies */
    HABIT_MISUSING,    /* arguments are of the wrong type or number */
    HABIT_SUBCLASSING, /* instances of subclasses stand in for built-in values */
    HABIT_METACLASSES, /* classes have a metaclass with hooks */
    HABIT_ODDITIES,    /* the tables' weights are ignored */
    HABIT_LENGTH,      /* displays and iterations are long, and hooks act late */
    HABIT_INSPECTING,  /* exceptions are caught and looked into */
    HABIT_SWEEPING,    /* a scenario runs for many rounds */
    HABIT_COUNT
} Habit;

/* The action being expanded. */
typedef struct Action {
    int subject; /* or NO_VARIABLE */
    Variables operands;
    unsigned depth;       /* of holes within holes */
    const Node *specimen; /* or NULL: what `$specimen` stands for */
    unsigned shared_count;
    struct {
        Sort sort;
        const Node *value;
    } shared[MAX_SHARED_HOLES];
} Action;

/* The op that a hook is expected to interrupt. */
typedef struct Caller {
    int subject; /* or NO_VARIABLE */
    Variables operands;
    const Node *statement; /* or NULL */
    Hooks hooks;           /* that it may enter, as far as is known */
    const Rule *rule;      /* or NULL: what made it */
} Caller;

/* Where the code being built will run. */
typedef struct Context {
    Caller caller;
    bool in_function;
    const HookInfo *hook; /* or NULL: what the function is */
    unsigned nesting;     /* of actions within actions */
    int carrier;          /* or NO_CLASS: the class whose instances go wherever they fit */
    Hook awaited;         /* on the carrier, if there is one */
    bool spares_keys;     /* the carrier is no key of a dict, so the hook is first entered for a value */
    int shunned;          /* or NO_CLASS: the class whose instances go nowhere, lest a hook recurse */
} Context;

typedef struct Builder {
    const Grammar *grammar;
    Program *program;
    Random random;
    Model model;
    Node **cursor;
    unsigned length; /* of the program, in top-level statements */
    Topic swarm[SWARM_SIZE];
    uint32_t habits;     /* a bit for each */
    Kind favourite_base; /* a built-in to subclass, since there are too many for one program */
    Action action;
    Context context;
    int constructing;         /* the class that `$this` stands for */
    unsigned carriers_placed; /* in this scenario */
    unsigned carriers_bound;  /* those of them that went into variables */
    Sites sites;              /* scratch */
} Builder;

/* builder.c */

/* Draws the topics to keep to, and puts the cursor at the start. */
void builder_start(Builder *builder, const Grammar *grammar, Program *program, uint64_t seed);
/* Puts the cursor before that top-level statement. */
void builder_seek(Builder *builder, unsigned position);
void builder_advance(Builder *builder);
/* Adds a list of statements, guarding those that can fail. */
void builder_emit(Builder *builder, Node *statements);
/* The same, but in some programs what the statements raise is looked into. */
void builder_emit_action(Builder *builder, Node *statements);
/* A register that suits the value. */
int builder_home(Builder *builder, const Node *expression);
/* A variable among those given that is unbound, or else no operand of the action. */
int builder_spare(Builder *builder, Variables among);
const TopicInfo *builder_topic(Builder *builder);
/* One of the wanted sites under the root; its link is NULL if there is none. */
Site builder_pick_site(Builder *builder, Node *root, bool (*is_wanted)(Site));

static inline bool builder_chance(Builder *builder, unsigned percent) {
    return random_percent(&builder->random, percent);
}

static inline bool builder_has_habit(const Builder *builder, Habit habit) {
    return builder->habits & BIT(habit);
}

/* One chance in programs without the habit, and another in those with it. */
static inline bool builder_tends(Builder *builder, Habit habit, unsigned usual, unsigned habitual) {
    return builder_chance(builder, builder_has_habit(builder, habit) ? habitual : usual);
}

/* A rule's copies stand together, so it has only one that differs from its predecessor. */
static inline const Rule *builder_draw(Builder *builder, const WeightedList *list) {
    unsigned index = random_below(&builder->random, list->count);
    while (builder_has_habit(builder, HABIT_ODDITIES) && index &&
           list->rules[index] == list->rules[index - 1])
        index = random_below(&builder->random, list->count);
    return list->rules[index];
}

/* expand.c: each gives a list of nodes. */

Node *expand_pattern(Builder *builder, const Pattern *pattern);
/* The pattern and those after it, with each expression made a statement. */
Node *expand_statements(Builder *builder, const Pattern *first);
Node *expand_sort(Builder *builder, Sort sort);
/* A variable that holds a value of the sort; it emits an assignment if need be. */
int expand_variable(Builder *builder, Sort sort);
/* What `%sort` stands for in the current action, or NULL if it has not come up. */
const Node *expand_find_shared(const Builder *builder, Sort sort);
/* A new instance of the class. */
Node *expand_instance(Builder *builder, int class);

/* computed.c */

Node *compute_sort(Builder *builder, Sort sort);
/* A new value like the variable's. */
Node *compute_alike(Builder *builder, int variable);

/* action.c */

/* The rule's statements, with the subject given or NO_VARIABLE. What they work on goes in `caller`. */
Node *action_expand(Builder *builder, const Rule *rule, int subject, Caller *caller);
Node *action_from(Builder *builder, const TopicInfo *topic);
/* Statements with the variable as their subject. NULL if it has no such actions; every value has uses and
 * disturbances. */
Node *action_on(Builder *builder, int variable, Purpose purpose);
/* A statement that enters one of the hooks, on the specimen or, if NULL, an instance of the class in the
 * variable. */
Node *action_provoking(Builder *builder, int class, Hooks hooks, const Node *specimen);

/* effect.c */

/* Guarded statements that disturb what the context's caller works on. */
Node *effects_on_caller(Builder *builder);

/* respell.c */

/* The special method that does what the op does, or WORD_EMPTY. */
Word respell_method(Op op);
/* Rewrites the statement's op as another way to the same code, such as `type(a).__eq__(a, b)` for `a == b`.
 */
void respell_statement(Builder *builder, Node *statement);
/* If the statement shows a call, adds, drops or replaces arguments. */
void respell_arguments(Builder *builder, Node *statement);

/* function.c */

/* Enters a function with those parameters, as a method of the class if there is one. Returns what to restore.
 */
Context function_enter(Builder *builder, const Node *parameters, int class, Caller caller);
void function_leave(Builder *builder, Context outer);
/* A TURN over the statements, which runs them on a few early arrivals. */
Node *function_turn(Builder *builder, Node *statements);
/* TURNs that have effects on the caller, and then sometimes refuse or fail. */
Node *function_interference(Builder *builder);
/* Emits a function that interferes with the current action, and returns its variable. */
int function_define(Builder *builder);
/* Adds the hook to the class's body. With a caller, it interferes. */
void hook_define(Builder *builder, int class, Hook hook, Caller *caller);
/* Whether the hook can be given to a class that exists. A property such as `__class__` cannot. */
bool hook_can_be_armed(const Builder *builder, Hook hook);
/* Gives the class a hook that interferes with the caller, which is to follow the cursor. The registers in
 * which the hook leaves things join the caller's operands. */
void hook_install(Builder *builder, int class, Hook hook, Caller *caller);
/* Takes it away again, lest a class gather hooks that hide each other. */
void hook_disarm(Builder *builder, int class, Hook hook);

/* class.c */

/* One of the kinds that can be subclassed, most often `object`. */
Kind class_choose_base(Builder *builder, Kinds among);
/* Emits a class with some hooks of the swarm's topics, and returns its variable. */
int class_define(Builder *builder, Kind base);

/* scenario.c */

/* Emits an action whose operands carry a hook that interferes with it, then uses the victims. */
void scenario_emit(Builder *builder);
/* Emits scenarios and plain actions until the program has that many top-level statements. */
void scenario_fill(Builder *builder, unsigned length);

#endif
