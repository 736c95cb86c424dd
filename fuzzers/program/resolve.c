/* One walk finds each variable's binding. Frames are laid out afterwards, when every capture is known. */
#include "fuzzers/program/resolve.h"

#include "fuzzers/program/tree.h"

#include <stdlib.h>
#include <string.h>

typedef enum Binding {
    BINDING_OWN,     /* the scope binds it */
    BINDING_CLOSURE, /* a cell from further out */
    BINDING_GLOBAL,
} Binding;

typedef struct Variable {
    const Symbol *name;
    Binding binding;
    struct Draft *owner;
    struct Variable *shadowed; /* the same name further out, or of a cell, the name's previous cell */
    struct Variable *source;   /* of a closure's cell: the enclosing frame's variable */
    struct Variable *next;     /* in its scope */
    bool is_parameter, is_cell, is_hidden;
    uint32_t first_use, slot;
    uint32_t first_hidden; /* when a comprehension first had a variable of the same name, or 0 */
} Variable;

typedef struct Use {
    Node *node;
    const Variable *variable;
    bool sees_namespace;
    struct Use *next;
} Use;

typedef struct NameList {
    const Symbol *name;
    struct NameList *next;
} NameList;

/* A scope being worked out. */
typedef struct Draft {
    Scope *scope;
    struct Draft *outer, *previous;
    Variable *named; /* what names mean here */
    Variable *cells; /* the closure's, and a class's `__class__` */
    NameList *static_attributes;
    unsigned loop_depth, comprehension_depth;
} Draft;

typedef struct SymbolFacts {
    Variable *innermost;
    Variable *newest_cell;               /* of those in the open scopes */
    uint32_t global_slot, constant_slot; /* plus one */
} SymbolFacts;

typedef struct Resolver {
    Program *program;
    Resolution *resolution;
    Draft *draft, *last_draft;
    SymbolFacts *facts;
    uint32_t fact_count, use_count;
    Use *uses;
    NameList *globals;
} Resolver;

#define NEW(resolver, type, count) ((type *)program_alloc((resolver)->program, sizeof(type) * (count)))

static SymbolFacts *facts_of(Resolver *resolver, const Symbol *symbol) {
    if (symbol->id >= resolver->fact_count) {
        uint32_t count = symbol->id + symbol->id / 4 + 64;
        SymbolFacts *facts = NEW(resolver, SymbolFacts, count);
        if (resolver->facts)
            memcpy(facts, resolver->facts, sizeof *facts * resolver->fact_count);
        resolver->facts = facts;
        resolver->fact_count = count;
    }
    return &resolver->facts[symbol->id];
}

static void push_name(Resolver *resolver, NameList **list, const Symbol *name) {
    NameList *entry = NEW(resolver, NameList, 1);
    *entry = (NameList){.name = name, .next = *list};
    *list = entry;
}

static bool is_class(const Draft *draft) {
    return draft->scope->node->op == OP_CLASS;
}

static bool is_function(const Draft *draft) {
    return draft->outer && !is_class(draft);
}

static uint32_t global_slot(Resolver *resolver, const Symbol *name) {
    SymbolFacts *facts = facts_of(resolver, name);
    if (!facts->global_slot) {
        facts->global_slot = ++resolver->resolution->global_count;
        push_name(resolver, &resolver->globals, name);
    }
    return facts->global_slot - 1;
}

static Variable *add_variable(Resolver *resolver, Variable **list, Variable fields) {
    Variable *variable = NEW(resolver, Variable, 1);
    *variable = fields;
    variable->next = *list;
    return *list = variable;
}

static Variable *find_named(Resolver *resolver, const Symbol *name) {
    Variable *variable = facts_of(resolver, name)->innermost;
    return variable && variable->owner == resolver->draft ? variable : NULL;
}

static Variable *add_named(Resolver *resolver, const Symbol *name, Binding binding) {
    SymbolFacts *facts = facts_of(resolver, name);
    Variable fields = {
        .name = name, .binding = binding, .owner = resolver->draft, .shadowed = facts->innermost};
    return facts->innermost = add_variable(resolver, &resolver->draft->named, fields);
}

/* ---- Closures ---- */

