/* Uses objects as their makers did not mean them to be used, and then goes on with the example. */
#include "fuzzers/module/breed/attempt.h"

#include <string.h>

enum {
    ABUSES_AN_EXAMPLE = 8
};

static Draft variant;

static unsigned last_position(const Draft *draft) {
    return (unsigned)node_list_length(draft->program->body->child) - 1;
}

static bool survey(Draft *base, Variables *variables) {
    draft_follow(&variant, base);
    if (!attempt(base, WAY_CALL))
        return false;
    note_variables(base, variables);
    return true;
}

static void emit_row(Draft *draft, Row *row, const Symbol *subject) {
    draft->it = draft_global(draft, subject);
    for (Node *list = draft_row(draft, row); list;) {
        Node *one = list_remove(&list);
        draft_emit(draft, is_statement(one) ? one : node_over(draft->program, OP_EXPRESSION, one));
    }
}

/* `T.__new__(T)` */
static Node *bare_instance(Draft *draft, Node *class) {
    class->next = node_copy(draft->program, class);
    return node_named(draft->program, OP_CALL_METHOD, &vocabulary[WORD___new__], class);
}

static void skip_init(Draft *draft, const struct Variable *victim) {
    Node *binding = *draft_link(draft, victim->position), *value = binding->child;
    if (value->op == OP_CALL &&
        (value->child->op == OP_GLOBAL || !strcmp(value->child->symbol->text, victim->type->path))) {
        list_replace(&binding->child, bare_instance(draft, node_copy(draft->program, value->child)));
    } else if (*victim->type->path) {
        list_replace(&binding->child, bare_instance(draft, draft_path(draft, victim->type->path)));
    } else {
        Node *name = draft_global(draft, name_bound_by(binding));
        Node *class = node_over(draft->program, OP_TYPE_OF, node_copy(draft->program, name));
        list_insert(&binding->next, node_pair(draft->program, OP_ASSIGN, bare_instance(draft, class), name));
    }
}

/* A state that is right but for one part gets past the first checks. */
static void emit_altered_state(Draft *draft, const Symbol *name) {
    static Row state = {"4* list(it_.__reduce__()[2]) | list(it_.__getstate__())"};
    static Row alteration = {
        "3* it_[0] = any_ | 3* it_[1] = any_ | 3* it_[2] = any_ | 3* it_[-1] = any_ | it_[-2] = any_"};
    draft->it = draft_global(draft, name);
    const Symbol *parts = draft_bind(draft, draft_row(draft, &state));
    emit_row(draft, &alteration, parts);
    Node *receiver = draft_global(draft, name);
    receiver->next = node_call(draft->program, WORD_tuple, draft_global(draft, parts));
    draft_bind(draft,
               node_named(draft->program, OP_CALL_METHOD, draft_symbol(draft, "__setstate__"), receiver));
}

/* Returns the entry that it used, or NULL. */
static const Entry *change_state(Draft *draft, const Symbol *name, const Type *type) {
    unsigned choice = random_below(draft->random, 10);
    const Entry *entry =
        choice < 6 ? member_named(type, ENTRY_METHOD, choice < 3 ? "__setstate__" : "__init__") : NULL;
    if (entry && choice < 2) {
        emit_altered_state(draft, name);
        return entry;
    }
    EntryKind kind = choice % 2 ? ENTRY_DELETE : ENTRY_SET;
    for (int tries = 0; !entry && tries < 30; tries++) {
        entry = random_member_of(type, draft->random);
        entry = entry && entry->kind == kind && (entry->successes || tries > 20) ? entry : NULL;
    }
    if (!entry) {
        draft_emit(draft, draft_mutation(draft, name, type));
        return NULL;
    }
    draft_emit(draft, random_percent(draft->random, 50) ? draft_recall(draft, entry, name)
                                                        : draft_guess(draft, entry, name));
    return entry;
}

