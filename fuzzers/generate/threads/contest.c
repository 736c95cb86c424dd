/* Most races take two operations on one object and a single switch inside one of them, as the work on PCT
 * found. So in a contest some threads lead with an action and are each stopped somewhere inside it, and then
 * the others do their worst to its operands.
 *
 * Only an object's owner can free it at once, unless the owner has exited. So the operands are often new,
 * made by a rival or by a thread that then exits, and hold the only references to their contents. */
#include "fuzzers/generate/threads/compose.h"

enum {
    MOST_RIVALRIES = 3
};

/* ---- Rivals ---- */

/* Half the time the register keeps its kind, so that later statements still make sense. */
static Node *dropping(Builder *builder, int variable) {
    bool replaces = builder_chance(builder, 50) && BIT(variable) & REGISTERS;
    return compose_assignment(
        builder, replaces ? compute_alike(builder, variable) : node_new(builder->program, OP_NONE), variable);
}

/* What the variables hold, and what holds them. */
static Variables surroundings(const Builder *builder, Variables variables) {
    Variables found = model_neighbours(&builder->model, variables);
    for (int other = 0; other < REGISTER_COUNT; other++)
        if (builder->model.values[other].related & variables & REGISTERS)
            found |= BIT(other);
    return found & ~variables & ~FUNCTIONS;
}

static bool makes_an_object(const Node *node) {
    return node->op == OP_CALL || (node->op >= OP_TUPLE && node->op <= OP_DICT) || node->op == OP_CELL;
}

/* Moves an operand that the statement would make for itself into a register, where other threads reach it. */
static void share_operand(Builder *builder, Node *statement, Caller *caller) {
    if (statement->op != OP_SHOW || !statement->child->child)
        return;
    for (Node **link = &statement->child->child->next; *link; link = &(*link)->next) {
        if (!makes_an_object(*link) || needs_its_operands(statement->child) ||
            statement->child->op == OP_LAMBDA)
            continue;
        builder->action.operands = caller->operands;
        int home = builder_home(builder, *link);
        Node *operand = list_remove(link);
        list_insert(link, node_variable(builder->program, home));
        builder_emit(builder, compose_assignment(builder, operand, home));
        caller->operands |= BIT(home);
        return;
    }
}

static void swap_variables(Node *node, const Symbol *one, const Symbol *other) {
    if (is_variable(node) && (node->symbol == one || node->symbol == other))
        node->symbol = node->symbol == one ? other : one;
    for (Node *child = node->child; child; child = child->next)
        swap_variables(child, one, other);
}

/* The same statement, and if it has two operands of a kind, perhaps with their roles exchanged. */
static Node *mirror_image(Builder *builder, const Caller *caller) {
    Node *copy = node_copy(builder->program, caller->statement);
    Variables operands = variables_in(copy) & (REGISTERS | CLASSES);
    int one = compose_any_variable(builder, operands);
    if (one == NO_VARIABLE)
        return copy;
    int other =
        compose_any_variable(builder, operands & ~BIT(one) & (BIT(one) & REGISTERS ? REGISTERS : CLASSES));
    if (other != NO_VARIABLE && builder_chance(builder, 75))
        swap_variables(copy, node_variable(builder->program, one)->symbol,
                       node_variable(builder->program, other)->symbol);
    return copy;
}

/* Something for another thread to do meanwhile. */
static Node *rivalry(Builder *builder, const Caller *caller) {
    unsigned ticket = random_below(&builder->random, 100);
    if (ticket < 12)
        return mirror_image(builder, caller);
    /* What cannot release anything, such as an iterator, depends on something that can. */
    bool is_passive =
        caller->subject == NO_VARIABLE || !(builder->model.values[caller->subject].kinds &
                                            builder->grammar->served[PURPOSE_RELEASE] & ~BIT(KIND_ITERATOR));
    int victim = builder_chance(builder, is_passive ? 70 : 20)
                     ? compose_any_variable(builder, surroundings(builder, caller->operands))
                     : NO_VARIABLE;
    if (victim == NO_VARIABLE)
        victim = caller->subject != NO_VARIABLE && builder_chance(builder, 65)
                     ? caller->subject
                     : compose_any_variable(builder, caller->operands);
    if (victim == NO_VARIABLE || ticket < 15)
        return compose_collection(builder);
    if (ticket < 22)
        return dropping(builder, victim);
    Node *statements = ticket < 60 ? action_on(builder, victim, PURPOSE_RELEASE) : NULL;
    return statements ? statements : action_on(builder, victim, ticket < 90 ? PURPOSE_DISTURB : PURPOSE_USE);
}

/* ---- The lead ---- */