static Variable *find_cell(Resolver *resolver, const Draft *draft, const Symbol *name, Binding binding) {
    Variable *cell = facts_of(resolver, name)->newest_cell;
    while (cell && (cell->owner != draft || cell->binding != binding))
        cell = cell->shadowed;
    return cell;
}

static Variable *add_cell(Resolver *resolver, Variable fields) {
    SymbolFacts *facts = facts_of(resolver, fields.name);
    fields.is_cell = true;
    fields.shadowed = facts->newest_cell;
    return facts->newest_cell = add_variable(resolver, &fields.owner->cells, fields);
}

static void forget_cells(Resolver *resolver, const Draft *draft) {
    for (const Variable *cell = draft->cells; cell; cell = cell->next) {
        Variable **link = &facts_of(resolver, cell->name)->newest_cell;
        while (*link != cell)
            link = &(*link)->shadowed;
        *link = cell->shadowed;
    }
}

static Variable *capture(Resolver *resolver, Draft *draft, const Symbol *name);

/* The cell that a scope passes inward for a name, or NULL if the name is global there. */
static Variable *offered_cell(Resolver *resolver, Draft *draft, const Symbol *name) {
    for (Variable *variable = facts_of(resolver, name)->innermost; variable; variable = variable->shadowed) {
        if (variable->owner == draft && variable->binding == BINDING_OWN &&
            (is_function(draft) || variable->is_hidden)) {
            variable->is_cell = true;
            return variable;
        }
    }
    if (!draft->outer)
        return NULL;
    if (is_class(draft) && name->id == WORD___class__) {
        Variable *cell = find_cell(resolver, draft, name, BINDING_OWN);
        return cell ? cell
                    : add_cell(resolver, (Variable){.name = name, .binding = BINDING_OWN, .owner = draft});
    }
    return capture(resolver, draft, name);
}

static Variable *capture(Resolver *resolver, Draft *draft, const Symbol *name) {
    Variable *cell = find_cell(resolver, draft, name, BINDING_CLOSURE);
    Variable *source = cell ? NULL : offered_cell(resolver, draft->outer, name);
    if (!source)
        return cell;
    return add_cell(resolver,
                    (Variable){.name = name, .binding = BINDING_CLOSURE, .owner = draft, .source = source});
}

/* ---- Variables ---- */

static bool opens_scope(const Node *node) {
    return node->op == OP_DEF || node->op == OP_CLASS || node->op == OP_LAMBDA;
}

static Node *body_of(const Node *definition) {
    return node_child(definition, definition->op == OP_LAMBDA ? 1 : definition->op == OP_DEF ? 2 : 3);
}

/* A name is local throughout a scope that binds it anywhere. */
static void declare_bound(Resolver *resolver, const Node *node) {
    const char *operands = op_table[node->op].operands;
    const Node *inner_body = opens_scope(node) ? body_of(node) : NULL;
    for (const Node *child = node->child; child; child = child->next) {
        char letter = operands_next(&operands);
        if (child->op == OP_CLAUSE)
            continue;
        if (child->op == OP_LOCAL && is_target_letter(letter) && !find_named(resolver, child->symbol))
            add_named(resolver, child->symbol, BINDING_OWN);
        else if (child->child && child != inner_body)
            declare_bound(resolver, child);
    }
}

static Variable *meaning_of(Resolver *resolver, const Node *node) {
    Variable *variable = find_named(resolver, node->symbol);
    if (variable)
        return variable;
    if (node->op != OP_GLOBAL && capture(resolver, resolver->draft, node->symbol))
        return add_named(resolver, node->symbol, BINDING_CLOSURE);
    bool in_namespace = node->op == OP_LOCAL && is_class(resolver->draft);
    return add_named(resolver, node->symbol, in_namespace ? BINDING_OWN : BINDING_GLOBAL);
}

static void note_use(Resolver *resolver, Node *node, const Variable *variable) {
    const Draft *draft = resolver->draft;
    Use *use = NEW(resolver, Use, 1);
    *use = (Use){.node = node,
                 .variable = variable,
                 .sees_namespace = is_class(draft) && !draft->comprehension_depth,
                 .next = resolver->uses};
    resolver->uses = use;
}

