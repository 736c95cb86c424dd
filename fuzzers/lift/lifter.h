/* The lifter's parts. It writes a program twice: the first pass only learns which imports, helpers and
 * declarations the text needs, so that the second can put them ahead of their uses. */
#ifndef OBJFUZZ_LIFTER_H
#define OBJFUZZ_LIFTER_H

#include "fuzzers/lift/lift.h"
#include "fuzzers/program/resolve.h"
#include "fuzzers/program/tree.h"

/* How tightly an expression binds, loosest first. */
typedef enum Precedence {
    PRECEDENCE_LAMBDA,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARE,
    PRECEDENCE_OPERATOR, /* the loosest of operators.def, which has eight levels */
    PRECEDENCE_SIGN = PRECEDENCE_OPERATOR + 6,
    PRECEDENCE_POWER,
    PRECEDENCE_DIGITS, /* which a dot would run into */
    PRECEDENCE_ATOM
} Precedence;

typedef struct NameList {
    const Symbol *name;
    struct NameList *next;
} NameList;

typedef struct ScopeFacts {
    NameList *globals, *nonlocals; /* what it must declare */
} ScopeFacts;

/* The scope being written. */
typedef struct Context {
    const Scope *scope;
    const struct Context *outer;
    const char *private_prefix; /* what Python mangles private names with here; empty for nothing */
    bool in_comprehension;
    bool misnamed; /* Python would give it another qualified name than the program does */
} Context;

typedef struct ConstantFacts {
    const Node *first;
    bool is_literal; /* every node of this number has the same literal, so Python's compiler can share it */
} ConstantFacts;

typedef struct Lifter {
    Program *program;
    const Resolution *resolution;
    bool traced;
    Buffer *out;
    uint32_t *line_of_site;
    uint32_t line, indent;
    const Context *context;

    struct NameFacts *names; /* by symbol */
    uint32_t name_count;
    ScopeFacts *scopes;
    ConstantFacts *constants;
    NameList *externals; /* the built-ins, modules and helpers used, in order of first use */
    NameList *modules;   /* those that lie inside a package */
    bool uses_collector, controls_collector;
    bool reads_defaults;
    bool prepares_namespaces; /* so a class body may see its every lookup */
} Lifter;

/* ---- lift.c ---- */

void put(Lifter *lifter, const char *text);
/* Ends the line, if one is open, and indents the next. */
void start_line(Lifter *lifter);
void mark_site(Lifter *lifter, const Node *node);

/* ---- names.c ---- */

void survey_names(Lifter *lifter);
bool is_identifier(const Lifter *lifter, const Symbol *name);
/* Whether the name can be written as an identifier where the lifter stands. */
bool is_spellable(const Lifter *lifter, const Symbol *name);
void put_identifier(Lifter *lifter, const Symbol *name);
/* The name that a variable has in the script. */
const Symbol *variable_name(Lifter *lifter, const Symbol *name, Op op);
void put_variable(Lifter *lifter, const Node *variable);
/* Notes the `global` or `nonlocal` that binding the variable needs. */
void declare_binding(Lifter *lifter, const Node *variable);
void put_declarations(Lifter *lifter);
/* The name under which the script knows a built-in, module or helper: its own, unless a variable has that. */
const Symbol *external_name(Lifter *lifter, const Symbol *name);
/* Writes "len" or "gc.collect", and notes that the script needs it. */
void put_external(Lifter *lifter, const char *path, size_t size);
void put_named(Lifter *lifter, const char *path);
/* The path is the program's, and may be anything. */
void put_builtin(Lifter *lifter, const Symbol *path);
bool is_module(Lifter *lifter, const Symbol *name);

/* ---- literals.c ---- */

void survey_constants(Lifter *lifter);
/* Whether Python's compiler might reduce the expression to a constant. */
bool might_fold(const Node *node);
void put_quoted(Lifter *lifter, const Symbol *text, bool is_bytes);
/* Text inside an f-string. */
void put_f_string_text(Lifter *lifter, const Symbol *text, bool in_specification);
void put_real(Lifter *lifter, double real);
void put_hexadecimal(Lifter *lifter, const Symbol *digits);

/* ---- expressions.c ---- */

/* In parentheses if it binds less tightly than `least`. */
void put_operand(Lifter *lifter, const Node *node, Precedence least);
void put_expression(Lifter *lifter, const Node *node);
void put_target(Lifter *lifter, const Node *node);
/* The operand of `for` or `in`. */
void put_iterable(Lifter *lifter, const Node *node, Precedence least);
/* Fills in the op's spelling. */
void put_spelling(Lifter *lifter, const Node *node);
/* The same for a template in the notation of ops.def. */
void put_template(Lifter *lifter, const Node *node, const char *template);
void put_list(Lifter *lifter, const Node *first);

/* ---- functions.c ---- */

void put_parameters(Lifter *lifter, const Node *parameters);
void put_lambda(Lifter *lifter, const Node *node);
/* Opens a call of the tracer, up to and with the site. */
void open_trace_call(Lifter *lifter, const char *method, uint32_t site);
void put_trace_entry(Lifter *lifter);

/* ---- statements.c ---- */

void put_statement(Lifter *lifter, const Node *node);
/* The statement inside a `try` that shows whatever it raises, or calls that method of the tracer. */
void put_guarded(Lifter *lifter, const Node *statement, const char *report, uint32_t site);

/* ---- prelude.c ---- */

/* The definition of a helper, or NULL if there is none of that name. */
const char *helper_source(const char *wanted);

#endif
