#include "fuzzers/module/server/catalogue.h"

#include "fuzzers/generate/pattern.h"
#include "fuzzers/module/breed/draft.h"
#include "fuzzers/program/text.h"

enum {
    DEEPEST_VALUE = 3,
    NEIGHBOURS = 10 /* on each side of an entry */
};

static struct {
    const char *name;
    unsigned weight;
    Row row;
} genres[GENRE_ANY] = {
#define VALUES(genre, name, weight, text) [GENRE_##genre] = {name, weight, {text}},
#include "fuzzers/module/breed/values.def"
#undef VALUES
};

static Row keys = {"4* text_ | 4* int_ | 2* spy_ | object() | (int_, text_) | float_"};
static unsigned total_weight;

static void parse(Row *row) {
    static Program *store;
    store = store ? store : program_new();
    Buffer alternatives = {0};
    for (const char *text = row->text; *text;) {
        Alternative alternative = pattern_parse(store, &text);
        for (unsigned i = 0; i < alternative.weight; i++, row->count++)
            buffer_bytes(&alternatives, &alternative.first, sizeof(Pattern *));
    }
    row->alternatives = (const Pattern **)(void *)alternatives.data;
}

void values_start(void) {
    static const char *const paths[] = {"io.BytesIO",     "copy.copy",
                                        "pickle.dumps",   "objfuzz_laws.outcome",
                                        "types.CellType", "objfuzz_samples.generator"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        oracle_import(paths[i]);
    for (Genre genre = 0; genre < GENRE_ANY; genre++) {
        total_weight += genres[genre].weight;
        if (genres[genre].row.text)
            parse(&genres[genre].row);
    }
}

/* ---- Rows ---- */

static bool is_placeholder(const Pattern *pattern) {
    return pattern->op == OP_BUILTIN && pattern->symbol->text[pattern->symbol->size - 1] == '_';
}

static Node *item_of_it(Draft *draft) {
    const Node *binding = draft->it->op == OP_GLOBAL ? draft_binding(draft, draft->it->symbol) : NULL;
    const Node *display = binding && binding->op == OP_ASSIGN ? binding->child : draft->it;
    bool has_item = (display->op == OP_LIST || display->op == OP_TUPLE) && display->child;
    return has_item ? node_copy(draft->program, display->child) : draft_value(draft, GENRE_ANY);
}

static Node *fill_placeholder(Draft *draft, const char *name) {
    if (strcmp(name, "it_") == 0)
        return node_copy(draft->program, draft->it);
    if (strcmp(name, "item_") == 0)
        return item_of_it(draft);
    if (strcmp(name, "args_") == 0)
        return node_named(draft->program, OP_LOCAL, draft_symbol(draft, "args"), NULL);
    if (strcmp(name, "word_") == 0)
        return node_named(draft->program, OP_STR,
                          draft_symbol(draft, catalogue_word(draft->entry, draft->random)), NULL);
    if (strcmp(name, "key_") == 0)
        return draft_row(draft, &keys);
    Genre genre = 0;
    while (genre < GENRE_ANY && strcmp(name, genres[genre].name) != 0)
        genre++;
    return draft_value(draft, genre);
}

static Node *expand_list(Draft *draft, const Pattern *first);

static Node *expand(Draft *draft, const Pattern *pattern) {
    Program *program = draft->program;
    if (is_placeholder(pattern))
        return fill_placeholder(draft, pattern->symbol->text);
    const Pattern *first = pattern->child;
    if (pattern->op == OP_CALL_METHOD && first->op == OP_BUILTIN && !is_placeholder(first)) {
        char path[LONGEST_NAME];
        snprintf(path, sizeof path, "%s.%s", first->symbol->text, pattern->symbol->text);
        return node_pair(program, OP_CALL, draft_path(draft, path), expand_list(draft, first->next));
    }
    Node *node = node_over(program, pattern->op, expand_list(draft, first));
    if (op_table[node->op].payload >= PAYLOAD_BYTES)
        node->symbol = program_symbol(program, pattern->symbol->text, pattern->symbol->size);
    else
        node->number = pattern->payload ? pattern->payload->number : pattern->number;
    return node;
}

static Node *expand_list(Draft *draft, const Pattern *first) {
    Node *list = NULL;
    for (Node **end = &list; first; first = first->next, end = &(*end)->next)
        *end = expand(draft, first);
    return list;
}

Node *draft_row(Draft *draft, Row *row) {
    if (!row->count)
        parse(row);
    return expand_list(draft, row->alternatives[random_below(draft->random, row->count)]);
}

/* ---- Values ---- */

static Genre random_genre(Draft *draft) {
    Genre genre = 0;
    for (unsigned rest = random_below(draft->random, total_weight); rest >= genres[genre].weight; genre++)
        rest -= genres[genre].weight;
    return genre;
}

/* Types that were described one after the other are of one module, and tend to take each other. */
static const Type *likely_type(Draft *draft) {
    unsigned near = type_number(draft->near), count = knowledge->type_count;
    if (near && random_percent(draft->random, 50))
        return draft->near;
    if (near && random_percent(draft->random, 70))
        return type_at((uint16_t)(near + random_below(draft->random, 11) - 5));
    return type_at((uint16_t)(1 + random_below(draft->random, count)));
}

static const Symbol *earlier_variable(Draft *draft) {
    const Symbol *chosen = NULL;
    unsigned count = 0;
    for (Node **link = &draft->program->body->child; *link && link != draft->at; link = &(*link)->next)
        if (name_bound_by(*link) && !random_below(draft->random, ++count))
            chosen = name_bound_by(*link);
    return chosen;
}

/* What an encoder gives is what its decoder takes. */
static const Symbol *result_of_neighbour(Draft *draft) {
    for (int tries = 0; draft->entry && tries < 12; tries++) {
        uint64_t number =
            entry_number(draft->entry) + random_below(draft->random, 2 * NEIGHBOURS) - NEIGHBOURS;
        if (number <= knowledge->entry_count && knowledge->entries[number % MOST_ENTRIES].gives_data)
            return draft_result(draft, &knowledge->entries[number]);
    }
    return NULL;
}

/* NULL if there is none to be had. */
static Node *computed_value(Draft *draft, Genre genre) {
    if (genre == GENRE_FUNCTION)
        return draft_function(draft);
    if (genre == GENRE_SPY)
        return draft_small_spy(draft);
    if (genre == GENRE_CONSTANT) {
        const char *path = catalogue_constant(draft->random);
        return path ? draft_path(draft, path) : NULL;
    }
    const Symbol *name = genre == GENRE_INSTANCE ? draft_instance(draft, likely_type(draft))
                         : genre == GENRE_RESULT ? result_of_neighbour(draft)
                                                 : earlier_variable(draft);
    return name ? draft_global(draft, name) : NULL;
}

Node *draft_value(Draft *draft, Genre genre) {
    if (draft->depth >= DEEPEST_VALUE && genre > GENRE_FLAG)
        return node_over(draft->program, OP_LIST, node_int(draft->program, 1));
    genre = genre == GENRE_ANY ? random_genre(draft) : genre;
    draft->depth++;
    Node *value =
        genres[genre].row.text ? draft_row(draft, &genres[genre].row) : computed_value(draft, genre);
    draft->depth--;
    return value ? value : draft_value(draft, GENRE_ANY);
}

static Genre genre_of_call(const Draft *draft, const Node *callee) {
    if (callee->op != OP_BUILTIN)
        return GENRE_SPY;
    const char *name = callee->symbol->text;
    if (list_has("bytes,bytearray,memoryview", name))
        return GENRE_BYTES;
    if (list_has("range,frozenset,objfuzz_samples.generator", name))
        return GENRE_SEQUENCE;
    return entry_named(NULL, ENTRY_FUNCTION, name) ? GENRE_INSTANCE : GENRE_OTHER;
}

Genre genre_of(const Draft *draft, const Node *value) {
    const Node *binding = if_global((Node *)value) ? draft_binding(draft, value->symbol) : NULL;
    if (binding && binding->op != OP_ASSIGN)
        return binding->op == OP_DEF ? GENRE_FUNCTION : GENRE_TYPE;
    switch ((value = binding ? binding->child : value)->op) {
    case OP_INT:
    case OP_BIG_INT:
        return GENRE_INT;
    case OP_FLOAT:
        return GENRE_FLOAT;
    case OP_STR:
    case OP_REPR:
        return GENRE_TEXT;
    case OP_BYTES:
        return GENRE_BYTES;
    case OP_NONE:
    case OP_TRUE:
    case OP_FALSE:
        return GENRE_FLAG;
    case OP_TUPLE:
    case OP_LIST:
    case OP_SET:
    case OP_ITER:
    case OP_BINARY:
        return GENRE_SEQUENCE;
    case OP_DICT:
        return GENRE_MAPPING;
    case OP_BUILTIN:
    case OP_TYPE_OF:
        return GENRE_TYPE;
    case OP_CALL:
        return genre_of_call(draft, value->child);
    case OP_CALL_METHOD:
    case OP_ATTR:
        return GENRE_INSTANCE;
    default:
        return GENRE_OTHER;
    }
}

const char *class_of_display(const Node *value) {
    static const char *const names[OP_COUNT] = {
        [OP_INT] = "int",   [OP_BIG_INT] = "int", [OP_FLOAT] = "float",
        [OP_STR] = "str",   [OP_BYTES] = "bytes", [OP_TUPLE] = "tuple",
        [OP_LIST] = "list", [OP_SET] = "set",     [OP_DICT] = "dict"};
    return names[value->op];
}

bool is_container(const Draft *draft, const Node *value) {
    bool is_bytearray = value->op == OP_CALL && value->child->op == OP_BUILTIN &&
                        strcmp(value->child->symbol->text, "bytearray") == 0;
    return ((value->op == OP_LIST || value->op == OP_DICT || value->op == OP_SET) && value->child) ||
           is_bytearray;
}

bool may_be_mutable(const Draft *draft, const Node *value) {
    return is_container(draft, value) ||
           (value->op == OP_CALL && value->child->op == OP_BUILTIN && value->child->next);
}

bool can_repeat(const Draft *draft, const Node *value) {
    return ((value->op == OP_STR || value->op == OP_BYTES) && value->symbol->size) ||
           (value->op == OP_LIST && value->child);
}

bool can_grow(const Draft *draft, const Node *value) {
    return value->op == OP_INT || can_repeat(draft, value);
}

void draft_enlarge(Draft *draft, Place place, int size) {
    if (!place.link)
        return;
    Node *large = node_int(draft->program, size), *old = list_remove(place.link);
    if (old->op != OP_INT) {
        large = node_pair(draft->program, OP_BINARY, old, large);
        large->number = OPERATOR_MULTIPLY;
    }
    list_insert(place.link, large);
}

static bool is_lasting(const Draft *draft, const Node *value) {
    Genre genre = value->op == OP_GLOBAL ? GENRE_OTHER : genre_of(draft, value);
    return genre <= GENRE_SEQUENCE && !tree_find((Node *)value, OP_GLOBAL);
}

/* Fills the place with instances of one of the program's spies, so that the hooks run on both sides of a
 * comparison. The class moves to the start. Returns false if it has none. */
static bool fill_with_spies(Draft *draft, Place place) {
    for (Node **link = draft_link(draft, 0); *link; link = &(*link)->next) {
        Node *class = *link;
        if (class->op != OP_CLASS || node_child(class, 1)->child || (*place.statement)->op == OP_CLASS)
            continue;
        Node *spies = NULL;
        for (int i = 0; i < 3; i++)
            list_insert(&spies, node_over(draft->program, OP_CALL, draft_global(draft, class->symbol)));
        place_set(place, node_over(draft->program, OP_LIST, spies));
        list_remove(link);
        list_insert(draft_link(draft, 0), class);
        return true;
    }
    return false;
}

/* Keeps the type, or one that passes for it. Returns false if it cannot. */
static bool freshen_alike(Draft *draft, Place place) {
    static Row text = {"repr([it_])"}, bytes = {"bytearray(it_)"};
    Op op = (*place.link)->op;
    if (op != OP_STR && op != OP_BYTES)
        return false;
    draft->it = *place.link;
    place_set(place, draft_row(draft, op == OP_STR ? &text : &bytes));
    return true;
}

void draft_freshen(Draft *draft) {
    static Row one = {"2* [1] | object() | bytearray(b'a')"};
    static Row many = {"2* [[1], [2], [3]] | [object(), object(), object()]"};
    for (unsigned count = random_between(draft->random, 1, 2); count; count--) {
        Place place = draft_place(draft, draft_link(draft, 0), is_lasting);
        if (!place.link)
            return;
        if (random_percent(draft->random, 60) && freshen_alike(draft, place))
            continue;
        Genre genre = genre_of(draft, *place.link);
        bool can_be_many = genre == GENRE_SEQUENCE || genre == GENRE_TEXT || genre == GENRE_BYTES;
        if (can_be_many && random_percent(draft->random, 40) && fill_with_spies(draft, place))
            continue;
        place_set(place, draft_row(draft, can_be_many && random_percent(draft->random, 80) ? &many : &one));
    }
}