/* NULL for some globals. A comprehension in a class body does not see the class's names. */
static Variable *variable_named(Resolver *resolver, const Node *node) {
    Draft *draft = resolver->draft;
    Variable *variable = draft->comprehension_depth ? find_named(resolver, node->symbol) : NULL;
    if (variable && variable->is_hidden)
        return variable;
    if (draft->comprehension_depth && is_class(draft))
        return node->op == OP_GLOBAL ? NULL : capture(resolver, draft, node->symbol);
    return draft->outer ? meaning_of(resolver, node) : NULL;
}

static void resolve_variable(Resolver *resolver, Node *node) {
    Draft *draft = resolver->draft;
    Variable *variable = variable_named(resolver, node);
    Binding binding = variable ? variable->binding : BINDING_GLOBAL;
    node->op = binding == BINDING_GLOBAL ? OP_GLOBAL : binding == BINDING_OWN ? OP_LOCAL : OP_FREE;
    if (binding == BINDING_GLOBAL || (binding == BINDING_OWN && is_class(draft) && !variable->is_hidden)) {
        node->storage = binding == BINDING_GLOBAL ? STORAGE_GLOBAL : STORAGE_NAMESPACE;
        node->slot = global_slot(resolver, node->symbol);
        return;
    }
    if (binding == BINDING_CLOSURE)
        variable = find_cell(resolver, draft, node->symbol, BINDING_CLOSURE);
    if (!variable->first_use)
        variable->first_use = ++resolver->use_count;
    note_use(resolver, node, variable);
}

/* CPython lists the name as it was written, before mangling. */
static void note_static_attribute(Resolver *resolver, const Node *target) {
    const Node *owner = target->child;
    if (op_table[owner->op].role != ROLE_VARIABLE || owner->symbol->id != WORD_self)
        return;
    Draft *draft = resolver->draft->outer;
    while (draft && !is_class(draft))
        draft = draft->outer;
    if (!draft)
        return;
    const Symbol *name = target->op == OP_ATTR ? target->symbol : &vocabulary[WORD_cell_contents];
    const char *prefix = draft->scope->name->text + strspn(draft->scope->name->text, "_");
    size_t size = strlen(prefix);
    if (name->text[0] == '_' && size && strncmp(name->text + 1, prefix, size) == 0 &&
        strncmp(name->text + 1 + size, "__", 2) == 0)
        name = program_symbol(resolver->program, name->text + 1 + size, name->size - 1 - size);
    push_name(resolver, &draft->static_attributes, name);
}

/* ---- The walk ---- */

static void resolve_node(Resolver *resolver, Node *node);

static Draft *open_scope(Resolver *resolver, const Node *node, const Node *body) {
    Draft *draft = NEW(resolver, Draft, 1);
    *draft =
        (Draft){.scope = NEW(resolver, Scope, 1), .outer = resolver->draft, .previous = resolver->last_draft};
    const Symbol *name = &vocabulary[node->op == OP_LAMBDA ? WORD_LAMBDA : WORD_MAIN];
    *draft->scope = (Scope){.node = node,
                            .body = body,
                            .index = resolver->resolution->scope_count++,
                            .name = node->op == OP_DEF || node->op == OP_CLASS ? node->symbol : name};
    draft->scope->qualname = draft->scope->name;
    bool is_of_class = node->op == OP_CLASS || (draft->outer && is_class(draft->outer));
    for (const Draft *outer = draft->outer; outer && !is_of_class; outer = outer->outer)
        draft->scope->is_inner |= is_function(outer);
    const Node *first = draft->outer && body->op == OP_BLOCK ? body->child : NULL;
    if (first && first->op == OP_EXPRESSION && first->child->op == OP_STR)
        draft->scope->doc = first->child->symbol;
    return resolver->draft = resolver->last_draft = draft;
}

static uint32_t declare_parameters_of(Resolver *resolver, const Node *parameters, Op kind) {
    uint32_t count = 0;
    for (const Node *parameter = parameters->child; parameter; parameter = parameter->next) {
        if (parameter->op == kind) {
            Variable *variable = add_named(resolver, parameter->symbol, BINDING_OWN);
            variable->is_parameter = true;
            variable->first_use = ++resolver->use_count;
            count++;
        }
    }
    resolver->draft->scope->parameter_count += count;
    return count;
}

