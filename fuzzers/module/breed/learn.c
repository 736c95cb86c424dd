/* Keeps a program as an example if its last statement did something new. */
#include "fuzzers/module/breed/attempt.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/module/breed/tactics.h"
#include "fuzzers/module/server/messages.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/program/text.h"

enum {
    MOST_OPERATIONS_IN_EXAMPLE = 5,
    TEXTS_TOLD_APART = 6, /* since a text often chooses a mode */
    SLOW_MICROSECONDS = 1500,
    DRIFT_PERCENT = 2 /* of the examples that show nothing new, which are kept all the same */
};

static struct {
    size_t count;
    uint64_t *hit, *known; /* 8 counters each; `known` only spares this runner the look-ups */
} edges;

void learning_start(void) {
    edges.count = find_foreign_counters();
    edges.hit = must_have(calloc(edges.count / 8 + 1, 8));
    edges.known = must_have(calloc(edges.count / 8 + 1, 8));
}

size_t coverage_counter_count(void) {
    return edges.count;
}

uint64_t hook_name_hash(const Symbol *name) {
    return *name->text == 'f' && name->size > 1 && name->text[1] <= '9' ? 0
                                                                        : hash_bytes(name->text, name->size);
}

static uint64_t hook_of(const Visit *visit) {
    return hook_name_hash(visit->function->symbol) + hash_bytes(visit->asked, strlen(visit->asked));
}

static bool has_new_edges(void) {
    bool is_any_new = false;
    if (!edges.count)
        return false;
    memset(edges.hit, 0, edges.count);
    merge_foreign_counters((uint8_t *)edges.hit, edges.count);
    for (size_t word = 0; word <= edges.count / 8; word++) {
        if (!(edges.hit[word] & ~edges.known[word]))
            continue;
        for (size_t i = word * 8; i < word * 8 + 8; i++) {
            if (((uint8_t *)edges.hit)[i] && !((uint8_t *)edges.known)[i]) {
                ((uint8_t *)edges.known)[i] = UINT8_MAX;
                is_any_new |= is_new(feature(FEATURE_EDGE, NULL, i));
            }
        }
    }
    return is_any_new;
}

void publish_features(Channel *channel) {
    const Step *last = &seen.steps[seen.step_count - 1];
    if (!last->has_raised)
        channel->features[feature(FEATURE_OUTCOME, last->entry, 0) % FEATURE_COUNT] = 1;
    for (const Visit *visit = seen.visits; visit < seen.visits + seen.visit_count; visit++)
        channel
            ->features[feature(FEATURE_HOOK, seen.steps[visit->step].entry, hook_of(visit)) % FEATURE_COUNT] =
            1;
    for (size_t i = 0; i < edges.count; i++)
        channel->features[i % FEATURE_COUNT] |= ((uint8_t *)edges.hit)[i] != 0;
}

/* Tells an empty container from a full one, and a spy from its like. */
static uint64_t kind_of_value(const Draft *draft, const Node *value, int depth) {
    if (value->op == OP_KEYWORD)
        return mix(hash_bytes(value->symbol->text, value->symbol->size),
                   kind_of_value(draft, value->child, depth));
    const Node *binding = value->op == OP_GLOBAL ? draft_binding(draft, value->symbol) : NULL;
    value = binding && binding->op == OP_ASSIGN ? binding->child : value;
    uint64_t kind = genre_of(draft, value);
    if (value->op == OP_LIST && value->child && depth)
        return mix(kind, kind_of_value(draft, value->child, depth - 1));
    if (value->op == OP_STR || value->op == OP_BYTES)
        return mix(kind << 1 | !value->symbol->size,
                   depth ? hash_bytes(value->symbol->text, value->symbol->size) % TEXTS_TOLD_APART : 0);
    return kind << 1 | !value->child;
}

static bool has_new_arguments(const Draft *draft, const Node *statement, const Entry *entry) {
    Action action = action_of(statement);
    bool is_any_new = false;
    unsigned position = 0;
    const Node *argument = action.kind == ENTRY_SET ? statement->child : action.node->child->next;
    for (; argument; argument = action.kind == ENTRY_SET ? NULL : argument->next)
        is_any_new |=
            is_new(feature(FEATURE_ARGUMENT, entry, mix(position++, kind_of_value(draft, argument, 1))));
    return is_new(feature(FEATURE_ARGUMENT, entry, position)) || is_any_new;
}

uint64_t kinds_of_arguments(const Draft *draft, const Node *statement) {
    Action action = action_of(statement);
    if (action.kind == ENTRY_SET)
        return kind_of_value(draft, statement->child, 0);
    uint64_t kinds = 0;
    for (const Node *argument = action.node->child->next; argument; argument = argument->next)
        kinds = mix(kinds, kind_of_value(draft, argument, 0));
    return kinds;
}

/* A plain function has no name that matters, but the keyword that it is given under has. */
static uint64_t role_of(const Node *function, const Node *call) {
    for (const Node *argument = call->child; argument; argument = argument->next)
        if (argument->op == OP_KEYWORD && argument->child->op == OP_GLOBAL &&
            argument->child->symbol == function->symbol)
            return hash_bytes(argument->symbol->text, argument->symbol->size);
    return hook_name_hash(function->symbol);
}

