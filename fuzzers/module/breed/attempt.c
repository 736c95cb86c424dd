#include "fuzzers/module/breed/attempt.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/module/breed/tactics.h"
#include "fuzzers/module/server/checks.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/program/text.h"

enum {
    MOST_OPERATIONS_IN_EXAMPLE = 5,
    MOST_OPERATIONS_IN_MAKER = 3,
    BOUT_MICROSECONDS = 5000,
    SLOW_MICROSECONDS = 1500,
    DRIFT_PERCENT = 2 /* of the examples that show nothing new, which are kept all the same */
};

/* Keeps features of different meanings apart. */
enum {
    FEATURE_OUTCOME,
    FEATURE_ARGUMENT,
    FEATURE_HOOK,
    FEATURE_HOOK_PLACE,
    FEATURE_MAKER,
    FEATURE_EDGE
};

static Channel *channel;
static Random *chance;
static Buffer encoded;
static uint64_t bout_started, run_ended, run_microseconds;

static struct {
    size_t count;
    uint64_t *hit, *known; /* 8 counters each; `known` only spares this runner the look-ups */
} edges;

void attempts_start(void) {
    edges.count = find_foreign_counters();
    edges.hit = must_have(calloc(edges.count / 8 + 1, 8));
    edges.known = must_have(calloc(edges.count / 8 + 1, 8));
}

size_t coverage_counter_count(void) {
    return edges.count;
}

void attempts_begin_round(Channel *shared, Random *random) {
    channel = shared;
    chance = random;
}

void attempts_begin_bout(void) {
    bout_started = run_ended = cpu_microseconds();
}

static bool has_fault(void) {
    return channel->fault.check;
}

bool is_bout_over(void) {
    return has_fault() || run_ended - bout_started > BOUT_MICROSECONDS;
}

static void store(Input *input) {
    input->size = (uint32_t)encoded.size;
    memcpy(input->bytes, encoded.data, encoded.size);
}

static bool announce(const Draft *draft) {
    program_encode(draft->program, &encoded);
    if (encoded.size > LONGEST_INPUT || is_bout_over())
        return false;
    store(&channel->running);
    return true;
}

static bool is_sound(void) {
    if (seen.fault.check)
        channel->fault = seen.fault;
    return !seen.fault.check && !seen.was_cut && seen.step_count;
}

static bool run(Draft *draft, uint64_t way) {
    if (!announce(draft))
        return false;
    clear_foreign_counters();
    run_program(draft->program, program_resolve(draft->program), (RunSettings){.way = way, .random = chance});
    run_microseconds = cpu_microseconds() - run_ended;
    run_ended += run_microseconds;
    return is_sound() && seen.step_count == node_list_length(draft->program->body->child);
}

void attempt_counts(Draft *draft, bool watches) {
    if (!has_fault() && check_counts(draft->program, (RunSettings){.random = chance}, watches))
        is_sound();
}

void attempt_twin(Draft *draft) {
    if (!has_fault() && has_twin() && check_twin(draft->program, (RunSettings){.random = chance}))
        is_sound();
}

void attempt_allocations(Draft *draft) {
    draft->program->failing_allocation = 1;
    if (announce(draft) &&
        check_allocations(draft->program, (RunSettings){.way = WAY_ALLOCATION, .random = chance}))
        is_sound();
}

/* The first run of anything allocates for good, so the check starts with a second. */
static void follow_up_on_blocks(Draft *draft) {
    static Observation first;
    if (seen.blocks_left <= 0)
        return;
    first = seen;
    attempt_counts(draft, false);
    seen = first;
    uint64_t spent = cpu_microseconds() - run_ended;
    bout_started += spent;
    run_ended += spent;
    program_resolve(draft->program);
}

bool attempt(Draft *draft, uint64_t way) {
    if (!run(draft, way))
        return false;
    follow_up_on_blocks(draft);
    return !has_fault();
}

/* ---- Learning ---- */

static uint64_t feature(unsigned meaning, const Entry *entry, uint64_t what) {
    return mix(mix(meaning, entry ? entry_number(entry) : 0), what);
}