/* Of a kind that can change, whose contents are put in order first. */
static int prepare_subject(Builder *builder) {
    const Grammar *grammar = builder->grammar;
    Kinds kinds = grammar->served[PURPOSE_RELEASE] & TYPE_KINDS;
    if (builder_chance(builder, 50))
        kinds &= BIT(KIND_LIST) | BIT(KIND_DICT) | BIT(KIND_SET) | BIT(KIND_CELL) | BIT(KIND_CLASS) |
                 BIT(KIND_ITERATOR);
    Sort sort = builder_chance(builder, 20) ? SORT_object
                                            : grammar->kinds[random_member(&builder->random, kinds)].sort;
    int subject = expand_variable(builder, sort);
    while (builder_chance(builder, 55))
        builder_emit(builder, action_on(builder, subject, PURPOSE_PREPARE));
    return subject;
}

static Node *action_of_subject(Builder *builder, Caller *caller) {
    int subject = prepare_subject(builder);
    Node *statements = action_on(builder, subject, PURPOSE_USE), *last = statements;
    while (last->next)
        last = last->next;
    *caller = (Caller){.subject = subject,
                       .operands = BIT(subject) | (variables_in(last) & (REGISTERS | CLASSES)),
                       .statement = last};
    return statements;
}

/* Emits all that it needs, and gives the one statement that is to be interrupted. */
static Node *lead_action(Builder *builder, Caller *caller) {
    Node *statements = builder_chance(builder, 55) ? action_of_subject(builder, caller) : NULL;
    for (unsigned tries = 0; tries < 4 && !(statements && caller->operands); tries++)
        statements = action_expand(builder, builder_draw(builder, &builder_topic(builder)->actions),
                                   NO_VARIABLE, caller);
    while (statements->next)
        builder_emit(builder, list_remove(&statements));
    if (builder_chance(builder, 50))
        share_operand(builder, statements, caller);
    return statements;
}

/* Instances are mortal, where small ints and most strs are not. */
static Node *fresh_lead_action(Builder *builder, Caller *caller) {
    int carrier = compose_any_variable(builder, model_classes(&builder->model, BIT(KIND_OBJECT)));
    if (builder_chance(builder, 70))
        builder->model.bound &= ~REGISTERS;
    if (carrier != NO_VARIABLE && builder_chance(builder, 65))
        builder->context.carrier = carrier;
    Node *statement = lead_action(builder, caller);
    builder->context.carrier = NO_CLASS;
    return statement;
}

void compose_contest(Builder *builder, const Style *style) {
    Node **start = builder->cursor;
    Caller caller;
    Node *lead = fresh_lead_action(builder, &caller);
    /* All is chosen while the model still has the objects as the round will find them. */
    Node *leads[PROGRAM_MAX_THREADS - 1] = {lead}, *rivalries[MOST_RIVALRIES];
    unsigned lead_count = 1, rivalry_count = 0;
    builder->action.operands = caller.operands;
    while (lead_count < COUNT_OF(leads) && builder_chance(builder, 55))
        leads[lead_count++] = caller.subject == NO_VARIABLE || builder_chance(builder, 50)
                                  ? node_copy(builder->program, lead)
                                  : action_on(builder, caller.subject, PURPOSE_USE);
    do
        rivalries[rivalry_count++] = rivalry(builder, &caller);
    while (rivalry_count < MOST_RIVALRIES && builder_chance(builder, style->loops ? 75 : 45));
    builder->action.operands = 0;

    unsigned first_lead = builder_chance(builder, 60), rival = first_lead ? 0 : lead_count;
    if (builder_chance(builder, 35))
        compose_move(builder, start, PROGRAM_MAX_THREADS - 1, true);
    else
        compose_move(builder, start, builder_chance(builder, 75) ? rival : compose_any_thread(builder),
                     false);
    Parts parts = {0};
    /* The second time takes another path, through what the first has cached or changed. */
    bool rehearses = builder_chance(builder, 30);
    for (unsigned i = 0; i < lead_count; i++) {
        if (rehearses)
            compose_add(builder, &parts, first_lead + i, node_copy(builder->program, leads[i]));
        compose_add(builder, &parts, first_lead + i, leads[i]);
    }
    for (unsigned i = 0; i < rivalry_count; i++) {
        bool has_help = i && lead_count + 1 < PROGRAM_MAX_THREADS && builder_chance(builder, 30);
        compose_add(builder, &parts, has_help ? lead_count + 1 : rival, rivalries[i]);
    }
    compose_competition(builder, style, &parts, ((1u << lead_count) - 1) << first_lead);
    int survivor = compose_any_variable(builder, caller.operands);
    if (survivor != NO_VARIABLE && builder_chance(builder, 30))
        builder_emit(builder, action_on(builder, survivor, PURPOSE_USE));
}
