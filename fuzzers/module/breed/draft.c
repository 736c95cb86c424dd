#include "fuzzers/module/server/catalogue.h"

#include "fuzzers/module/breed/draft.h"
#include "fuzzers/program/text.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_GLOBALS = 64,
    MOST_GUESSED_ARGUMENTS = 12
};

void draft_clear(Draft *draft) {
    draft->program = draft->program ? draft->program : program_new();
    program_reset(draft->program);
    draft->program->names_any_module = true;
    draft->at = &draft->program->body->child;
    draft->names = draft->depth = 0;
    draft->it = NULL;
}

void draft_follow(Draft *draft, const Draft *leader) {
    draft->random = leader->random;
    draft->entry = leader->entry;
    draft->near = leader->near;
}

const Symbol *draft_symbol(Draft *draft, const char *text) {
    return program_symbol(draft->program, text, strlen(text));
}

Node *draft_path(Draft *draft, const char *path) {
    return node_named(draft->program, OP_BUILTIN, draft_symbol(draft, path), NULL);
}

Node *draft_global(Draft *draft, const Symbol *name) {
    return node_named(draft->program, OP_GLOBAL, name, NULL);
}

const Symbol *draft_name(Draft *draft, char letter) {
    char text[1 + LONGEST_DECIMAL] = {letter};
    return program_symbol(draft->program, text, (size_t)(put_decimal(text + 1, draft->names++) - text));
}

Node *draft_emit(Draft *draft, Node *statement) {
    list_insert(draft->at, statement);
    draft->at = &statement->next;
    return statement;
}

static Node *assignment(Draft *draft, Node *value) {
    return node_pair(draft->program, OP_ASSIGN, value, draft_global(draft, draft_name(draft, 'v')));
}

const Symbol *draft_bind(Draft *draft, Node *value) {
    return name_bound_by(draft_emit(draft, assignment(draft, value)));
}

const Symbol *draft_hoist(Draft *draft, Node **link) {
    if (if_global(*link))
        return (*link)->symbol;
    const Symbol *name = draft_bind(draft, list_remove(link));
    list_insert(link, draft_global(draft, name));
    return name;
}

Node *draft_again(Draft *draft, const Node *statement) {
    Node *copy = node_copy(draft->program, statement);
    return name_bound_by(copy) ? node_over(draft->program, OP_EXPRESSION, list_remove(&copy->child)) : copy;
}

Node **draft_link(Draft *draft, unsigned position) {
    Node **link = &draft->program->body->child;
    for (; *link && position; position--)
        link = &(*link)->next;
    return link;
}

Node **draft_last(Draft *draft) {
    Node **link = &draft->program->body->child;
    while (*link && (*link)->next)
        link = &(*link)->next;
    return link;
}

Node *draft_binding(const Draft *draft, const Symbol *name) {
    Node *statement = draft->program->body->child;
    while (statement && name_bound_by(statement) != name)
        statement = statement->next;
    return statement;
}

/* ---- Copying examples ---- */

typedef struct Renaming {
    const Symbol *old[MOST_GLOBALS], *new[MOST_GLOBALS];
    unsigned count;
} Renaming;

static const Symbol *renamed(Draft *draft, Renaming *renaming, const Symbol *name) {
    for (unsigned i = 0; i < renaming->count; i++)
        if (renaming->old[i] == name)
            return renaming->new[i];
    if (renaming->count == MOST_GLOBALS)
        return name;
    renaming->old[renaming->count] = name;
    return renaming->new[renaming->count++] =
               draft_name(draft, strchr("Kf", *name->text) ? *name->text : 'v');
}

static void rename_globals(Draft *draft, Renaming *renaming, Node *node) {
    for (Node *child = node->child; child; child = child->next)
        rename_globals(draft, renaming, child);
    if (node->op == OP_GLOBAL)
        node->symbol = renamed(draft, renaming, node->symbol);
    else if (node->op != OP_ASSIGN && name_bound_by(node))
        node->symbol = name_bound_by(node);
}

