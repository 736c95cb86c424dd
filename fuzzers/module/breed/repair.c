/* Changes a program that failed in the way that its exception suggests. Guessing alone would need hundreds of
 * tries for each argument of a call. */
#include "fuzzers/module/breed/attempt.h"

#include "fuzzers/module/server/messages.h"

#include <string.h>

static struct {
    const char *words;
    Row row;
} rows_by_word[] = {
    {"int integer index indices integral number PyInt", {"int_"}},
    {"float real number double", {"float_"}},
    {"str string unicode text PyString name", {"text_"}},
    {"character", {"'a' | b'a' | ','"}},
    {"bytes buffer PyBytes", {"bytes_"}},
    {"bytearray writable read-write", {"bytearray(b'abcdefgh') | bytearray(32)"}},
    {"callable function", {"4* function_ | type_"}},
    {"iterable sequence list len subscriptable PyList Sequence", {"sequence_"}},
    {"tuple pair PyTuple",
     {"(any_,) | 2* (any_, any_) | (any_, any_, any_) | (int_, int_) | (text_, any_) | ()"}},
    {"iterator", {"iter(sequence_)"}},
    {"dict mapping dictionary PyDict Mapping", {"mapping_"}},
    {"set frozenset", {"{key_, key_} | frozenset([key_])"}},
    {"class classes type", {"type_"}},
    {"exception Exception BaseException", {"KeyError(any_) | KeyError | [KeyError(any_)]"}},
    {"None bool", {"flag_"}},
    {"unhashable", {"key_"}},
    {"file stream", {"io.BytesIO(b'ab\ncd') | io.StringIO('a,b\nc')"}},
};

static const char *without_module(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* As far as the expression and the last run tell. */
static const char *type_name_of(const Draft *draft, const Node *value) {
    static const char *const names[OP_COUNT] = {
        [OP_NONE] = "NoneType", [OP_TRUE] = "bool",    [OP_FALSE] = "bool",
        [OP_SLICE] = "slice",   [OP_DEF] = "function", [OP_ITER] = "list_iterator",
        [OP_CLASS] = "type",    [OP_BUILTIN] = "type", [OP_TYPE_OF] = "type"};
    const Step *step = value->op == OP_GLOBAL ? step_binding(draft->program, value->symbol) : NULL;
    if (step && step->result)
        return without_module(step->result->name);
    const Node *binding = step ? draft_binding(draft, value->symbol) : value;
    value = binding->op == OP_ASSIGN ? binding->child : binding;
    if (value->op == OP_CALL && (value->child->op == OP_BUILTIN || value->child->op == OP_GLOBAL))
        return without_module(value->child->symbol->text);
    return class_of_display(value) ? class_of_display(value) : names[value->op] ? names[value->op] : "";
}

static bool is_named_as_given(const Draft *draft, const Node *value) {
    return names_as_given(seen.message, type_name_of(draft, value)) ||
           (value->op == OP_NONE && names_as_given(seen.message, "None"));
}

static bool is_plain_data(const Draft *draft, const Node *value) {
    return is_literal(value) || ((value->op == OP_LIST || value->op == OP_TUPLE) && !value->child);
}

static Place numbered_argument(Node **statement, unsigned number) {
    Node *call = action_of(*statement).node, **link = call && call->op != OP_ATTR ? &call->child : NULL;
    for (unsigned i = 0; link && *link && i < number; i++)
        link = &(*link)->next;
    return number && link && *link && op_fits((*link)->op, 'e') ? (Place){link, statement} : (Place){0};
}

/* The fault may lie in an earlier statement, which gave the receiver what it now trips over. */
static Place find_culprit(Draft *draft, bool (*suits)(const Draft *, const Node *)) {
    Node **last = draft_last(draft);
    Place place = numbered_argument(last, argument_named_in(seen.message));
    if (!place.link && random_percent(draft->random, 75))
        place = draft_place(draft, last, suits);
    if (!place.link)
        place = draft_place(draft, draft_link(draft, 0), suits);
    return place.link ? place : draft_place(draft, last, NULL);
}

static bool is_any_wanted(const char *words) {
    char word[LONGEST_NAME] = "";
    for (size_t size; (size = strcspn(words, " ")); words += size + (words[size] == ' ')) {
        *stpncpy(word, words, size) = '\0';
        if (names_as_wanted(seen.message, word))
            return true;
    }
    return false;
}

/* One of the subject's types that the message names, or NULL. A module's types lie together. */
static const Type *wanted_type(const Draft *draft) {
    enum {
        REACH = 24
    };
    unsigned near = type_number(draft->near), count = knowledge->type_count;
    for (unsigned number = near > REACH ? near - REACH : 1;
         number <= count && (!near || number < near + REACH); number++) {
        const Type *type = type_at((uint16_t)number);
        if (type && type->makers.count && names_as_wanted(seen.message, without_module(type->name)))
            return type;
    }
    return NULL;
}

static Node *wanted_value(Draft *draft) {
    Row *chosen = NULL;
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(rows_by_word); i++)
        if (is_any_wanted(rows_by_word[i].words) && !random_below(draft->random, ++count))
            chosen = &rows_by_word[i].row;
    const Symbol *instance =
        !chosen || random_percent(draft->random, 25) ? draft_instance(draft, wanted_type(draft)) : NULL;
    return instance ? draft_global(draft, instance)
           : chosen ? draft_row(draft, chosen)
                    : draft_value(draft, GENRE_ANY);
}

