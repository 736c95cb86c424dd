/* Objects whose hooks the subject can enter. A probe has most hooks, and is trimmed to those that a run
 * entered. */
#include "fuzzers/module/server/catalogue.h"

#include "fuzzers/module/breed/draft.h"
#include "fuzzers/module/server/run.h"
#include "fuzzers/program/text.h"

enum {
    OWN_HOOK_PERCENT = 80,
    OVERRIDE_PERCENT = 50,
    OPERATOR_PERCENT = 25
};

static struct Hook {
    const char *name;
    Genre genre;
    unsigned percent;
    Row body;
} hooks[] = {
#define HOOK(name, genre, percent, text) {name, GENRE_##genre, percent, {text}},
#include "fuzzers/module/breed/hooks.def"
#undef HOOK
};

static Row any_result = {
    "6* return any_ | 2* return None | 2* return 1 | return True | return bytes_ | return text_"
    "| 2* return [object()] | return sequence_"};

static Node *local(Draft *draft, Op op, const char *name) {
    return node_named(draft->program, op, draft_symbol(draft, name), NULL);
}

/* `def name(self, *args)` in a class, or `def name(*args)` as a global. */
static Node *definition(Draft *draft, const Symbol *name, bool is_method, Node *body) {
    Program *program = draft->program;
    Node *parameters = local(draft, OP_STAR_PARAMETER, "args");
    if (is_method) {
        Node *self = local(draft, OP_PARAMETER, "self");
        self->child = node_new(program, OP_ABSENT);
        list_insert(&parameters, self);
    }
    Node *decorators = node_new(program, OP_GROUP);
    decorators->next = node_over(program, OP_PARAMETERS, parameters);
    decorators->next->next = node_over(program, OP_BLOCK, body);
    decorators->next->next->next = node_named(program, is_method ? OP_LOCAL : OP_GLOBAL, name, NULL);
    return node_named(program, OP_DEF, name, decorators);
}

Node *draft_function(Draft *draft) {
    static Row echo = {"return args_[0] | return [args_]"};
    Node *body = draft_row(draft, random_percent(draft->random, 25) ? &echo : &any_result);
    const Symbol *name = draft_name(draft, 'f');
    draft_emit(draft, definition(draft, name, false, body));
    return draft_global(draft, name);
}

/* ---- Classes ---- */

static Node *new_class(Draft *draft, const char *base) {
    Program *program = draft->program;
    const Symbol *name = draft_name(draft, 'K');
    Node *decorators = node_new(program, OP_GROUP);
    Node *bases = decorators->next = node_over(program, OP_GROUP, base ? draft_path(draft, base) : NULL);
    bases->next = node_new(program, OP_ABSENT);
    bases->next->next = node_new(program, OP_BLOCK);
    bases->next->next->next = draft_global(draft, name);
    return node_named(program, OP_CLASS, name, decorators);
}

static const char *base_of(const Node *class) {
    const Node *base = node_child(class, 1)->child;
    return base ? base->symbol->text : "object";
}

static Node **members_of(const Node *class) {
    return &node_child(class, 3)->child;
}

static Node *add_method(Draft *draft, Node *class, const char *name, Node *body) {
    Node *method = definition(draft, draft_symbol(draft, name), true, body);
    list_insert(members_of(class), method);
    return method;
}

static bool has_member(const Node *class, const char *name) {
    for (const Node *member = *members_of(class); member; member = member->next)
        if (member->op == OP_DEF && strcmp(member->symbol->text, name) == 0)
            return true;
    return false;
}

/* `return Base.name(self, *args)` */
static void add_override(Draft *draft, Node *class, const char *name) {
    Program *program = draft->program;
    Node *base = draft_path(draft, base_of(class));
    base->next = local(draft, OP_LOCAL, "self");
    base->next->next = node_over(program, OP_STAR, local(draft, OP_LOCAL, "args"));
    Node *call = node_named(program, OP_CALL_METHOD, draft_symbol(draft, name), base);
    add_method(draft, class, name, node_over(program, OP_RETURN, call));
}