/* Emits all but the last statement, and returns that. */
static Node *splice(Draft *draft, const Program *example, Renaming *renaming) {
    for (const Node *statement = example->body->child;; statement = statement->next) {
        Node *copy = node_copy(draft->program, statement);
        rename_globals(draft, renaming, copy);
        if (!statement->next)
            return copy;
        draft_emit(draft, copy);
    }
}

void draft_copy(Draft *draft, const Program *original) {
    draft_clear(draft);
    if (original->body->child)
        draft_emit(draft, splice(draft, original, &(Renaming){.count = 0}));
}

static Program *taken_at(const Shelf *shelf, uint32_t position) {
    static Program *example;
    example = example ? example : program_new();
    return shelf_take(shelf, position, example) ? example : NULL;
}

static Program *taken_from(const Shelf *shelf, Random *random) {
    return shelf->count ? taken_at(shelf, random_below(random, shelf->count)) : NULL;
}

bool draft_take_at(Draft *draft, const Shelf *shelf, uint32_t position) {
    const Program *example = taken_at(shelf, position);
    if (example)
        draft_copy(draft, example);
    return example;
}

bool draft_take(Draft *draft, const Shelf *shelf) {
    return shelf->count && draft_take_at(draft, shelf, random_below(draft->random, shelf->count));
}

const Symbol *draft_instance(Draft *draft, const Type *type) {
    const Program *example = type ? taken_from(&type->makers, draft->random) : NULL;
    if (!example)
        return NULL;
    const Node *variable = if_global(splice(draft, example, &(Renaming){.count = 0})->child);
    return variable ? variable->symbol : NULL;
}

/* ---- Pruning ---- */

/* From the last statement backwards. What `given` holds is taken as it is, so nothing is needed for its sake.
 */
static void prune(Node **link, const Symbol *given) {
    Node *statement = *link;
    if (!statement || !statement->next)
        return;
    prune(&statement->next, given);
    const Symbol *bound = name_bound_by(statement);
    const Node *receiver = action_of(statement).receiver;
    bool is_needed = (bound != given && is_used_in(statement->next, bound)) ||
                     (receiver && receiver->symbol != given &&
                      is_used_in(statement->next, receiver->symbol) && (!given || bound != given));
    if (!is_needed)
        list_remove(link);
}

void draft_prune(Draft *draft) {
    prune(&draft->program->body->child, NULL);
    draft->at = list_end(&draft->program->body->child);
}

void draft_drop_earlier_call(Draft *draft) {
    Node **link = draft_link(
        draft, random_below(draft->random, (unsigned)node_list_length(draft->program->body->child)));
    if (*link && (*link)->next && action_of(*link).receiver &&
        !is_used_in((*link)->next, name_bound_by(*link)))
        list_remove(link);
}

/* ---- Calls ---- */

static unsigned guess_count(Draft *draft, const Entry *entry) {
    unsigned count = entry->least < MOST_GUESSED_ARGUMENTS ? entry->least : MOST_GUESSED_ARGUMENTS;
    while (count < entry->most && count < MOST_GUESSED_ARGUMENTS &&
           (entry->refused_counts >> count & 1 || random_percent(draft->random, 55)))
        count++;
    return count;
}

unsigned draft_argument_count(Draft *draft, const Entry *entry) {
    unsigned count = guess_count(draft, entry);
    for (int tries = 0; entry->refused_counts >> count & 1 && tries < 8; tries++)
        count = guess_count(draft, entry);
    /* A description may be wrong, and a callee may not check. */
    return random_percent(draft->random, 3) ? random_below(draft->random, count + 3) : count;
}