/* A call that worked, but for one argument, fails half way. */
static void spoil_previous(Draft *draft) {
    Node **previous = draft_link(draft, last_position(draft) - 1);
    Place place = draft_place_in(draft, previous, NULL);
    draft->at = previous;
    if (place.link)
        place_set(place, draft_value(draft, GENRE_ANY));
}

void abuse_life_cycle(Draft *base) {
    Variables variables;
    if (!survey(base, &variables))
        return;
    for (int i = 0; i < ABUSES_AN_EXAMPLE && !is_bout_over(); i++) {
        draft_copy(&variant, base->program);
        unsigned position = last_position(&variant);
        const struct Variable *victim = choose_variable(&variant, &variables, position, true);
        if (!victim)
            return;
        const Symbol *name = name_of(&variant, victim);
        uint64_t way = WAY_UNINITIALIZED;
        variant.at = draft_link(&variant, position);
        if (i >= 2) {
            const Entry *abused = change_state(&variant, name, victim->type);
            way = mix(WAY_STATE, abused ? entry_number(abused) : 0);
            if (random_percent(variant.random, 30))
                spoil_previous(&variant);
        } else {
            if (i && random_percent(variant.random, 50))
                change_state(&variant, name, victim->type);
            skip_init(&variant, victim);
        }
        if (i)
            draft_aftermath(&variant, name, victim->type);
        attempt(&variant, way);
    }
}

/* An iterator, a view or a wrapper must notice that what it was made from has changed or died. */
void change_sources(Draft *base) {
    static Row drop = {"it_ = None | it_ = None; gc.collect()"};
    Variables variables;
    if (!survey(base, &variables) || !action_of(*draft_last(base)).receiver)
        return;
    for (int i = 0; i < ABUSES_AN_EXAMPLE / 2 && !is_bout_over(); i++) {
        draft_copy(&variant, base->program);
        const Symbol *receiver = action_of(*draft_last(&variant)).receiver->symbol;
        const struct Variable *variable =
            choose_variable(&variant, &variables, last_position(&variant), false);
        const Symbol *source = variable ? name_of(&variant, variable) : receiver;
        const Type *type = source == receiver ? NULL : variable->type;
        if (source == receiver) {
            Place place = draft_place(&variant, draft_link(&variant, 0), may_be_mutable);
            if (!place.link || (*place.statement)->op != OP_ASSIGN || !(*place.statement)->next)
                return;
            variant.at = place.statement;
            source = draft_hoist(&variant, place.link);
        }
        variant.at = draft_last(&variant);
        if (random_percent(variant.random, 40))
            draft_emit(&variant, draft_again(&variant, *variant.at));
        for (unsigned count = i ? random_between(variant.random, 1, 2) : 0; count; count--)
            draft_emit(&variant, draft_mutation(&variant, source, type));
        if (!i)
            emit_row(&variant, &drop, source);
        else if (random_percent(variant.random, 40))
            draft_filling(&variant, type, source);
        if (random_percent(variant.random, 25))
            draft_enlarge(&variant, draft_place(&variant, draft_link(&variant, 0), can_grow),
                          random_percent(variant.random, 50) ? MEDIUM : LARGE);
        draft_aftermath(&variant, receiver, base->near);
        attempt(&variant, WAY_SOURCE);
    }
}

static bool is_fresh_object(const Draft *draft, const Node *value) {
    return value->op != OP_GLOBAL && value->op != OP_BUILTIN && !is_literal(value);
}

/* If a call gives or takes a reference that it does not own, a few calls free the object under its owner. */
void drop_results(Draft *base) {
    static Row fresh = {"[1] | [[1], [2]] | object()"};
    for (int i = 0; i < 3; i++) {
        draft_follow(&variant, base);
        draft_copy(&variant, base->program);
        Place place = draft_place(&variant, draft_link(&variant, 0), i ? NULL : is_fresh_object);
        const Symbol *kept = NULL;
        if (place.link && (*place.statement)->op == OP_ASSIGN) {
            if (i)
                place_set(place, draft_row(&variant, &fresh));
            variant.at = place.statement;
            kept = draft_hoist(&variant, place.link);
        }
        variant.at = draft_last(&variant);
        for (int calls = 0; calls < 3; calls++)
            draft_emit(&variant, draft_again(&variant, *variant.at));
        draft_aftermath(&variant, NULL, NULL);
        if (kept)
            draft_bind(&variant, node_over(variant.program, OP_REPR, draft_global(&variant, kept)));
        attempt(&variant, WAY_REPETITION);
    }
}

