/* At each entry of a hook in turn, does each thing that can hurt the C code that called it. */
#include "fuzzers/module/breed/attempt.h"

#include "fuzzers/program/text.h"

enum {
    VISITS_SWEPT = 3,
    HARMS_A_VISIT = 14,
    TRIES_FOR_MUTATOR = 60
};

typedef struct Target {
    unsigned function; /* its position among the program's definitions */
    unsigned step, arrival;
    uint64_t name;
} Target;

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

static bool is_mutable(const Draft *draft, const Node *value) {
    return value->op == OP_LIST || value->op == OP_DICT || value->op == OP_SET ||
           (value->op == OP_CALL && value->child->op == OP_BUILTIN && value->child->next);
}

/* Gives a container a name, so that a hook can empty it. */
static Node *empty_container(Draft *draft, Node **statement) {
    Place place = draft_place(draft, draft_link(draft, 0), is_mutable);
    if (!place.link || mentions(*place.link, name_bound_by(*place.statement)))
        return NULL;
    const Node *running = *statement;
    bool is_in_hook = (*place.statement)->op == OP_CLASS || (*place.statement)->op == OP_DEF;
    draft->at = is_in_hook && running != *place.statement ? statement : place.statement;
    const Symbol *name = draft_hoist(draft, place.link);
    return draft_mutation(draft, name, NULL);
}

static Node *draft_harm(Draft *draft, const struct Variable *victim, const Symbol *name, Node **statement) {
    static Row drop = {"it_ = None"};
    unsigned choice = random_below(draft->random, 100);
    Node *harm = choice < 22 || !victim ? empty_container(draft, statement) : NULL;
    if (harm)
        return harm;
    draft->at = statement;
    if (choice < 34 || !victim)
        return draft_again(draft, *statement);
    if (choice >= 37)
        return draft_mutation(draft, name, victim->type);
    draft->it = draft_global(draft, name);
    return draft_row(draft, &drop);
}

static void insert_turn(Draft *draft, Node *function, unsigned arrival, Node *statements) {
    Node *turn = node_over(draft->program, OP_TURN, node_over(draft->program, OP_BLOCK, statements));
    turn->number = INT64_C(1) << arrival;
    list_insert(&node_child(function, 2)->child, turn);
}

static void attack(Draft *draft, const Variables *variables, Target target, unsigned number) {
    static Row interrupt = {"raise KeyboardInterrupt"}, declining = {"return NotImplemented"};
    static Row ending = {
        "6* return NotImplemented | 4* return any_ | 2* return int_ | return True | return False"
        "| return [object()] | 3* raise KeyError | raise StopIteration | raise AttributeError"};
    Node *function = find_definition(draft->program->body, NULL, &(unsigned){0}, target.function);
    if (number == 0) {
        insert_turn(draft, function, target.arrival, draft_row(draft, &interrupt));
        if (attempt(draft, WAY_INTERRUPT) && random_percent(draft->random, 30))
            attempt_twin(draft);
        return;
    }
    const struct Variable *victim = choose_variable(draft, variables, target.step, false);
    const struct Variable *used = choose_variable(draft, variables, target.step + 1, true);
    const Symbol *name = victim ? name_of(draft, victim) : NULL,
                 *used_name = used ? name_of(draft, used) : NULL;
    Node **statement = draft->at = draft_link(draft, target.step), *running = *statement, *harms = NULL;
    for (unsigned count = number < 3 ? 0 : 1 + random_percent(draft->random, 20); count; count--) {
        list_insert(list_end(&harms), draft_harm(draft, victim, name, statement));
        for (statement = draft_link(draft, 0); *statement != running;)
            statement = &(*statement)->next;
    }
    const Symbol *kept = harms ? name_bound_by(harms) : NULL;
    draft->at = statement;
    bool compares = list_has("__eq__,__ne__,__lt__,__gt__,__le__,__ge__", function->symbol->text);
    if (harms && compares && random_percent(draft->random, 40))
        list_insert(list_end(&harms), draft_row(draft, &declining));
    else if (!harms || random_percent(draft->random, 30))
        list_insert(list_end(&harms), draft_row(draft, &ending));
    insert_turn(draft, function, target.arrival, harms);
    if (name && harms && random_percent(draft->random, 18))
        draft_enlarge(draft, random_percent(draft->random, 75) ? name : NULL);
    draft_aftermath(draft, used_name, used ? used->type : NULL);
    if (kept && random_percent(draft->random, 40))
        draft_bind(draft, node_over(draft->program, OP_REPR, draft_global(draft, kept)));
    attempt(draft, mix(WAY_HARM, target.name));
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
        targets[i] = (Target){0, visit->step, visit->arrival,
                              *name->text == 'f' ? 0 : hash_bytes(name->text, name->size)};
        find_definition(base->program->body, visit->function, &targets[i].function, UINT32_MAX);
    }
    variant.random = base->random;
    variant.near = base->near;
    for (unsigned i = 0; i < count * HARMS_A_VISIT && !is_bout_over(); i++) {
        draft_copy(&variant, base->program);
        attack(&variant, &variables, targets[i / HARMS_A_VISIT], i % HARMS_A_VISIT);
    }
}