/* A keyword argument, or `**` with a key that may be no plain string. */
static Node *draft_keyword(Draft *draft, const Entry *entry) {
    static Row unpacked = {"{key_: any_} | {text_: any_, text_: any_}"};
    if (random_percent(draft->random, 10))
        return node_over(draft->program, OP_DOUBLE_STAR, draft_row(draft, &unpacked));
    const char *chosen = NULL;
    unsigned count = 0;
    for (const char *at = entry->parameters, *end; (end = strchr(at, ' ')); at = end + 1)
        if (!random_below(draft->random, ++count))
            chosen = at;
    /* A callee that takes any keyword would seem to know every word. */
    if (!chosen || (entry->most == ANY_ARITY && random_percent(draft->random, 40)))
        chosen = entry->checks_keywords ? catalogue_word(entry, draft->random) : "a";
    return node_named(draft->program, OP_KEYWORD,
                      program_symbol(draft->program, chosen, strcspn(chosen, " ")),
                      draft_value(draft, GENRE_ANY));
}

static Node *guess_arguments(Draft *draft, const Entry *entry) {
    Node *arguments = NULL, **end = &arguments;
    Genre genre = GENRE_ANY;
    for (unsigned count = draft_argument_count(draft, entry); count; count--, end = &(*end)->next) {
        *end = draft_value(draft, random_percent(draft->random, 40) ? genre : GENRE_ANY);
        genre = genre_of(draft, *end);
    }
    if ((!entry->refuses_keywords || random_percent(draft->random, 20)) &&
        random_percent(draft->random, *entry->parameters         ? 30
                                      : entry->most == ANY_ARITY ? 8
                                                                 : 1))
        *end = draft_keyword(draft, entry);
    return arguments;
}

Node *draft_guess(Draft *draft, const Entry *entry, const Symbol *receiver) {
    Program *program = draft->program;
    const Symbol *name = draft_symbol(draft, entry->name);
    Node *variable = receiver ? draft_global(draft, receiver) : NULL;
    switch ((EntryKind)entry->kind) {
    case ENTRY_METHOD:
        variable->next = guess_arguments(draft, entry);
        return assignment(draft, node_named(program, OP_CALL_METHOD, name, variable));
    case ENTRY_GET:
        return assignment(draft, node_named(program, OP_ATTR, name, variable));
    case ENTRY_SET:
        return node_pair(program, OP_ASSIGN, draft_value(draft, GENRE_ANY),
                         node_named(program, OP_ATTR, name, variable));
    case ENTRY_DELETE:
        return node_over(program, OP_DELETE, node_named(program, OP_ATTR, name, variable));
    default:
        return assignment(draft,
                          node_pair(program, OP_CALL, draft_path(draft, entry->name),
                                    entry->kind == ENTRY_USE ? variable : guess_arguments(draft, entry)));
    }
}

Node *draft_recall(Draft *draft, const Entry *entry, const Symbol *receiver) {
    return draft_recall_from(draft, &entry->working, entry, receiver);
}

Node *draft_recall_from(Draft *draft, const Shelf *shelf, const Entry *entry, const Symbol *receiver) {
    Program *example = taken_from(shelf, draft->random);
    const Node *old = example ? action_of(last_child(example->body)).receiver : NULL;
    if (!old || !receiver)
        return draft_guess(draft, entry, receiver);
    prune(&example->body->child, old->symbol);
    Renaming renaming;
    renaming.old[0] = draft_symbol(draft, old->symbol->text);
    renaming.new[0] = receiver;
    renaming.count = 1;
    return splice(draft, example, &renaming);
}

void draft_add_argument(Draft *draft, const Entry *entry) {
    Node *call = action_of(*draft_last(draft)).node;
    if (!call || call->op == OP_ATTR || entry->kind == ENTRY_USE)
        return;
    draft->at = draft_last(draft);
    size_t count = node_list_length(call->child->next);
    bool has_room = op_fits(last_child(call)->op, 'e') && count < entry->most &&
                    count < MOST_GUESSED_ARGUMENTS && !(entry->refused_counts >> (count + 1) & 1);
    bool takes_keywords =
        !entry->refuses_keywords && (*entry->parameters || entry->checks_keywords ||
                                     (entry->most == ANY_ARITY && random_percent(draft->random, 25)));
    if (takes_keywords && (!has_room || random_percent(draft->random, 50)))
        *list_end(&call->child) = draft_keyword(draft, entry);
    else if (has_room)
        *list_end(&call->child) = draft_value(draft, GENRE_ANY);
}

