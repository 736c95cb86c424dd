/* A guess at what each variable holds, made by reading top-level statements in order. It ignores what hooks
 * do and whether a statement fails: a wrong guess only costs an op. */
#ifndef OBJFUZZ_MODEL_H
#define OBJFUZZ_MODEL_H

#include "fuzzers/generate/grammar.h"
#include "fuzzers/program/tree.h"

/* A bit for each variable. */
typedef uint64_t Variables;
#define REGISTERS (BIT(REGISTER_COUNT) - 1)
/* Values of unknown kind stay out of the registers that hooks expect to keep theirs. */
#define SCRATCH_REGISTERS (BIT(REGISTER_COUNT - 1) | BIT(REGISTER_COUNT - 2))
#define CLASSES (BIT(FIRST_FUNCTION) - BIT(FIRST_CLASS))
#define FUNCTIONS (BIT(GLOBAL_COUNT) - BIT(FIRST_FUNCTION))

/* A class is known by the variable that it was defined as, which is never 0. */
enum {
    NO_CLASS = 0
};

typedef struct Value {
    Kinds kinds;
    Variables related;   /* what it was made from or given, and so may hold */
    const Node *source;  /* or NULL: the expression that made it */
    const Node *display; /* or NULL: its first contents */
    const Node *added;   /* or NULL: the key or item last put in */
    uint16_t builtin;    /* the Word of the type that made it or is its base, if known */
    uint16_t length;
    uint8_t class;      /* of which it is an instance */
    uint8_t defines;    /* the class that it is */
    uint8_t attributes; /* a bit for each of `attribute_words` that is set on it */
} Value;

typedef struct Class {
    Node *statement; /* or NULL */
    Kind base;
    uint16_t builtin;  /* the Word of that base */
    Hooks hooks;       /* inherited ones too */
    Hooks own_hooks;   /* in its body */
    Variables lineage; /* itself and its ancestors */
    uint8_t metaclass;
    uint8_t attributes;
    bool has_slots;
} Class;

typedef struct Model {
    const Grammar *grammar;
    Variables bound;
    Value values[VARIABLE_COUNT];
    /* Indexes of the values, whether they are still bound or not. */
    Variables of_kind[KIND_COUNT], of_class[FIRST_FUNCTION];
    Variables definers;            /* those that hold the class that was defined as them */
    Class classes[FIRST_FUNCTION]; /* by variable; the rows of registers stay empty */
} Model;

extern const Word attribute_words[3];

void model_reset(Model *model, const Grammar *grammar);
void model_observe(Model *model, Node *statement);
/* Takes it that a hook will assign the expression to the variable. */
void model_observe_hook_store(Model *model, const Node *expression, int variable);
void model_bind(Model *model, int variable, Value value);
/* Notes a method in the class's body. */
void model_add_method(Model *model, int class, const Symbol *name);

static inline Kinds model_instance_kinds(const Class *class) {
    const Kinds hashed_by_value =
        BIT(KIND_INT) | BIT(KIND_FLOAT) | BIT(KIND_STR) | BIT(KIND_BYTES) | BIT(KIND_FROZENSET);
    bool is_key = class->hooks & HOOK_BIT(HOOK___hash__) ||
                  (BIT(class->base) & hashed_by_value && !(class->hooks & HOOK_BIT(HOOK___eq__)));
    return BIT(KIND_ANY) | BIT(class->base) | (is_key ? BIT(KIND_KEY) : 0) |
           (class->base == KIND_CLASS ? 0 : BIT(KIND_INSTANCE));
}

Value model_infer(const Model *model, const Node *expression);
Value model_instance(const Model *model, int class);

/* The bound variables that have one of the kinds. */
Variables model_of_kinds(const Model *model, Kinds kinds);
/* The bound instances of the classes that have one of the hooks, or one of those classes in their lineage. */
Variables model_instances(const Model *model, Hooks hooks, Variables ancestors);
/* What the variables hold, and their classes with all their ancestors. */
Variables model_neighbours(const Model *model, Variables variables);
/* The classes that their variables still hold, and that have one of those bases. */
Variables model_classes(const Model *model, Kinds bases);

/* The hooks of that name. */
Hooks model_hooks_named(const Model *model, const Symbol *name);

/* The variables that appear in a tree. */
Variables variables_in(const Node *root);

#endif