void use_uninitialized(Draft *draft, const Entry *entry) {
    const Type *type = type_at(entry->type);
    if (!type || !*type->path || entry->kind == ENTRY_FUNCTION)
        return;
    draft_clear(draft);
    const Symbol *name = draft_bind(draft, bare_instance(draft, draft_path(draft, type->path)));
    draft_emit(draft, draft_guess(draft, entry, name));
    attempt(draft, WAY_UNINITIALIZED);
}

/* The subject's object that the last statement made or changed, if it ran. */
static const struct Variable *product_of(Draft *draft, const Variables *variables) {
    unsigned position = last_position(draft);
    const struct Variable *last = variables->count ? &variables->items[variables->count - 1] : NULL;
    bool was_made = last && last->position == position && last->type;
    return was_made && random_percent(draft->random, 70) ? last
                                                         : choose_variable(draft, variables, position, true);
}

static bool can_refer_back(const Draft *draft, const Node *value) {
    Genre genre = genre_of(draft, value);
    return value->op == OP_LIST || genre == GENRE_SPY || genre == GENRE_FUNCTION;
}

void close_cycles(Draft *base) {
    static Row to_list = {"it_.append(None)"}, to_object = {"it_.note = None"};
    Variables variables;
    if (!survey(base, &variables))
        return;
    draft_copy(&variant, base->program);
    const struct Variable *product = product_of(&variant, &variables);
    Place place = draft_place(&variant, draft_link(&variant, 0), can_refer_back);
    if (!product || !place.link || (*place.statement)->op != OP_ASSIGN)
        return;
    const Symbol *name = name_of(&variant, product);
    bool is_list = (*place.link)->op == OP_LIST;
    variant.at = place.statement;
    const Symbol *holder = draft_hoist(&variant, place.link);
    variant.at = list_end(&variant.program->body->child);
    emit_row(&variant, is_list ? &to_list : &to_object, holder);
    place_set(draft_place(&variant, draft_last(&variant), NULL), draft_global(&variant, name));
    if (!attempt(&variant, WAY_CYCLE))
        return;
    /* An operation that follows the cycle must notice that it does not end. */
    for (int i = 0; i < 2; i++)
        draft_aftermath(&variant, name, product->type);
    attempt(&variant, mix(WAY_CYCLE, 1));
}

void test_laws(Draft *base) {
    static Row laws = {LAWS "iterator_is_its_own_iterator(it_) |" LAWS
                            "traversal_reports_only_owned_references(it_)"};
    static Row pair = {LAWS "equal_objects_hash_alike(it_, variable_) |" LAWS
                            "equal_objects_hash_alike(it_, any_)"
                            "| " LAWS "equal_objects_hash_alike(it_, copy.copy(it_))"};
    static Row boxing = {"[it_]"}, drop = {"it_ = None"},
               weak = {LAWS "weak_references_die_with_their_target(it_)"};
    Variables variables;
    if (!survey(base, &variables))
        return;
    for (int i = 0; i < ABUSES_AN_EXAMPLE; i++) {
        draft_copy(&variant, base->program);
        const struct Variable *product = product_of(&variant, &variables);
        if (!product)
            return;
        const Symbol *name = name_of(&variant, product);
        if (i == 0) {
            variant.it = draft_global(&variant, name);
            const Symbol *box = draft_bind(&variant, draft_row(&variant, &boxing));
            emit_row(&variant, &drop, name);
            emit_row(&variant, &weak, box);
        } else if (i == 3) { /* a second object that is made in the same way */
            Node *call = node_copy(variant.program, (*draft_link(&variant, product->position))->child);
            const Symbol *second = draft_bind(&variant, call);
            emit_row(&variant, &pair, name);
            list_replace(&(*draft_last(&variant))->child->child->next->next, draft_global(&variant, second));
        } else {
            emit_row(&variant, i < 3 ? &laws : &pair, name);
        }
        /* A spy may break a law itself. */
        if (i < 3 || !tree_find(variant.program->body, OP_CLASS))
            attempt(&variant, mix(WAY_LAW, i < 3 ? (unsigned)i : 3));
    }
}