static bool belongs_to(const struct Hook *hook, Genre genre) {
    bool is_container = genre == GENRE_MAPPING || genre == GENRE_BYTES;
    return hook->genre == genre || (hook->genre == GENRE_SEQUENCE && is_container);
}

/* The bodies are kept simple: most are dropped again, and mutation can change the rest. */
static void add_hook(Draft *draft, Node *class, struct Hook *hook, const Node *value) {
    unsigned depth = draft->depth;
    const Node *outer = draft->it;
    bool fits = value && (hook->genre == GENRE_ANY || belongs_to(hook, genre_of(draft, value)));
    draft->depth = 2;
    draft->it = fits ? value : draft_value(draft, hook->genre > GENRE_MAPPING ? GENRE_INT : hook->genre);
    add_method(draft, class, hook->name, draft_row(draft, &hook->body));
    draft->depth = depth;
    draft->it = outer;
}

static Node *instance_of(Draft *draft, const Node *class, Node *arguments) {
    return node_pair(draft->program, OP_CALL, draft_global(draft, class->symbol), arguments);
}

Node *draft_small_spy(Draft *draft) {
    Node *class = new_class(draft, NULL);
    struct Hook *hook;
    do
        hook = &hooks[random_below(draft->random, COUNT_OF(hooks))];
    while (!random_percent(draft->random, hook->percent));
    add_hook(draft, class, hook, NULL);
    return instance_of(draft, draft_emit(draft, class), NULL);
}

Node *draft_bare_spy(Draft *draft, Place place) {
    draft->at = place.statement;
    Node *class = new_class(draft, NULL);
    place_set(place, instance_of(draft, class, NULL));
    return draft_emit(draft, class);
}

Node *class_of_spy(const Draft *draft, const Node *value) {
    const Node *binding = value->op == OP_GLOBAL ? draft_binding(draft, value->symbol) : NULL;
    value = binding && binding->op == OP_ASSIGN ? binding->child : value;
    Node *class =
        value->op == OP_CALL && if_global(value->child) ? draft_binding(draft, value->child->symbol) : NULL;
    return class && class->op == OP_CLASS ? class : NULL;
}

Node *draft_finalized(Draft *draft) {
    Node *class = new_class(draft, NULL);
    add_method(draft, class, "__del__", node_new(draft->program, OP_PASS));
    Node *instance = instance_of(draft, draft_emit(draft, class), NULL);
    unsigned lists = random_below(draft->random, 3);
    while (lists--)
        instance = node_over(draft->program, OP_LIST, instance);
    return instance;
}

/* ---- Probes ---- */

static void add_operators(Draft *draft, Node *class) {
    static Row result = {"2* return 1 | 2* return self | return NotImplemented | return [1]"};
    static const char *const prefixes[] = {"", "r", "i"};
    for (Operator number = 0; number < OPERATOR_COUNT; number++) {
        bool is_binary = operator_table[number].payload == PAYLOAD_BINARY;
        if ((!is_binary && operator_table[number].payload != PAYLOAD_UNARY) ||
            !random_percent(draft->random, number == OPERATOR_ADD ? 3 * OPERATOR_PERCENT : OPERATOR_PERCENT))
            continue;
        for (size_t i = 0; i < (is_binary ? COUNT_OF(prefixes) : 1); i++) {
            char name[LONGEST_NAME];
            snprintf(name, sizeof name, "__%s%s__", prefixes[i], operator_table[number].method);
            add_method(draft, class, name, draft_row(draft, &result));
        }
    }
}

static void add_hooks(Draft *draft, Node *class, const Node *value, const Symbol *spared) {
    bool has_base = node_child(class, 1)->child;
    Genre genre = value ? genre_of(draft, value) : GENRE_OTHER;
    for (struct Hook *hook = hooks; hook < hooks + COUNT_OF(hooks); hook++) {
        if (spared && strcmp(hook->name, spared->text) == 0)
            continue;
        bool is_inherited = has_base && catalogue_has_method(base_of(class), hook->name);
        if (is_inherited && random_percent(draft->random, OVERRIDE_PERCENT / (hook->percent ? 1 : 3)))
            add_override(draft, class, hook->name);
        else if (random_percent(draft->random, (belongs_to(hook, genre) ? OWN_HOOK_PERCENT : hook->percent) /
                                                   (has_base ? 2 : 1)))
            add_hook(draft, class, hook, value);
    }
    if (random_percent(draft->random, 40))
        add_operators(draft, class);
    add_override(draft, class, "__getattribute__");
}