/* Returns 0, or a tag for the hook that was entered in a new place. */
static uint64_t new_hook(Entry *entry, const Node *call, uint64_t arguments, bool *is_for_engine,
                         Random *chance) {
    uint64_t tag = 0, first_tag = 0, context = 0;
    for (const Visit *visit = seen.visits; visit < seen.visits + seen.visit_count; visit++) {
        if (visit->step != seen.step_count - 1)
            continue;
        uint64_t role = role_of(visit->function, call);
        if (is_new(feature(FEATURE_HOOK, entry, role))) {
            entry->hooks++;
            first_tag = mix(role, 1);
            *is_for_engine = true;
        }
        bool has_raised = seen.steps[visit->step].has_raised;
        /* The hook before it tells one place in the callee from another. */
        uint64_t place = mix(hook_of(visit) + role, context + has_raised);
        if (is_new(feature(FEATURE_HOOK_PLACE, entry, mix(place, has_raised ? 0 : arguments))) ||
            random_percent(chance, has_raised ? 1 : 2 * DRIFT_PERCENT))
            tag = has_raised && entry->successes ? 1 : mix(role, 1);
        context = hook_name_hash(visit->function->symbol) << 1;
    }
    return first_tag ? first_tag : tag;
}

/* Returns how many of the subject's operations the program has, or 0 if one before the last failed. */
static unsigned count_operations(void) {
    unsigned count = 0;
    for (unsigned i = 0; i < seen.step_count; i++) {
        if (seen.steps[i].has_raised && i + 1 < seen.step_count)
            return 0;
        count += seen.steps[i].entry != NULL;
    }
    return count;
}

/* A description may lack the numbers of arguments and the keywords that a callee takes. */
static void learn_signature(Entry *entry, const Node *call, const Step *step) {
    const Node *last = last_child(call);
    if (entry->kind > ENTRY_METHOD || last->op == OP_DOUBLE_STAR)
        return;
    if (last->op != OP_KEYWORD) {
        size_t count = node_list_length(call->child->next);
        uint16_t bit = count < 16 ? (uint16_t)(1u << count) : 0;
        if (!step->has_raised)
            entry->refused_counts &= (uint16_t)~bit;
        else if (is_about_argument_count(seen.message))
            entry->refused_counts |= bit;
        return;
    }
    /* The message may be that of a function which the entry only passes its arguments on to. */
    entry->refuses_keywords =
        step->has_raised && (entry->refuses_keywords || strstr(seen.message, "no keyword"));
    entry->checks_keywords |= step->has_raised && is_about_unknown_keyword(seen.message);
    size_t used = strnlen(entry->parameters, sizeof entry->parameters);
    if (!step->has_raised && entry->checks_keywords &&
        used + last->symbol->size + 2 <= sizeof entry->parameters &&
        !words_have(entry->parameters, last->symbol->text))
        snprintf(entry->parameters + used, sizeof entry->parameters - used, "%s ", last->symbol->text);
}

bool learn(Draft *draft, const Buffer *encoded, uint64_t microseconds) {
    Random *chance = draft->random;
    const Node *statement = *draft_last(draft);
    const Step *step = &seen.steps[seen.step_count - 1];
    Entry *entry = step->entry;
    unsigned operations = count_operations();
    bool is_for_engine = has_new_edges();
    if (!entry || !operations || operations > MOST_OPERATIONS_IN_EXAMPLE)
        return false;
    entry->calls++;
    entry->is_slow = microseconds > SLOW_MICROSECONDS;
    if (entry->is_slow && entry->working.count && (!step->result || step->result->makers.count))
        return false;
    learn_signature(entry, action_of(statement).node, step);
    bool is_novel = is_new(feature(FEATURE_OUTCOME, entry, step->outcome)) || is_for_engine;
    uint64_t arguments = kinds_of_arguments(draft, statement),
             hook = new_hook(entry, action_of(statement).node, arguments, &is_for_engine, chance);
    if (hook) {
        shelf_put(&entry->hooked, encoded, hook, chance);
        is_novel |= random_percent(chance, entry->successes ? 10 : 60);
    }
    if (!step->has_raised) {
        is_for_engine |= !entry->successes++;
        is_novel |= has_new_arguments(draft, statement, entry);
        is_novel |= random_percent(chance, DRIFT_PERCENT);
    }
    uint64_t tag = step->has_raised ? step->outcome : seen.visit_count ? 0 : mix(arguments, step->outcome);
    if (is_novel)
        shelf_put(step->has_raised ? &entry->failing : &entry->working, encoded, tag, chance);
    if (!step->has_raised)
        learn_makers(draft, operations, arguments, is_novel);
    return is_for_engine;
}

void keep_as_disturbed(Draft *draft, Entry *entry, uint64_t tag) {
    static Buffer encoded;
    program_encode(draft->program, &encoded);
    shelf_put(&entry->disturbed, &encoded, tag, draft->random);
    entry->disturbances++;
}
