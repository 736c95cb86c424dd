/* At each entry of a hook in turn, does each thing that can hurt the C code that called it. */
#include "fuzzers/module/breed/attempt.h"

#include "fuzzers/program/text.h"

enum {
    VISITS_SWEPT = 3,
    TRIES_FOR_MUTATOR = 60,
    MOST_EMPTIED = 5,
    MOST_ENLARGED = 5,
    FRESH_VARIANTS = 4
};

typedef enum Attack {
    ATTACK_INTERRUPT,
    ATTACK_ENDING, /* another result, or an exception */
    ATTACK_CONTAINERS,
    ATTACK_RECEIVER,
    ATTACK_ANYTHING,
    ATTACK_COUNT
} Attack;

static const unsigned attacks_a_visit[ATTACK_COUNT] = {[ATTACK_INTERRUPT] = 1,
                                                       [ATTACK_ENDING] = 2,
                                                       [ATTACK_CONTAINERS] = 2,
                                                       [ATTACK_RECEIVER] = 5,
                                                       [ATTACK_ANYTHING] = 6};

typedef struct Target {
    unsigned function; /* its position among the program's definitions */
    unsigned step, arrival;
    uint64_t name;
} Target;

typedef struct Victim {
    const Symbol *name; /* NULL for none */
    const Type *type;
} Victim;

void note_variables(const Draft *draft, Variables *variables) {
    unsigned position = 0;
    variables->count = 0;
    for (const Node *statement = draft->program->body->child; statement;
         statement = statement->next, position++)
        if (statement->op == OP_ASSIGN && name_bound_by(statement) && !seen.steps[position].has_raised)
            variables->items[variables->count++] = (struct Variable){position, seen.steps[position].result};
}

const struct Variable *choose_variable(Draft *draft, const Variables *variables, unsigned position,
                                       bool of_subject) {
    const Node *statement = *draft_link(draft, position);
    const Node *receiver = statement ? action_of(statement).receiver : NULL;
    const struct Variable *chosen = NULL;
    unsigned total = 0;
    for (const struct Variable *one = variables->items; one < variables->items + variables->count; one++) {
        if (one->position >= position || (of_subject && !one->type))
            continue;
        unsigned weight = receiver && name_of(draft, one) == receiver->symbol ? 4 : 1;
        if (random_below(draft->random, total += weight) < weight)
            chosen = one;
    }
    return chosen;
}

Node *draft_mutation(Draft *draft, const Symbol *receiver, const Type *type) {
    static Row of_builtin = {
        "12* it_.clear() | 2* it_.pop() | it_.popitem() | it_.extend(it_ * 50) | it_.append(any_)"
        "| it_.update({1: [1], 2: [2], 3: [3], 4: [4], 5: [5], 6: [6], 7: [7]})"
        "| it_.__setitem__(key_, any_) | it_.__setitem__(0, any_) | it_.close() | it_.release()"};
    const Entry *entry = type ? random_member_of(type, draft->random) : NULL;
    if (!entry) {
        draft->it = draft_global(draft, receiver);
        return node_over(draft->program, OP_EXPRESSION, draft_row(draft, &of_builtin));
    }
    /* One that frees memory and takes nothing, such as `clear` or `close`, does the most harm. */
    unsigned wish = random_below(draft->random, 10), best = 0;
    for (int tries = wish < 9 ? TRIES_FOR_MUTATOR : 0; tries; tries--) {
        const Entry *rival = random_member_of(type, draft->random);
        bool is_simple = !rival->least && rival->kind == ENTRY_METHOD;
        unsigned score =
            rival->mutates + (wish < 6 && rival->releases) * 2 + (wish < 4 && rival->mutates && is_simple);
        entry = score > best ? rival : entry;
        best = score > best ? score : best;
    }
    return random_percent(draft->random, 85) ? draft_recall(draft, entry, receiver)
                                             : draft_guess(draft, entry, receiver);
}