static uint64_t name_hash(const Symbol *name) {
    return *name->text == 'f' && name->size > 1 && name->text[1] <= '9' ? 0
                                                                        : hash_bytes(name->text, name->size);
}

static uint64_t hook_of(const Visit *visit) {
    return name_hash(visit->function->symbol) + hash_bytes(visit->asked, strlen(visit->asked));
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

void publish_features(void) {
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
        return mix(name_hash(value->symbol), kind_of_value(draft, value->child, depth));
    const Node *binding = value->op == OP_GLOBAL ? draft_binding(draft, value->symbol) : NULL;
    value = binding && binding->op == OP_ASSIGN ? binding->child : value;
    uint64_t kind = genre_of(draft, value);
    if (value->op == OP_LIST && value->child && depth)
        return mix(kind, kind_of_value(draft, value->child, depth - 1));
    if (value->op == OP_STR || value->op == OP_BYTES)
        return kind << 1 | !value->symbol->size;
    return kind << 1 | !value->child;
}

static bool has_new_arguments(const Draft *draft, const Node *statement, const Entry *entry,
                              unsigned meaning) {
    Action action = action_of(statement);
    bool is_any_new = false;
    unsigned position = 0;
    const Node *argument = action.kind == ENTRY_SET ? statement->child : action.node->child->next;
    for (; argument; argument = action.kind == ENTRY_SET ? NULL : argument->next)
        is_any_new |= is_new(feature(meaning, entry, mix(position++, kind_of_value(draft, argument, 1))));
    return is_new(feature(meaning, entry, position)) || is_any_new;
}

static uint64_t arguments_of(const Draft *draft, const Node *statement) {
    Action action = action_of(statement);
    if (action.kind == ENTRY_SET)
        return kind_of_value(draft, statement->child, 0);
    uint64_t kinds = 0;
    for (const Node *argument = action.node->child->next; argument; argument = argument->next)
        kinds = mix(kinds, kind_of_value(draft, argument, 0));
    return kinds;
}

/* Returns 0, or a tag for the hook that was entered in a new place. */
static uint64_t new_hook(Entry *entry, uint64_t arguments, bool *is_for_engine) {
    uint64_t tag = 0;
    uint64_t context = 0;
    for (const Visit *visit = seen.visits; visit < seen.visits + seen.visit_count; visit++) {
        if (visit->step != seen.step_count - 1)
            continue;
        if (is_new(feature(FEATURE_HOOK, entry, name_hash(visit->function->symbol)))) {
            entry->hooks++;
            *is_for_engine = true;
        }
        /* The hook before it tells one place in the callee from another. */
        uint64_t place = mix(hook_of(visit), context + seen.steps[visit->step].has_raised);
        bool has_raised = seen.steps[visit->step].has_raised;
        if (is_new(feature(FEATURE_HOOK_PLACE, entry, mix(place, has_raised ? 0 : arguments))) ||
            random_percent(chance, has_raised ? 1 : 2 * DRIFT_PERCENT))
            tag = has_raised && entry->successes ? 1 : mix(name_hash(visit->function->symbol), 1);
        context = name_hash(visit->function->symbol) << 1;
    }
    return tag;
}

static void shelve_maker(Draft *draft, Type *type, const Symbol *name, uint64_t tag) {
    static Buffer maker;
    /* Spies are put in later, where they matter. But some types can be made from nothing else. */
    if (tree_find(draft->program->body, OP_CLASS)) {
        tag = 0;
        if (type->makers.count > 2 && random_percent(chance, 70))
            return;
    }
    Node **end = list_end(&draft->program->body->child);
    *end = node_over(draft->program, OP_EXPRESSION, draft_global(draft, name));
    program_encode(draft->program, &maker);
    *end = NULL;
    shelf_put(&type->makers, &maker, tag, chance);
    /* A base's operations get their receivers from its own makers. */
    for (int depth = 0; (type = type_at(type->base)) && depth < 8; depth++)
        if (!type->is_constructed || random_percent(chance, 10))
            shelf_put(&type->makers, &maker, tag, chance);
}

/* Such a call mostly makes an empty object, on which little can go wrong. */
static bool has_empty_argument(const Node *statement) {
    const Node *last = last_child(action_of(statement).node);
    last = last->op == OP_KEYWORD ? last->child : last;
    Op op = last->op;
    return op == OP_STR || op == OP_BYTES ? !last->symbol->size
           : op == OP_INT                 ? !last->number
                          : (op == OP_LIST || op == OP_TUPLE || op == OP_DICT) && !last->child;
}

static void learn_makers(Draft *draft, const Node *statement, const Step *step, bool is_novel) {
    const Entry *entry = step->entry;
    Type *made = step->result;
    if (made) {
        bool constructs = type_at(entry->type) == made && entry->kind == ENTRY_FUNCTION;
        bool is_first = is_new(feature(FEATURE_MAKER, entry, UINT64_MAX - type_number(made)));
        made->is_constructed |= constructs;
        if ((is_novel || is_first || !made->makers.count) &&
            (constructs || !made->is_constructed || random_percent(chance, is_first ? 5 : 1)))
            shelve_maker(draft, made, name_bound_by(statement),
                         (made->is_constructed && !constructs) || has_empty_argument(statement)
                             ? 0
                             : mix(entry_number(entry), arguments_of(draft, statement)));
    }
    const Node *receiver = action_of(statement).receiver;
    bool is_filled = step->has_mutated && !entry->releases && entry->kind == ENTRY_METHOD && is_novel;
    /* If a call seldom works, the receiver on which it does is in a state worth having. */
    bool is_rare = entry->successes < 3 && entry->calls > 20;
    if (!receiver || !((is_filled && random_percent(chance, 20)) || is_rare))
        return;
    const Node *earlier = draft->program->body->child;
    for (unsigned i = 0; earlier != statement; i++, earlier = earlier->next)
        if (name_bound_by(earlier) == receiver->symbol && seen.steps[i].result)
            shelve_maker(draft, seen.steps[i].result, receiver->symbol, 1 + entry_number(entry) % 4);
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

static void learn(Draft *draft) {
    const Node *statement = *draft_last(draft);
    const Step *step = &seen.steps[seen.step_count - 1];
    Entry *entry = step->entry;
    unsigned operations = count_operations();
    bool is_for_engine = has_new_edges();
    if (!entry || !operations || operations > MOST_OPERATIONS_IN_EXAMPLE)
        return;
    entry->calls++;
    entry->is_slow = run_microseconds > SLOW_MICROSECONDS;
    if (entry->is_slow && entry->working.count && (!step->result || step->result->makers.count))
        return;
    bool is_novel = is_new(feature(FEATURE_OUTCOME, entry, step->outcome)) || is_for_engine;
    uint64_t arguments = arguments_of(draft, statement), hook = new_hook(entry, arguments, &is_for_engine);
    if (hook) {
        shelf_put(&entry->hooked, &encoded, hook, chance);
        is_novel |= random_percent(chance, entry->successes ? 10 : 60);
    }
    if (!step->has_raised) {
        is_for_engine |= !entry->successes++;
        is_novel |= has_new_arguments(draft, statement, entry, FEATURE_ARGUMENT);
        is_novel |= random_percent(chance, DRIFT_PERCENT);
        if (operations <= MOST_OPERATIONS_IN_MAKER)
            learn_makers(draft, statement, step, is_novel);
    } else if (!entry->successes && entry->most == ANY_ARITY && step->arguments_asked && is_novel) {
        entry->least = random_percent(chance, 70) ? step->arguments_asked : 0;
    }
    uint64_t tag = step->has_raised ? step->outcome : seen.visit_count ? 0 : mix(arguments, step->outcome);
    if (is_novel)
        shelf_put(step->has_raised ? &entry->failing : &entry->working, &encoded, tag, chance);
    if (is_for_engine && channel->offer_count < MOST_OFFERS)
        store(&channel->offers[channel->offer_count++]);
}

bool attempt_and_learn(Draft *draft, uint64_t way) {
    if (!run(draft, way))
        return false;
    learn(draft);
    follow_up_on_blocks(draft);
    return !has_fault();
}