static void declare_parameters(Resolver *resolver, const Node *parameters) {
    Scope *scope = resolver->draft->scope;
    scope->positional_only_count = declare_parameters_of(resolver, parameters, OP_POSITIONAL_ONLY);
    scope->positional_count =
        scope->positional_only_count + declare_parameters_of(resolver, parameters, OP_PARAMETER);
    scope->keyword_only_count = declare_parameters_of(resolver, parameters, OP_KEYWORD_ONLY);
    scope->has_star_parameter = declare_parameters_of(resolver, parameters, OP_STAR_PARAMETER);
    scope->has_double_star_parameter = declare_parameters_of(resolver, parameters, OP_DOUBLE_STAR_PARAMETER);
}

static void resolve_body(Resolver *resolver, Node *definition, Node *body) {
    if (definition->op == OP_DEF)
        resolver->draft->scope->has_functions = true;
    Draft *draft = open_scope(resolver, definition, body);
    definition->scope = draft->scope;
    if (definition->op != OP_CLASS)
        declare_parameters(resolver, node_child(definition, definition->op == OP_DEF));
    declare_bound(resolver, body);
    resolve_node(resolver, body);
    for (const Variable *variable = draft->named; variable; variable = variable->next)
        facts_of(resolver, variable->name)->innermost = variable->shadowed;
    forget_cells(resolver, draft);
    resolver->draft = draft->outer;
}

static void rewrite_misplaced(const Draft *draft, Node *node) {
    if ((node->op == OP_BREAK || node->op == OP_CONTINUE) && !draft->loop_depth)
        node->op = OP_PASS;
    else if (node->op == OP_RETURN && !is_function(draft))
        node->op = OP_EXPRESSION;
}

static uint32_t shared_constant_slot(Resolver *resolver, const Node *node) {
    const Symbol *key = program_symbol(resolver->program, (const char *)&node->number, sizeof node->number);
    SymbolFacts *facts = facts_of(resolver, key);
    if (!facts->constant_slot)
        facts->constant_slot = ++resolver->resolution->constant_count;
    return facts->constant_slot - 1;
}

static void assign_slot(Resolver *resolver, Node *node) {
    switch (node->op) {
    case OP_GLOBAL:
    case OP_LOCAL:
    case OP_FREE:
        resolve_variable(resolver, node);
        break;
    case OP_INT:
    case OP_BIG_INT:
    case OP_FLOAT:
    case OP_BYTES:
        node->slot = resolver->resolution->constant_count++;
        break;
    case OP_CALL:
    case OP_CALL_METHOD:
    case OP_GROUP:
        if (node->shape == SHAPE_KEYWORDS)
            node->slot = resolver->resolution->constant_count++;
        break;
    case OP_CONSTANT:
        node->slot = shared_constant_slot(resolver, node);
        break;
    case OP_TURN:
        node->slot = resolver->resolution->turn_count++;
        break;
    default:
        break;
    }
}

/* The function's variable that a comprehension's hides, or NULL. CPython keeps both in one slot, so the
 * comprehension can decide where that is, and make it a cell. */
static Variable *namesake_of(const Variable *hidden) {
    Variable *variable = hidden->shadowed;
    while (variable && variable->is_hidden)
        variable = variable->shadowed;
    bool is_local = variable && variable->owner == hidden->owner && variable->binding == BINDING_OWN;
    return is_local && is_function(hidden->owner) ? variable : NULL;
}

/* `older` is the count of uses before the comprehension began. */
static void declare_hidden(Resolver *resolver, Node *comprehension, const Node *target, uint32_t older) {
    if (target->op == OP_UNPACK || target->op == OP_REST)
        for (const Node *part = target->child; part; part = part->next)
            declare_hidden(resolver, comprehension, part, older);
    if (!is_variable(target) || comprehension->variable_count == UINT16_MAX)
        return;
    Variable *variable = find_named(resolver, target->symbol);
    if (variable && variable->first_use > older)
        return;
    variable = add_named(resolver, target->symbol, BINDING_OWN);
    variable->is_hidden = true;
    variable->first_use = ++resolver->use_count;
    if (!comprehension->variable_count++)
        note_use(resolver, comprehension, variable);
    Variable *namesake = namesake_of(variable);
    if (namesake && !namesake->first_hidden)
        namesake->first_hidden = variable->first_use;
}