void draft_aftermath(Draft *draft, const Symbol *receiver, const Type *type) {
    const Symbol *result = name_bound_by(*draft_last(draft));
    draft->at = list_end(&draft->program->body->child);
    if (result && random_percent(draft->random, 60)) {
        Node *shown = node_over(draft->program, OP_REPR, draft_global(draft, result));
        draft_emit(draft, node_over(draft->program, OP_EXPRESSION, shown));
    }
    for (unsigned count = type ? random_below(draft->random, 3) : 0; count; count--) {
        const Entry *entry = random_member_of(type, draft->random);
        if (entry)
            draft_emit(draft, draft_recall(draft, entry, receiver));
    }
}

/* Counts definitions until it meets the wanted one or the count reaches `last`. */
static Node *find_definition(Node *node, const Node *wanted, unsigned *count, unsigned last) {
    if (node->op == OP_DEF && (node == wanted || (*count)++ == last))
        return node;
    for (Node *child = node->child; child; child = child->next) {
        Node *found =
            is_statement(child) || child->op == OP_BLOCK ? find_definition(child, wanted, count, last) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static Node **link_to(Draft *draft, const Node *statement) {
    Node **link = draft_link(draft, 0);
    while (*link != statement)
        link = &(*link)->next;
    return link;
}

/* Gives a container a name, so that a hook can reach it. NULL if it cannot have one before it is needed. */
static const Symbol *name_container(Draft *draft, Place place, const Node *running) {
    if (!place.link || mentions(*place.link, name_bound_by(*place.statement)))
        return NULL;
    bool is_in_hook = (*place.statement)->op == OP_CLASS || (*place.statement)->op == OP_DEF;
    if (is_in_hook && tree_find(*place.link, OP_LOCAL))
        return NULL;
    if (place.link == &(*place.statement)->child && name_bound_by(*place.statement))
        return name_bound_by(*place.statement);
    draft->at = is_in_hook && running != *place.statement ? link_to(draft, running) : place.statement;
    return draft_hoist(draft, place.link);
}

/* What a hook is to do. */
typedef struct Harm {
    Node *statements;
    uint64_t kind;
} Harm;

static void add_harm(Harm *harm, Node *statement) {
    Action action = action_of(statement);
    harm->kind = mix(harm->kind, action.name ? hash_bytes(action.name->text, action.name->size) : 0);
    list_insert(list_end(&harm->statements), statement);
}

/* Empties most containers that the program makes. The reducer finds the one that matters. */
static void empty_all(Draft *draft, Harm *harm, const Node *running) {
    static Row clear = {"it_.clear()"};
    for (int count = 0; count < MOST_EMPTIED; count++) {
        Place place = draft_place(draft, draft_link(draft, 0), is_container);
        const Symbol *name = name_container(draft, place, running);
        if (!name || is_used_in(harm->statements, name))
            continue;
        draft->it = draft_global(draft, name);
        list_insert(&harm->statements, node_over(draft->program, OP_EXPRESSION, draft_row(draft, &clear)));
    }
}

/* A call that replaces something does harm only if there is something to replace. So it may run beforehand
 * too. */
static void add_mutation(Draft *draft, Harm *harm, Victim victim, const Node *running) {
    draft->at = link_to(draft, running);
    Node *mutation = draft_mutation(draft, victim.name, victim.type);
    Action action = action_of(mutation);
    bool stores = action.kind == ENTRY_SET || (action.receiver && action.receiver->next);
    if (victim.type && random_percent(draft->random, 40)) {
        if (stores)
            draft_emit(draft, draft_again(draft, mutation));
        else
            draft_filling(draft, victim.type, victim.name);
    }
    add_harm(harm, mutation);
}

static void add_any_harm(Draft *draft, Harm *harm, Victim victim, const Node *running) {
    static Row drop = {"it_ = None"};
    static Row any_object = {"2* it_.__dict__.clear() | args_[0].clear() | args_[-1].clear() | gc.collect()"};
    unsigned choice = random_below(draft->random, 100);
    Place place =
        choice < 20 || !victim.name ? draft_place(draft, draft_link(draft, 0), may_be_mutable) : (Place){0};
    const Symbol *container = name_container(draft, place, running);
    draft->at = link_to(draft, running);
    draft->it = victim.name ? draft_global(draft, victim.name) : NULL;
    if (container)
        add_harm(harm, draft_mutation(draft, container, NULL));
    else if (choice < 32 || !victim.name)
        add_harm(harm, draft_again(draft, running));
    else if (choice < 35)
        add_harm(harm, draft_row(draft, &drop));
    else if (choice < 40)
        add_harm(harm, node_over(draft->program, OP_EXPRESSION, draft_row(draft, &any_object)));
    else
        add_mutation(draft, harm, victim, running);
}

static void insert_turn(Draft *draft, Node *function, unsigned arrival, Node *statements) {
    Node *turn = node_over(draft->program, OP_TURN, node_over(draft->program, OP_BLOCK, statements));
    turn->number = INT64_C(1) << arrival;
    list_insert(&node_child(function, 2)->child, turn);
}

static Victim victim_among(Draft *draft, const Variables *variables, unsigned position, bool of_subject) {
    const struct Variable *variable = choose_variable(draft, variables, position, of_subject);
    return variable ? (Victim){name_of(draft, variable), variable->type} : (Victim){0};
}

static Victim receiver_of(Draft *draft, const Variables *variables, const Node *statement) {
    const Node *receiver = action_of(statement).receiver;
    for (const struct Variable *one = variables->items; receiver && one < variables->items + variables->count;
         one++)
        if (name_of(draft, one) == receiver->symbol)
            return (Victim){receiver->symbol, one->type};
    return (Victim){0};
}

static void end_hook(Draft *draft, Harm *harm, const Node *function) {
    static Row declining = {"return NotImplemented"};
    static Row ending = {
        "6* return NotImplemented | 4* return any_ | 2* return int_ | return True | return False"
        "| return [object()] | 4* raise KeyError | raise StopIteration | raise AttributeError"};
    bool compares = list_has("__eq__,__ne__,__lt__,__gt__,__le__,__ge__", function->symbol->text);
    if (harm->statements && compares && random_percent(draft->random, 40))
        list_insert(list_end(&harm->statements), draft_row(draft, &declining));
    else if (!harm->statements || random_percent(draft->random, 30))
        list_insert(list_end(&harm->statements), draft_row(draft, &ending));
}

static void interrupt(Draft *draft, Node *function, unsigned arrival) {
    static Row raising = {"raise KeyboardInterrupt"};
    insert_turn(draft, function, arrival, draft_row(draft, &raising));
    if (attempt(draft, WAY_INTERRUPT) && random_percent(draft->random, 30))
        attempt_twin(draft);
}

static bool is_any_step_disturbed(void) {
    for (const Step *step = seen.steps; step < seen.steps + seen.step_count; step++)
        if (is_disturbed(step))
            return true;
    return false;
}

/* Enlarges what each statement before the running one gives to its object. */
static void enlarge_contents(Draft *draft, const Node *running, int size) {
    for (Node **link = draft_link(draft, 0); *link != running; link = &(*link)->next)
        if (action_of(*link).node)
            draft_enlarge(draft, draft_place_in(draft, link, can_repeat), size);
}

/* After a run in which a hook of the running statement did that harm. The aftermath follows `last`. */
static void follow_up(Draft *draft, Node *running, Node *last, uint64_t harm, bool is_later_visit) {
    const Step *step = seen.steps;
    for (const Node *statement = draft->program->body->child; statement != running;
         statement = statement->next)
        step++;
    if (!is_disturbed(step) || !step->entry)
        return;
    uint64_t effect = step->has_raised + 2 * step->was_changed + 4 * step->lost_block + 8 * is_later_visit;
    if (is_new(feature(FEATURE_HARM, step->entry, mix(harm, effect)))) {
        last->next = NULL;
        if (running == last)
            keep_as_disturbed(draft, step->entry, harm);
        amplify_disturbance(draft);
    } else if (step->was_changed && random_percent(draft->random, step->lost_block ? 70 : 40)) {
        enlarge_contents(draft, running,
                         step->lost_block && random_percent(draft->random, 80) ? LARGE : MEDIUM);
        attempt(draft, WAY_AMPLIFY);
    }
}

static void attack(Draft *draft, const Variables *variables, Target target, Attack kind) {
    Node *function = find_definition(draft->program->body, NULL, &(unsigned){0}, target.function);
    if (kind == ATTACK_INTERRUPT) {
        interrupt(draft, function, target.arrival);
        return;
    }
    /* Positions shift as statements are added. */
    Victim first = victim_among(draft, variables, target.step, false);
    Victim second = victim_among(draft, variables, target.step, false);
    Victim used = victim_among(draft, variables, target.step + 1, true);
    Node *running = *draft_link(draft, target.step), *last = *draft_last(draft);
    Victim receiver = receiver_of(draft, variables, running);
    Harm harm = {0};
    if (kind == ATTACK_CONTAINERS)
        empty_all(draft, &harm, running);
    if (kind == ATTACK_RECEIVER && receiver.type)
        add_mutation(draft, &harm, receiver, running);
    if (kind != ATTACK_ENDING && !harm.statements)
        add_any_harm(draft, &harm, first, running);
    uint64_t first_harm = harm.kind;
    if (kind != ATTACK_ENDING && random_percent(draft->random, kind == ATTACK_CONTAINERS ? 50 : 20))
        add_any_harm(draft, &harm, second, running);
    const Symbol *kept = harm.statements ? name_bound_by(harm.statements) : NULL;
    draft->at = link_to(draft, running);
    end_hook(draft, &harm, function);
    insert_turn(draft, function, target.arrival, harm.statements);
    draft_aftermath(draft, used.name, used.type);
    if (kept && random_percent(draft->random, 40))
        draft_bind(draft, node_over(draft->program, OP_REPR, draft_global(draft, kept)));
    if (attempt(draft, mix(WAY_HARM, target.name)))
        follow_up(draft, running, last, mix(target.name, first_harm), target.arrival > 0);
}

/* A stale pointer shows only if it leads to pages that are gone, or to an object that nothing else holds. */
void amplify_disturbance(Draft *base) {
    static Draft variant;
    if (!attempt(base, WAY_AMPLIFY) || !is_any_step_disturbed())
        return;
    Variables variables;
    note_variables(base, &variables);
    draft_follow(&variant, base);
    unsigned growable = 0;
    while (draft_place_at(base, growable, can_grow).link)
        growable++;
    unsigned enlarged = growable < MOST_ENLARGED ? growable : MOST_ENLARGED;
    unsigned start = growable ? random_below(base->random, growable) : 0;
    for (unsigned i = 0; i < 2 * enlarged + FRESH_VARIANTS && !is_bout_over(); i++) {
        draft_copy(&variant, base->program);
        Victim used = victim_among(&variant, &variables, MOST_STEPS, true);
        if (i < FRESH_VARIANTS)
            draft_freshen(&variant);
        else
            draft_enlarge(&variant,
                          draft_place_at(&variant, (start + (i - FRESH_VARIANTS) / 2) % growable, can_grow),
                          i % 2 ? MEDIUM : LARGE);
        draft_aftermath(&variant, used.name, used.type);
        attempt(&variant, WAY_AMPLIFY);
    }
}

void sweep(Draft *base) {
    static Draft variant;
    if (!attempt(base, WAY_CALL) || !seen.visit_count)
        return;
    Variables variables;
    note_variables(base, &variables);
    Target targets[VISITS_SWEPT];
    unsigned count = seen.visit_count < VISITS_SWEPT ? seen.visit_count : VISITS_SWEPT;
    for (unsigned i = 0; i < count; i++) {
        /* The last statement's visits come last, and are what the example is about. */
        const Visit *visit = &seen.visits[random_below(base->random, seen.visit_count)];
        if (count == seen.visit_count ||
            (visit->step + 1u < seen.step_count && random_percent(base->random, 70)))
            visit = &seen.visits[seen.visit_count - 1 - i];
        const Symbol *name = visit->function->symbol;
        targets[i] = (Target){0, visit->step, visit->arrival, hook_name_hash(name)};
        find_definition(base->program->body, visit->function, &targets[i].function, UINT32_MAX);
    }
    draft_follow(&variant, base);
    for (const Target *target = targets; target < targets + count; target++) {
        for (Attack kind = 0; kind < ATTACK_COUNT; kind++) {
            for (unsigned i = 0; i < attacks_a_visit[kind] && !is_bout_over(); i++) {
                draft_copy(&variant, base->program);
                attack(&variant, &variables, *target, kind);
            }
        }
    }
}
