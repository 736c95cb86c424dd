/* Each example is bred from another, and keeps what its parent needed. This takes such remains out again, or
 * they would crowd out the parts that matter. */
#include "fuzzers/module/breed/attempt.h"

#include "fuzzers/program/codec.h"

enum {
    TRIES_AN_EXAMPLE = 10
};

/* What the last run showed, which a simpler example must show too. */
static uint64_t behaviour_of(Draft *draft) {
    const Step *last = &seen.steps[seen.step_count - 1];
    uint64_t hooks = 0;
    for (const Visit *visit = seen.visits; visit < seen.visits + seen.visit_count; visit++)
        hooks |= (uint64_t)(&seen.steps[visit->step] == last) << hook_name_hash(visit->function->symbol) % 64;
    uint64_t call =
        last->entry ? mix(entry_number(last->entry), kinds_of_arguments(draft, *draft_last(draft))) : 0;
    const Node *made = if_global((*draft_last(draft))->child);
    const Step *making = made ? step_binding(draft->program, made->symbol) : NULL;
    call += making ? type_number(making->result) : 0;
    return mix(mix(mix(call, hooks), last->outcome), __builtin_popcountll(raised_steps()));
}

static bool needs_other_statements(const Draft *draft, const Node *value) {
    return tree_find((Node *)value, OP_GLOBAL);
}

static void drop_method(Draft *draft) {
    Node **chosen = NULL;
    unsigned count = 0;
    for (Node *class = draft->program->body->child; class; class = class->next)
        for (Node **link = class->op == OP_CLASS ? &node_child(class, 3)->child : NULL; link && *link;
             link = &(*link)->next)
            chosen = random_below(draft->random, ++count) ? chosen : link;
    if (chosen)
        list_remove(chosen);
}

static void simplify_once(Draft *draft) {
    static Row plain = {"2* 1 | 'ab' | b'ab' | 3* [1, 2, 3] | None | {'a': 1}"};
    unsigned choice = random_below(draft->random, 10);
    Place place = draft_place(draft, draft_link(draft, 0), needs_other_statements);
    if (choice < 6 && place.link)
        place_set(place, draft_row(draft, &plain));
    else if (choice < 8)
        drop_method(draft);
    else if (action_of(*draft_last(draft)).node) /* A maker's calls are what fills its object. */
        draft_drop_earlier_call(draft);
    draft_prune(draft);
}

void simplify_example(Draft *draft, Shelf *shelf) {
    static Draft variant;
    static Buffer encoded;
    uint32_t position = shelf->count ? random_below(draft->random, shelf->count) : 0;
    if (!draft_take_at(draft, shelf, position) || !attempt(draft, WAY_CALL))
        return;
    uint64_t behaviour = behaviour_of(draft);
    draft_follow(&variant, draft);
    for (int tries = 0; tries < TRIES_AN_EXAMPLE && !is_bout_over(); tries++) {
        draft_copy(&variant, draft->program);
        simplify_once(&variant);
        program_encode(variant.program, &encoded);
        if (encoded.size >= shelf->examples[position].size || !attempt(&variant, WAY_CALL) ||
            behaviour_of(&variant) != behaviour)
            continue;
        shelf_shorten(shelf, position, &encoded);
        draft_copy(draft, variant.program);
    }
}