/* CPython runs it in the enclosing frame, with variables of its own. Only the first iterable is outside it.
 */
static void resolve_comprehension(Resolver *resolver, Node *node) {
    Draft *draft = resolver->draft;
    Node *first = first_clause(node);
    resolve_node(resolver, first->child);
    const Variable *before = draft->named;
    uint32_t older = resolver->use_count;
    node->variable_count = 0;
    for (const Node *clause = first; clause; clause = clause->next)
        declare_hidden(resolver, node, clause->child->next, older);
    const Variable *own = draft->named;
    draft->comprehension_depth++;
    for (Node *clause = first; clause; clause = clause->next)
        for (Node *part = clause == first ? clause->child->next : clause->child; part; part = part->next)
            resolve_node(resolver, part);
    for (Node *part = node->child; part != first; part = part->next)
        resolve_node(resolver, part);
    draft->comprehension_depth--;
    for (; own != before; own = own->next) {
        facts_of(resolver, own->name)->innermost = own->shadowed;
        Variable *namesake = own->is_cell ? namesake_of(own) : NULL;
        if (namesake)
            namesake->is_cell = true;
    }
}

static void resolve_node(Resolver *resolver, Node *node) {
    rewrite_misplaced(resolver->draft, node);
    normalize_children(resolver->program, node);
    if (op_table[node->op].role == ROLE_STATEMENT || node->op == OP_LAMBDA)
        node->site = ++resolver->resolution->site_count;
    if (node->op == OP_ATTR || node->op == OP_CALL_METHOD)
        node->cache = resolver->resolution->cache_count++;
    assign_slot(resolver, node);
    if (!node->child)
        return;
    if (is_comprehension(node))
        return resolve_comprehension(resolver, node);
    const Node *inner_body = opens_scope(node) ? body_of(node) : NULL;
    const Node *loop_body =
        node->op == OP_WHILE || node->op == OP_FOR ? node_child(node, 1 + (node->op == OP_FOR)) : NULL;
    bool has_only_targets = node->op == OP_UNPACK || node->op == OP_REST;
    bool stores = has_only_targets || node->op == OP_ASSIGN || node->op == OP_FOR || node->op == OP_WITH;
    for (Node *child = node->child; child; child = child->next) {
        if (stores && (has_only_targets || child != node->child) &&
            (child->op == OP_ATTR || child->op == OP_CELL_CONTENTS))
            note_static_attribute(resolver, child);
        resolver->draft->loop_depth += child == loop_body;
        if (child == inner_body)
            resolve_body(resolver, node, child);
        else
            resolve_node(resolver, child);
        resolver->draft->loop_depth -= child == loop_body;
    }
}

/* ---- Layout ---- */

/* When CPython's compiler first needs its slot for more than a cell, or 0 if it never does. */
static uint32_t first_plain_use(const Variable *variable) {
    if (variable->is_parameter || variable->is_hidden)
        return variable->first_use;
    bool is_hidden_first = variable->first_hidden && variable->first_hidden < variable->first_use;
    return variable->is_cell || is_hidden_first ? variable->first_hidden : variable->first_use;
}

static int frame_section(const Variable *variable) {
    if (variable->is_hidden)
        return 2;
    return first_plain_use(variable) ? 0 : variable->binding == BINDING_OWN ? 1 : 3;
}

static int compare_in_frame(const void *left_slot, const void *right_slot) {
    const Variable *left = *(Variable *const *)left_slot, *right = *(Variable *const *)right_slot;
    if (frame_section(left) != frame_section(right))
        return frame_section(left) - frame_section(right);
    if (!first_plain_use(left))
        return strcmp(left->name->text, right->name->text);
    return first_plain_use(left) < first_plain_use(right) ? -1 : 1;
}

static int compare_names(const void *left, const void *right) {
    return strcmp((*(const Symbol *const *)left)->text, (*(const Symbol *const *)right)->text);
}