/* `for _ in range(LARGE): body` */
static Node *long_loop(Draft *draft, Node *body) {
    static Row count = {"range(1)"};
    Node *range = draft_row(draft, &count);
    last_child(range)->number = LARGE;
    range->next = draft_global(draft, draft_name(draft, 'v'));
    range->next->next = node_over(draft->program, OP_BLOCK, body);
    range->next->next->next = node_new(draft->program, OP_BLOCK);
    return node_over(draft->program, OP_FOR, range);
}

/* A long loop takes milliseconds, so each entry gets only a few. */
static bool is_due_for_loop(const Draft *draft, unsigned kind) {
    return is_new(feature(FEATURE_DEPTH, draft->entry, 4 * kind + random_below(draft->random, 4)));
}

/* The last statement makes or fills an object. This does so again and again, each time with the one before.
 */
void build_chain(Draft *base) {
    Variables variables;
    if (!survey(base, &variables) || tree_find(base->program->body, OP_DEF))
        return;
    const Step *step = &seen.steps[seen.step_count - 1];
    bool fills = step->has_mutated;
    const Type *type = step->entry ? type_at(step->entry->type) : NULL;
    if (!type || (!fills && step->result != type))
        return;
    draft_copy(&variant, base->program);
    Node *last = *draft_last(&variant), *link = node_copy(variant.program, last);
    const Symbol *name = fills ? action_of(last).receiver->symbol : name_bound_by(last);
    const Node *binding = draft_binding(&variant, name);
    Place place = draft_place(&variant, &link, NULL);
    if (!place.link || !binding || !is_due_for_loop(base, 0))
        return;
    const Symbol *previous = fills ? draft_name(&variant, 'v') : name;
    place_set(place, draft_global(&variant, previous));
    if (fills) {
        list_insert(&link, node_copy(variant.program, binding));
        list_insert(&link, node_pair(variant.program, OP_ASSIGN, draft_global(&variant, name),
                                     draft_global(&variant, previous)));
    }
    draft_emit(&variant, long_loop(&variant, link));
    for (unsigned count = random_below(base->random, 6); count; count--)
        draft_aftermath(&variant, name, type);
    attempt(&variant, WAY_CHAIN);
}

static bool is_list_or_dict(const Draft *draft, const Node *value) {
    return value->op == OP_LIST || value->op == OP_DICT;
}

/* Passes a list or dict that contains itself, or that is nested very deeply. */
void nest_argument(Draft *base) {
    static Row cycles[] = {{"it_.append(it_)"}, {"it_['a'] = it_"}};
    static Row wraps[] = {{"it_ = [it_]"}, {"it_ = {'a': it_}"}};
    if (!attempt(base, WAY_CALL) || seen.steps[seen.step_count - 1].has_raised)
        return;
    draft_follow(&variant, base);
    draft_copy(&variant, base->program);
    Place place = draft_place(&variant, draft_last(&variant), is_list_or_dict);
    if (!place.link)
        return;
    bool is_dict = (*place.link)->op == OP_DICT;
    variant.at = place.statement;
    const Symbol *name = draft_hoist(&variant, place.link);
    variant.it = draft_global(&variant, name);
    if (random_percent(base->random, 30) && is_due_for_loop(base, 1))
        draft_emit(&variant, long_loop(&variant, draft_row(&variant, &wraps[is_dict])));
    else
        emit_row(&variant, &cycles[is_dict], name);
    attempt(&variant, WAY_CHAIN);
}
