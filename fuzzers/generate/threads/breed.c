/* A threaded program is an ordinary one with rounds between its statements. Its schedule is statements too,
 * so a pre-emption stays with the operation that it is aimed at whatever else is added or removed. */
#include "fuzzers/generate/threads/breed.h"

#include "fuzzers/generate/mutations.h"
#include "fuzzers/generate/threads/compose.h"

#include <string.h>

enum {
    FEWEST_ROUNDS = 2,
    MOST_ROUNDS = 6,
    LONGEST_PROGRAM = 52, /* in top-level statements */
    MAX_STACKED = 4
};

/* ---- Mutations ---- */

static bool is_preemption(Site site) {
    return (*site.link)->op == OP_PREEMPT;
}

static bool is_round(Site site) {
    return (*site.link)->op == OP_IN_TURN || (*site.link)->op == OP_AT_ONCE;
}

static bool is_function_body(Site site) {
    return site.parent->op == OP_DEF && (*site.link)->op == OP_BLOCK;
}

static bool is_immortalizing(Site site) {
    return (*site.link)->op == OP_IMMORTALIZE;
}

static bool is_unrepeatable(Site site) {
    return (*site.link)->op == OP_AT_ONCE || is_preemption(site);
}

static Node *pick(Builder *builder, bool (*is_wanted)(Site)) {
    Site site = builder_pick_site(builder, builder->program->body, is_wanted);
    return site.link ? *site.link : NULL;
}

/* The neighbours of a switch point that was worth stopping at often are too. */
static void move_preemptions(Builder *builder) {
    Sites *sites = &builder->sites;
    sites_collect(sites, builder->program->body);
    for (size_t i = 0; i < sites->count; i++) {
        if (!is_preemption(sites->items[i]) || builder_chance(builder, 30))
            continue;
        int64_t *delay = &(*sites->items[i].link)->number;
        int64_t near = (*delay & UINT16_MAX) + random_below(&builder->random, 7) - 3;
        *delay = near >= 0 && builder_chance(builder, 60) ? near : compose_delay(builder);
    }
}

/* In a thread's part or in a hook, which is inside the operation that entered it. */
static void interrupt_function(Builder *builder, const Style *style) {
    Node *body = pick(builder, is_function_body);
    if (!body)
        return;
    Node **link = &body->child;
    while (*link && (*link)->next && builder_chance(builder, 40))
        link = &(*link)->next;
    list_insert(link, builder_chance(builder, 70)   ? compose_interruption(builder, style)
                      : builder_chance(builder, 60) ? node_new(builder->program, OP_PASS_TURN)
                                                    : node_new(builder->program, OP_EXIT_THREAD));
}

static void exchange_threads(Builder *builder) {
    Node *round = pick(builder, is_round);
    if (!round)
        return;
    Node **link = &round->child;
    while ((*link)->next->next && (*link)->next->next->op != OP_ABSENT && builder_chance(builder, 50))
        link = &(*link)->next;
    Node *moved = list_remove(link);
    if ((*link)->op == OP_ABSENT)
        (*link)->op = OP_NONE;
    list_insert(&(*link)->next, moved);
}

static void move_statements(Builder *builder) {
    seek_statement(builder);
    Node **start = builder->cursor;
    do
        builder_advance(builder);
    while (*builder->cursor && builder_chance(builder, 60));
    compose_move(builder, start, compose_any_thread(builder), builder_chance(builder, 25));
}

static void add_round(Builder *builder, const Style *style) {
    if (builder_chance(builder, 20))
        compose_hand_over(builder, style);
    else
        compose_contest(builder, style);
}

static void mutate_once(Builder *builder, const Style *style) {
    unsigned ticket = random_below(&builder->random, 100);
    builder->action.operands = 0;
    if (ticket < 30) {
        builder_seek(builder, random_between(&builder->random, 1, builder->length));
        add_round(builder, style);
    } else if (ticket < 45) {
        interrupt_function(builder, style);
    } else if (ticket < 60) {
        exchange_threads(builder);
    } else if (ticket < 70) {
        move_statements(builder);
    } else {
        mutate_anyhow(builder);
    }
}

/* ---- The breeder ---- */

/* An object that other threads may have seen cannot be made immortal. */
static void finish(Builder *builder, const Style *style) {
    Program *program = builder->program;
    program->schedule = program_symbol(program, style->schedule, strlen(style->schedule));
    for (Node *statement; (statement = pick(builder, is_immortalizing));)
        *statement = (Node){.op = OP_PASS, .next = statement->next};
    /* The parent may have been made for another mode. */
    for (Node *statement; style->contest == OP_IN_TURN && (statement = pick(builder, is_unrepeatable));)
        statement->op = statement->op == OP_AT_ONCE ? OP_IN_TURN : OP_PASS_TURN;
}

static void generate(Builder *builder, const void *context) {
    const Style *style = context;
    scenario_fill(builder, random_between(&builder->random, 2, 8));
    for (unsigned count = random_between(&builder->random, FEWEST_ROUNDS, MOST_ROUNDS);
         count && builder->length < LONGEST_PROGRAM; count--) {
        if (builder_chance(builder, 15))
            scenario_emit(builder);
        add_round(builder, style);
    }
    for (unsigned count = random_below(&builder->random, 3); count; count--)
        move_statements(builder);
    while (builder_chance(builder, style->interruption == OP_PASS_TURN ? 70 : 30))
        interrupt_function(builder, style);
    finish(builder, style);
}

static void mutate(Builder *builder, const Program *donor, const void *context) {
    const Style *style = context;
    if (donor && donor->schedule->size)
        mutate_splice(builder, donor);
    for (unsigned count = random_below(&builder->random, MAX_STACKED + 1); count; count--)
        mutate_once(builder, style);
    for (unsigned tries = 0; builder->length > LONGEST_PROGRAM && tries < 8; tries++)
        mutate_delete(builder);
    move_preemptions(builder);
    finish(builder, style);
}

const Breeder *threads_breeder(const char *mode, bool for_oracle) {
    static const Style styles[] = {
        {.schedule = "scheduled", .contest = OP_AT_ONCE, .interruption = OP_PREEMPT},
        {.schedule = "free", .contest = OP_AT_ONCE, .interruption = OP_PREEMPT},
        {.schedule = "cross-checked", .contest = OP_IN_TURN, .interruption = OP_PASS_TURN},
    };
    static Style style;
    static const Breeder breeder = {.generate = generate, .mutate = mutate, .context = &style};
    for (size_t i = 0; mode && i < COUNT_OF(styles); i++) {
        if (strcmp(styles[i].schedule, mode) == 0) {
            style = styles[i];
            style.loops = for_oracle && style.contest == OP_AT_ONCE;
            return &breeder;
        }
    }
    return NULL;
}
