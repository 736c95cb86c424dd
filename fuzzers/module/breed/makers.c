/* Keeps the programs that make the subject's objects, and prefers those on which something can go wrong. */
#include "fuzzers/module/breed/attempt.h"

#include "fuzzers/program/codec.h"

enum {
    MOST_OPERATIONS_IN_MAKER = 3,
    MOST_EMPTY_MAKERS = 3
};

/* The tags of makers that are all alike. */
enum {
    TAG_EMPTY,
    TAG_WITH_SPY,
    TAG_OTHER
};

/* An iterator that gives nothing counts too. It takes a run to tell. */
static bool is_empty_instance(Draft *draft, const Type *type, const Symbol *name) {
    const Entry *test = member_named(type, ENTRY_METHOD, "__next__");
    bool is_iterator = test;
    test = test ? test : member_named(type, ENTRY_METHOD, "__len__");
    if (!test)
        return false;
    Node **end = draft->at = list_end(&draft->program->body->child);
    draft_bind(draft, node_named(draft->program, OP_CALL_METHOD, draft_symbol(draft, test->name),
                                 draft_global(draft, name)));
    Step step;
    bool has_run = attempt_aside(draft, &step);
    *(draft->at = end) = NULL;
    return has_run && (step.has_raised || (step.is_empty && !is_iterator));
}

static void shelve(Draft *draft, Type *type, const Symbol *name, uint64_t tag) {
    static Buffer maker;
    Random *random = draft->random;
    /* Spies are put in later, where they matter. But some types can be made from nothing else. */
    if (tree_find(draft->program->body, OP_CLASS)) {
        tag = TAG_WITH_SPY;
        if (type->makers.count > 2 && random_percent(random, 70))
            return;
    }
    tag = is_empty_instance(draft, type, name) ? TAG_EMPTY : tag;
    if (tag == TAG_EMPTY && type->makers.count >= MOST_EMPTY_MAKERS)
        return;
    Node **end = list_end(&draft->program->body->child);
    *end = node_over(draft->program, OP_EXPRESSION, draft_global(draft, name));
    program_encode(draft->program, &maker);
    *end = NULL;
    shelf_put(&type->makers, &maker, tag, random);
    /* A base's operations get their receivers from its own makers. */
    for (int depth = 0; (type = type_at(type->base)) && depth < LONGEST_LINEAGE; depth++)
        if (!type->is_constructed || random_percent(random, 10))
            shelf_put(&type->makers, &maker, tag, random);
}

/* Some types come only as an item of a result. */
static void shelve_item(Draft *draft, const Symbol *container, Type *type, unsigned index) {
    Node **end = draft->at = list_end(&draft->program->body->child);
    Node *item =
        node_pair(draft->program, OP_ITEM, draft_global(draft, container), node_int(draft->program, index));
    shelve(draft, type, draft_bind(draft, item), TAG_OTHER + random_bits(draft->random));
    *(draft->at = end) = NULL;
}

/* The type of the last statement's receiver, if the receiver is in a state worth having. */
static Type *type_of_useful_receiver(Draft *draft, const Step *step, const Symbol *receiver, bool is_novel) {
    const Entry *entry = step->entry;
    bool is_filled = step->has_mutated && !entry->releases && entry->kind == ENTRY_METHOD && is_novel;
    bool seldom_works = entry->successes < 3 && entry->calls > 20;
    if (!seldom_works && !(is_filled && random_percent(draft->random, 20)))
        return NULL;
    const Step *binding = step_binding(draft->program, receiver);
    return binding ? binding->result : NULL;
}

void learn_makers(Draft *draft, unsigned operations, uint64_t arguments, bool is_novel) {
    const Node *statement = *draft_last(draft), *receiver = action_of(statement).receiver;
    const Step step = seen.steps[seen.step_count - 1];
    const Entry *entry = step.entry;
    bool is_short = operations <= MOST_OPERATIONS_IN_MAKER;
    Type *made = step.result;
    Type *useful = receiver && is_short ? type_of_useful_receiver(draft, &seen.steps[seen.step_count - 1],
                                                                  receiver->symbol, is_novel)
                                        : NULL;
    if (made && (is_short || !made->makers.count)) {
        bool constructs = type_at(entry->type) == made && entry->kind == ENTRY_FUNCTION;
        bool is_first = is_new(feature(FEATURE_MAKER, entry, type_number(made)));
        made->is_constructed |= constructs;
        bool is_few = made->makers.count <= MOST_EMPTY_MAKERS;
        if ((is_novel || is_first || (is_few && random_percent(draft->random, 25))) &&
            (constructs || !made->is_constructed || random_percent(draft->random, is_first ? 5 : 1)))
            shelve(draft, made, name_bound_by(statement),
                   made->is_constructed && !constructs ? TAG_OTHER : mix(entry_number(entry), arguments));
    }
    if (step.item && !step.item->is_constructed && step.item->makers.count < SHELF_SIZE / 2 && is_novel)
        shelve_item(draft, name_bound_by(statement), step.item, step.item_index);
    if (useful)
        shelve(draft, useful, receiver->symbol, TAG_OTHER + 1 + entry_number(entry) % 4);
}