/* The enclosing frame is laid out already. */
static void lay_out_frame(Resolver *resolver, const Draft *draft) {
    uint32_t count = 0, most = 0;
    for (const Variable *variable = draft->named; variable; variable = variable->next)
        most++;
    for (const Variable *cell = draft->cells; cell; cell = cell->next)
        most++;
    Variable **order = NEW(resolver, Variable *, most);
    for (Variable *variable = draft->named; variable; variable = variable->next)
        if (variable->is_hidden || (variable->binding == BINDING_OWN && is_function(draft)))
            order[count++] = variable;
    for (Variable *cell = draft->cells; cell; cell = cell->next)
        order[count++] = cell;
    qsort(order, count, sizeof(Variable *), compare_in_frame);

    Scope *scope = draft->scope;
    scope->locals = NEW(resolver, Local, count);
    scope->local_count = count;
    for (uint32_t slot = 0; slot < count; slot++) {
        Variable *variable = order[slot];
        variable->slot = slot;
        scope->locals[slot] = (Local){.name = variable->name,
                                      .is_cell = variable->is_cell,
                                      .is_hidden = variable->is_hidden,
                                      .outer_slot = variable->source ? variable->source->slot : 0};
        scope->has_cells |= variable->is_cell && !variable->source;
        scope->free_count += variable->source != NULL;
    }
}

static void list_static_attributes(Resolver *resolver, const Draft *draft) {
    size_t count = 0;
    for (const NameList *entry = draft->static_attributes; entry; entry = entry->next)
        count++;
    const Symbol **names = NEW(resolver, const Symbol *, count), **end = names;
    for (const NameList *entry = draft->static_attributes; entry; entry = entry->next)
        *end++ = entry->name;
    qsort(names, count, sizeof(Symbol *), compare_names);
    Scope *scope = draft->scope;
    scope->static_attributes = names;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || names[i] != names[i - 1])
            names[scope->static_attribute_count++] = names[i];
}

/* A definition that binds a global keeps its plain name. */
static void qualify(Resolver *resolver, const Draft *draft) {
    Scope *scope = draft->scope;
    const Node *target = scope->body->next;
    if (!draft->outer || !draft->outer->outer || (target && target->op == OP_GLOBAL))
        return;
    const Symbol *prefix = draft->outer->scope->qualname;
    const char *joint = is_class(draft->outer) ? "." : ".<locals>.";
    char *text = NEW(resolver, char, prefix->size + sizeof ".<locals>." + scope->name->size);
    const char *end = stpcpy(stpcpy(stpcpy(text, prefix->text), joint), scope->name->text);
    scope->qualname = program_symbol(resolver->program, text, (size_t)(end - text));
}

static void finish_scopes(Resolver *resolver) {
    Resolution *resolution = resolver->resolution;
    const Draft **drafts = NEW(resolver, const Draft *, resolution->scope_count);
    for (const Draft *draft = resolver->last_draft; draft; draft = draft->previous)
        drafts[draft->scope->index] = draft;
    resolution->scopes = NEW(resolver, Scope *, resolution->scope_count);
    for (uint32_t i = 0; i < resolution->scope_count; i++) {
        resolution->scopes[i] = drafts[i]->scope;
        qualify(resolver, drafts[i]);
        lay_out_frame(resolver, drafts[i]);
        if (drafts[i]->static_attributes)
            list_static_attributes(resolver, drafts[i]);
    }
}

const Resolution *program_resolve(Program *program) {
    Resolver resolver = {.program = program};
    Resolution *resolution = resolver.resolution = NEW(&resolver, Resolution, 1);
    facts_of(&resolver, &vocabulary[WORD_COUNT - 1]);
    open_scope(&resolver, program->body, program->body);
    resolve_node(&resolver, program->body);
    finish_scopes(&resolver);

    for (const Use *use = resolver.uses; use; use = use->next) {
        const Variable *variable = use->variable;
        use->node->slot = variable->slot;
        use->node->storage = use->sees_namespace ? STORAGE_NAMESPACE_CELL
                             : variable->is_cell ? STORAGE_CELL
                                                 : STORAGE_LOCAL;
    }
    resolution->globals = NEW(&resolver, const Symbol *, resolution->global_count);
    const Symbol **end = resolution->globals + resolution->global_count;
    for (const NameList *entry = resolver.globals; entry; entry = entry->next)
        *--end = entry->name;
    return resolution;
}

const Node *node_at_site(const Node *node, uint32_t site) {
    const Node *found = node->site == site ? node : NULL;
    for (const Node *child = node->child; child && !found; child = child->next)
        found = node_at_site(child, site);
    return found;
}