const Symbol *draft_result(Draft *draft, const Entry *entry) {
    const Program *example = taken_from(&entry->working, draft->random);
    return example ? name_bound_by(draft_emit(draft, splice(draft, example, &(Renaming){.count = 0}))) : NULL;
}

Node *draft_filling(Draft *draft, const Type *type, const Symbol *receiver) {
    for (int tries = 0; type && tries < 60; tries++) {
        const Entry *filler = random_member_of(type, draft->random);
        if (filler && filler->mutates && filler->most && filler->kind == ENTRY_METHOD &&
            (!filler->releases || tries > 30))
            return draft_emit(draft, draft_recall(draft, filler, receiver));
    }
    return NULL;
}

void draft_share_argument(Draft *draft) {
    const Node *receiver = action_of(*draft_last(draft)).receiver;
    Place argument = draft_place(draft, draft_last(draft), NULL);
    if (!receiver || !argument.link)
        return;
    draft->at = argument.statement;
    const Symbol *shared = draft_hoist(draft, argument.link);
    Node *filling = draft_filling(draft, draft->near, receiver->symbol);
    Place place = filling ? draft_place_in(draft, &filling, NULL) : (Place){0};
    if (place.link)
        place_set(place, draft_global(draft, shared));
}

/* ---- Places ---- */

typedef struct Search {
    Draft *draft;
    bool (*suits)(const Draft *, const Node *);
    Node **statement;
    Place chosen;
    unsigned count, wanted; /* from 1; 0 for one at random */
} Search;

static bool holds_value(const Node *parent, const Node *child) {
    switch (parent->op) {
    case OP_CALL:
    case OP_CALL_METHOD:
        return child != parent->child && op_fits(child->op, 'e');
    case OP_ASSIGN:
        return child == parent->child && (!name_bound_by(parent) || !action_of(parent).node);
    case OP_TUPLE:
    case OP_LIST:
    case OP_SET:
    case OP_ENTRY:
    case OP_KEYWORD:
    case OP_SLICE:
    case OP_ITER:
    case OP_DOUBLE_STAR:
    case OP_RETURN:
        return child->op != OP_LOCAL && op_fits(child->op, 'e');
    default:
        return false;
    }
}

/* Another argument would only make it fail, before the subject is reached. */
static bool is_conversion(const Node *node) {
    return node->op == OP_CALL && node->child->op == OP_BUILTIN &&
           list_has("chr,float,complex,range,bytes,bytearray,memoryview,io.BytesIO,io.StringIO",
                    node->child->symbol->text);
}

static void search(Search *state, Node *parent) {
    if (!state->suits && parent != (*state->statement)->child && is_conversion(parent))
        return;
    for (Node **link = &parent->child; *link; link = &(*link)->next) {
        if (holds_value(parent, *link) && (*link)->op != OP_LOCAL &&
            (!state->suits || state->suits(state->draft, *link)) &&
            (state->wanted ? ++state->count == state->wanted
                           : !random_below(state->draft->random, ++state->count)))
            state->chosen = (Place){link, state->statement};
        search(state, *link);
    }
}

static Place search_from(Node **first, Search state) {
    for (state.statement = first; *state.statement; state.statement = &(*state.statement)->next)
        search(&state, *state.statement);
    return state.chosen;
}

Place draft_place(Draft *draft, Node **first, bool (*suits)(const Draft *, const Node *)) {
    return search_from(first, (Search){.draft = draft, .suits = suits});
}

Place draft_place_in(Draft *draft, Node **statement, bool (*suits)(const Draft *, const Node *)) {
    Search state = {.draft = draft, .suits = suits, .statement = statement};
    search(&state, *statement);
    return state.chosen;
}

Place draft_place_at(Draft *draft, unsigned number, bool (*suits)(const Draft *, const Node *)) {
    return search_from(draft_link(draft, 0), (Search){.draft = draft, .suits = suits, .wanted = number + 1});
}

void place_set(Place place, Node *value) {
    list_replace(place.link, value);
}
