/* Mutations of the list of top-level statements. */
#include "fuzzers/generate/mutations.h"

static void seek_gap(Builder *builder) {
    builder_seek(builder, random_between(&builder->random, 1, builder->length));
}

/* Goes to just after a random statement, and returns a register that it mentions, or NO_VARIABLE. */
static int seek_register(Builder *builder) {
    Variables mentioned = variables_in(seek_statement(builder));
    builder_advance(builder);
    Variables registers = mentioned & builder->model.bound & REGISTERS;
    return registers ? (int)random_member(&builder->random, registers) : NO_VARIABLE;
}

bool mutate_insert_action(Builder *builder) {
    seek_gap(builder);
    builder_emit(builder, action_from(builder, builder_topic(builder)));
    return true;
}

bool mutate_insert_scenario(Builder *builder) {
    seek_gap(builder);
    scenario_emit(builder);
    return true;
}

bool mutate_insert_use(Builder *builder) {
    int variable = seek_register(builder);
    if (variable != NO_VARIABLE)
        builder_emit(builder, action_on(builder, variable,
                                        builder_chance(builder, 50) ? PURPOSE_USE : PURPOSE_DISTURB));
    return variable != NO_VARIABLE;
}

bool mutate_close_cycle(Builder *builder) {
    const TopicInfo *cycles = &builder->grammar->topics[TOPIC_cycle];
    if (!cycles->weight)
        return false;
    seek_gap(builder);
    builder_emit(builder, action_from(builder, cycles));
    return true;
}

/* The register gets a value of the same kind, so that later statements still make sense. */
bool mutate_drop_reference(Builder *builder) {
    int variable = seek_register(builder);
    if (variable == NO_VARIABLE)
        return false;
    Node *replacement = compute_alike(builder, variable);
    builder_emit(builder, node_pair(builder->program, OP_ASSIGN, replacement,
                                    node_variable(builder->program, variable)));
    return true;
}

/* Whether later statements would find a name unbound without the one at the cursor. */
static bool introduces_variable(const Builder *builder) {
    int variable = variable_bound_by(*builder->cursor);
    if (variable == NO_VARIABLE || builder->model.bound & BIT(variable))
        return false;
    for (const Node *later = (*builder->cursor)->next; later; later = later->next)
        if (variables_in(later) & BIT(variable))
            return true;
    return false;
}

bool mutate_delete(Builder *builder) {
    seek_statement(builder);
    unsigned length = builder->length;
    for (unsigned count = random_between(&builder->random, 1, 6);
         count && *builder->cursor && builder->length > 1; count--) {
        if (introduces_variable(builder)) {
            builder_advance(builder);
        } else {
            list_remove(builder->cursor);
            builder->length--;
        }
    }
    return builder->length < length;
}

bool mutate_duplicate(Builder *builder) {
    Node *copy = node_copy(builder->program, seek_statement(builder));
    while (*builder->cursor && builder_chance(builder, 70))
        builder_advance(builder);
    builder_emit(builder, copy);
    return true;
}

bool mutate_swap(Builder *builder) {
    if (!seek_statement(builder)->next || introduces_variable(builder))
        return false;
    Node *moved = list_remove(builder->cursor), **link = builder->cursor;
    do
        link = &(*link)->next;
    while (*link && builder_chance(builder, 50));
    list_insert(link, moved);
    return true;
}

bool mutate_regenerate_tail(Builder *builder) {
    unsigned dropped = random_below(&builder->random, builder->length < 20 ? builder->length : 20);
    builder->length -= dropped;
    builder_seek(builder, builder->length);
    *builder->cursor = NULL;
    unsigned length = builder->length + dropped + 1;
    scenario_fill(builder, length < MIN_STATEMENTS ? MIN_STATEMENTS : length);
    return true;
}

/* Brings along the donor's earlier definitions of the names that the piece needs and the program lacks. */
static void emit_definitions(Builder *builder, const Node *first, const Node *end, Variables needed) {
    Node *definitions = NULL;
    const Node *latest[GLOBAL_COUNT] = {0};
    for (const Node *node = first; node != end; node = node->next) {
        int variable = variable_bound_by(node);
        if (variable != NO_VARIABLE && variable < GLOBAL_COUNT)
            latest[variable] = node;
    }
    /* Registers come first, and are made from classes, which are made from earlier classes. */
    for (Variables done = builder->model.bound; needed & ~done;) {
        Variables missing = needed & ~done;
        int variable = missing & REGISTERS ? __builtin_ctzll(missing) : 63 - __builtin_clzll(missing);
        done |= BIT(variable);
        if (variable < GLOBAL_COUNT && latest[variable]) {
            list_insert(&definitions, node_copy(builder->program, latest[variable]));
            needed |= variables_in(latest[variable]);
        }
    }
    builder_emit(builder, definitions);
}

void mutate_splice(Builder *builder, const Program *donor) {
    unsigned donor_length = (unsigned)node_list_length(donor->body->child);
    const Node *start = node_child(donor->body, random_below(&builder->random, donor_length));
    Node *piece = NULL, **end = &piece;
    Variables needed = 0, defined = 0;
    const Node *node = start;
    for (unsigned count = random_between(&builder->random, 2, 12); count && node;
         count--, node = node->next) {
        int variable = variable_bound_by(node);
        defined |= variable == NO_VARIABLE ? 0 : BIT(variable);
        needed |= variables_in(node) & ~defined;
        *end = node_copy(builder->program, node);
        end = &(*end)->next;
    }
    seek_gap(builder);
    emit_definitions(builder, donor->body->child, start, needed);
    builder_emit(builder, piece);
}