/* One of those that `next` finds in the message, or NULL. */
static const Symbol *any_name(Draft *draft, size_t (*next)(const char **, const char **)) {
    const Symbol *chosen = NULL;
    const char *at = seen.message, *name;
    unsigned count = 0;
    for (size_t size; (size = next(&at, &name));)
        if (!random_below(draft->random, ++count))
            chosen = program_symbol(draft->program, name, size);
    return chosen;
}

/* Gives a spy the attributes that were missed, or puts a new spy with them in the place. */
static void supply_attributes(Draft *draft, Place place) {
    Node *class = class_of_spy(draft, *place.link);
    if (!class)
        class = draft_bare_spy(draft, place);
    const char *at = seen.message, *name;
    for (size_t size; (size = next_quoted_name(&at, &name));)
        probe_add(draft, class, program_symbol(draft->program, name, size)->text);
}

static void repair_type(Draft *draft) {
    Place place = find_culprit(draft, is_named_as_given);
    if (!place.link)
        return;
    draft->at = place.statement;
    bool misses_attribute = strstr(seen.message, "attribute") || strstr(seen.message, " method");
    if (misses_attribute && any_name(draft, next_quoted_name) && random_percent(draft->random, 85))
        supply_attributes(draft, place);
    else
        place_set(place, wanted_value(draft));
}

static void repair_value(Draft *draft, const Entry *entry) {
    Place place = find_culprit(draft, is_plain_data);
    unsigned choice = random_below(draft->random, 10);
    if (choice < 2 || !place.link) {
        if (action_of(*draft_last(draft)).receiver && random_percent(draft->random, 60))
            draft_share_argument(draft);
        else
            draft_add_argument(draft, entry);
        return;
    }
    draft->at = place.statement;
    const Symbol *word = choice < 5 && (*place.link)->op == OP_STR
                             ? any_name(draft, choice % 2 ? next_word : next_quoted_name)
                             : NULL;
    place_set(place, word ? node_named(draft->program, OP_STR, word, NULL)
                          : draft_value(draft, choice == 9 ? GENRE_RESULT : genre_of(draft, *place.link)));
}

static void repair_count(Draft *draft, const Entry *entry) {
    Node *call = action_of(*draft_last(draft)).node, **link = &call->child->next;
    draft->at = draft_last(draft);
    for (unsigned count = draft_argument_count(draft, entry); count; count--, link = &(*link)->next)
        if (!*link || !op_fits((*link)->op, 'e'))
            list_insert(link, draft_value(draft, GENRE_ANY));
    *link = NULL;
}

/* Gives `**kwargs` to the function that the message names. Returns whether that is one of the program's. */
static bool accept_keywords(Draft *draft, Node *node) {
    for (Node *child = node->child; child; child = child->next)
        if (accept_keywords(draft, child))
            return true;
    const char *name = node->op == OP_DEF ? strstr(seen.message, node->symbol->text) : NULL;
    if (!name || name[node->symbol->size] != '(' || tree_find(node_child(node, 1), OP_DOUBLE_STAR_PARAMETER))
        return false;
    *list_end(&node_child(node, 1)->child) =
        node_named(draft->program, OP_DOUBLE_STAR_PARAMETER, draft_symbol(draft, "kwargs"), NULL);
    return true;
}

bool draft_repair(Draft *draft) {
    const Step *last = &seen.steps[seen.step_count - 1];
    Node *call = action_of(*draft_last(draft)).node;
    if (!last->has_raised || !last->entry)
        return false;
    if (is_about_unknown_keyword(seen.message))
        return accept_keywords(draft, draft->program->body);
    bool is_call = call->op != OP_ATTR && last->entry->kind != ENTRY_USE;
    const Symbol *keyword =
        is_call && strstr(seen.message, "required keyword") ? any_name(draft, next_quoted_name) : NULL;
    draft->at = draft_last(draft);
    if (keyword)
        *list_end(&call->child) =
            node_named(draft->program, OP_KEYWORD, keyword, draft_value(draft, GENRE_ANY));
    else if (is_call && is_about_argument_count(seen.message))
        repair_count(draft, last->entry);
    else if (seen.is_type_error)
        repair_type(draft);
    else
        repair_value(draft, last->entry);
    return true;
}