/* The call of a class by its path that gives the value, or NULL. */
static Node *construction_of(Node *value) {
    bool is_call = value->op == OP_CALL && value->child->op == OP_BUILTIN;
    Obj *callee = is_call ? oracle_import(value->child->symbol->text) : NULL;
    return callee && PyType_Check(callee) && callee != (Obj *)&PyBaseObject_Type &&
                   PyType_HasFeature((PyTypeObject *)callee, Py_TPFLAGS_BASETYPE)
               ? value
               : NULL;
}

/* Comparisons need two spies, so the probe's neighbours often become its like. */
static void replace_neighbours(Draft *draft, Node **link, const Node *class, const char *base) {
    for (; *link; link = &(*link)->next) {
        const char *own = class_of_display(*link);
        if (!own || (base && own != base))
            continue;
        Node *value = list_remove(link);
        list_insert(link, instance_of(draft, class, base ? value : NULL));
    }
}

static void replace_in_other_statements(Draft *draft, Node **statement, const Node *class, const char *base) {
    for (unsigned count = random_below(draft->random, 4); count; count--) {
        Place other = draft_place(draft, statement, NULL);
        if (other.link && (*other.statement)->op != OP_CLASS)
            replace_neighbours(draft, other.link, class, base);
    }
}

Node *draft_probe(Draft *draft, Place place, const Symbol *spared) {
    Node *value = *place.link;
    Node *construction = construction_of(value);
    const char *base = construction ? construction->child->symbol->text : class_of_display(value);
    bool must_derive = construction && (*place.statement)->child == value;
    base = must_derive || random_percent(draft->random, 40) ? base : NULL;
    draft->at = place.statement;
    Node *class = new_class(draft, base);
    if (base && construction) {
        add_hooks(draft, class, NULL, spared);
        list_replace(&construction->child, draft_global(draft, class->symbol));
        return draft_emit(draft, class);
    }
    if (!base && !is_literal(value))
        draft_hoist(draft, place.link);
    value = list_remove(place.link);
    add_hooks(draft, class, value, NULL);
    list_insert(place.link, instance_of(draft, class, base ? value : NULL));
    draft_emit(draft, class);
    if (random_percent(draft->random, 45)) {
        replace_neighbours(draft, &(*place.link)->next, class, base);
        replace_in_other_statements(draft, &class->next, class, base);
    }
    return class;
}

bool probe_add(Draft *draft, Node *class, const char *name) {
    if (has_member(class, name) || (!strcmp(name, "__class__") && random_percent(draft->random, 70)))
        return false;
    bool is_inherited = catalogue_has_method(base_of(class), name);
    if (is_inherited && random_percent(draft->random, 75)) {
        add_override(draft, class, name);
        return true;
    }
    draft->at = draft_link(draft, 0);
    Node *method = add_method(draft, class, name, draft_row(draft, &any_result));
    if (!is_inherited && random_percent(draft->random, 35))
        method->child->child = draft_path(draft, "property");
    return true;
}

/* Every object is made and finalized. That matters only if the subject brought it about. */
static bool is_of_use(Draft *draft, const Node *hook) {
    Word name = hook->symbol->id;
    bool is_constructor = name == WORD___new__ || name == WORD___init__;
    for (const Visit *visit = seen.visits; visit < seen.visits + seen.visit_count; visit++)
        if (visit->function == hook && (!is_constructor || visit->arrival))
            return name != WORD___getattribute__ || random_percent(draft->random, 25);
    return was_entered(hook) && name != WORD___del__ && name != WORD___getattribute__ && !is_constructor;
}

void probe_trim(Draft *draft, Node *class) {
    for (Node **link = members_of(class); *link;) {
        if (is_of_use(draft, *link))
            link = &(*link)->next;
        else
            list_remove(link);
    }
}
