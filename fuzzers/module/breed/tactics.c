#include "fuzzers/module/breed/tactics.h"

#include "fuzzers/module/breed/attempt.h"
#include "fuzzers/module/server/clock.h"
#include "fuzzers/program/codec.h"

#include <string.h>

enum {
    ROUND_MICROSECONDS = 15000,
    RIVALS = 16, /* from which the entry with the least time is picked */
    CALLS_A_BOUT = 32,
    MOST_REPAIRS = 16,
    FULLY_CHARGED_MICROSECONDS = 2000,
    PROBES_A_BOUT = 4,
    MOST_PROBE_RUNS = 5
};

static Random chance;
static Draft draft = {.random = &chance};

/* The entry that is being attacked, and since when. */
static Entry *target;
static uint64_t target_since;

void charge_target(uint64_t microseconds) {
    uint64_t now = cpu_microseconds();
    /* Checking a leak or dying takes long, and would starve just the entries that have faults. */
    uint64_t spent = microseconds + now - target_since;
    if (target)
        target->microseconds +=
            spent < FULLY_CHARGED_MICROSECONDS ? spent : (spent + FULLY_CHARGED_MICROSECONDS) / 2;
    target_since = now;
}

void tactics_start(void) {
    values_start();
    learning_start();
}

/* ---- Learning to call ---- */

static bool draft_fresh(const Entry *entry) {
    draft_clear(&draft);
    const Symbol *receiver =
        entry->kind == ENTRY_FUNCTION ? NULL : draft_instance(&draft, type_at(entry->type));
    if (!receiver && entry->kind != ENTRY_FUNCTION)
        return false;
    if (receiver && random_percent(&chance, 20))
        draft_emit(&draft, draft_mutation(&draft, receiver, type_at(entry->type)));
    draft_emit(&draft, random_percent(&chance, 45) ? draft_recall(&draft, entry, receiver)
                                                   : draft_guess(&draft, entry, receiver));
    return true;
}

static Place likely_place(unsigned percent_in_last) {
    Place place =
        random_percent(&chance, percent_in_last) ? draft_place(&draft, draft_last(&draft), NULL) : (Place){0};
    return place.link ? place : draft_place(&draft, draft_link(&draft, 0), NULL);
}

static void repeat_last(void) {
    Node *again = node_copy(draft.program, *draft_last(&draft));
    if (name_bound_by(again))
        last_child(again)->symbol = draft_name(&draft, 'v');
    list_insert(draft_last(&draft), again);
}

static void mutate(const Entry *entry) {
    unsigned choice = random_below(&chance, 100);
    const Node *receiver = action_of(*draft_last(&draft)).receiver;
    Place place = likely_place(65);
    if (choice < 8) {
        repeat_last();
    } else if (choice < 16 && receiver) {
        draft.at = draft_last(&draft);
        draft_emit(&draft, draft_mutation(&draft, receiver->symbol, type_at(entry->type)));
    } else if (choice < 20 && receiver) {
        draft_share_argument(&draft);
    } else if (choice < 36 || !place.link) {
        draft_add_argument(&draft, entry);
    } else {
        draft.at = place.statement;
        place_set(place, draft_value(&draft, choice < 60 ? genre_of(&draft, *place.link) : GENRE_ANY));
    }
}

/* An example is often put on another receiver, or all of them would come to share one. */
static bool draft_from(const Entry *entry, const Shelf *shelf) {
    if (!shelf->count || entry->kind == ENTRY_FUNCTION || random_percent(&chance, 70))
        return draft_take(&draft, shelf);
    draft_clear(&draft);
    const Symbol *receiver = draft_instance(&draft, type_at(entry->type));
    if (receiver)
        draft_emit(&draft, draft_recall_from(&draft, shelf, entry, receiver));
    return receiver || draft_take(&draft, shelf);
}

static bool draft_example(const Entry *entry, unsigned percent_hooked, unsigned percent_failing) {
    return (random_percent(&chance, percent_hooked) && draft_from(entry, &entry->hooked)) ||
           (random_percent(&chance, percent_failing) && draft_from(entry, &entry->failing)) ||
           draft_from(entry, &entry->working) || draft_from(entry, &entry->failing);
}

/* Returns how many runs it took. */
static unsigned attempt_with_repairs(const Entry *entry) {
    unsigned runs = 1, most = entry->successes ? random_below(&chance, 4) : MOST_REPAIRS;
    for (draft_prune(&draft); attempt_and_learn(&draft, WAY_CALL); draft_prune(&draft), runs++) {
        if (runs > most || !draft_repair(&draft)) {
            if (random_percent(&chance, 50))
                attempt_twin(&draft);
            break;
        }
    }
    return runs;
}

static void explore(Entry *entry) {
    for (unsigned runs = 0; runs < CALLS_A_BOUT && !is_bout_over();) {
        if (random_percent(&chance, 60) && draft_example(entry, 20, 20)) {
            do
                mutate(entry);
            while (random_percent(&chance, 25));
            if (random_percent(&chance, 30))
                draft_drop_earlier_call(&draft);
        } else if (!draft_fresh(entry)) {
            use_uninitialized(&draft, entry);
            return;
        }
        if (random_percent(&chance, 2)) {
            draft_enlarge(&draft, draft_place(&draft, draft_link(&draft, 0), can_grow), LARGE);
            attempt(&draft, WAY_CALL);
        } else {
            runs += attempt_with_repairs(entry);
        }
    }
}

/* ---- Learning the hooks ---- */

/* The call that makes the receiver, so that the probe is a subclass of its type. */
static Place receivers_construction(void) {
    const Node *last = *draft_last(&draft), *receiver = action_of(last).receiver;
    const Node *binding = receiver ? draft_binding(&draft, receiver->symbol) : last;
    for (Node **link = draft_link(&draft, 0); *link; link = &(*link)->next)
        if (*link == binding && binding->op == OP_ASSIGN && binding->child->op == OP_CALL &&
            binding->child->child->op == OP_BUILTIN)
            return (Place){&(*link)->child, link};
    return (Place){0};
}

static bool add_asked_names(Node *class) {
    bool has_added = false;
    for (const Visit *visit = seen.visits; visit < seen.visits + seen.visit_count; visit++)
        if (*visit->asked && random_percent(&chance, 80))
            has_added |= probe_add(&draft, class, visit->asked);
    return has_added;
}

/* Returns whether the draft now has a probe that was entered. */
static bool add_probe(void) {
    Place place = random_percent(&chance, 20) ? receivers_construction() : (Place){0};
    place = place.link ? place : likely_place(55);
    if (!place.link)
        return false;
    Node *class = draft_probe(&draft, place, action_of(*draft_last(&draft)).name);
    for (int runs = 1;; runs++) {
        if (!attempt(&draft, WAY_PROBE) || !seen.visit_count)
            return false;
        if (runs == MOST_PROBE_RUNS || !add_asked_names(class))
            break;
    }
    probe_trim(&draft, class);
    return true;
}

/* An example is as short as it can be, so its receiver is often empty. */
static void maybe_fill_receiver(const Entry *entry) {
    const Node *receiver = action_of(*draft_last(&draft)).receiver;
    unsigned fillings = receiver && random_percent(&chance, 45) ? random_between(&chance, 1, 2) : 0;
    for (; fillings; fillings--) {
        draft.at = draft_last(&draft);
        draft_filling(&draft, type_at(entry->type), receiver->symbol);
    }
}

static void probe(const Entry *entry) {
    if (random_percent(&chance, 50))
        maybe_fill_receiver(entry);
    /* A second call can meet what the first has stored. */
    if (entry->mutates && random_percent(&chance, 30))
        repeat_last();
    if (!add_probe())
        return;
    /* What a hook gives may be of the wrong type. */
    for (int runs = 0; runs < MOST_PROBE_RUNS; runs++) {
        draft_prune(&draft);
        if (!attempt_and_learn(&draft, WAY_PROBE) || random_percent(&chance, 40) || !draft_repair(&draft))
            break;
    }
}

/* Stores an object that the last statement may release, so that its finalizer runs in the middle of that. */
static void plant_finalizer(void) {
    if (random_percent(&chance, 50))
        repeat_last();
    Node **end = draft_last(&draft), *last = list_remove(end);
    Place place = draft_place(&draft, draft_link(&draft, 0), NULL);
    *end = last;
    if (!place.link)
        return;
    draft.at = place.statement;
    place_set(place, draft_finalized(&draft));
    draft_prune(&draft);
    attempt_and_learn(&draft, WAY_PROBE);
}

/* ---- Bouts ---- */

static void misuse_example(Entry *entry, unsigned choice) {
    maybe_fill_receiver(entry);
    if (choice < 36) {
        abuse_life_cycle(&draft);
    } else if (choice < 48) {
        change_sources(&draft);
    } else if (choice < 56) {
        drop_results(&draft);
    } else if (choice < 66) {
        if (attempt(&draft, WAY_CALL))
            attempt_counts(&draft, true);
    } else if (choice < 80) {
        close_cycles(&draft);
    } else if (choice < 88) {
        if (entry->mutates || entry->kind == ENTRY_FUNCTION || choice == 87)
            test_laws(&draft);
    } else if (choice < 94) {
        if (entry->is_native && attempt(&draft, WAY_CALL) && !seen.visit_count &&
            !seen.steps[seen.step_count - 1].has_raised)
            attempt_allocations(&draft);
    } else if (choice < 97) {
        nest_argument(&draft);
    } else {
        build_chain(&draft);
    }
}

/* Varies a program in which a hook has freed something. */
static void revisit_disturbance(Entry *entry) {
    if (!draft_take(&draft, &entry->disturbed))
        return;
    unsigned choice = random_below(&chance, 100);
    if (choice < 35)
        maybe_fill_receiver(entry);
    if (choice < 60) {
        if (choice % 2)
            mutate(entry);
        amplify_disturbance(&draft);
    } else if (choice < 80) {
        sweep(&draft);
    } else if (add_probe()) {
        amplify_disturbance(&draft);
    }
}

static void simplify_examples(Entry *entry) {
    simplify_example(&draft, &entry->working);
    simplify_example(&draft, &entry->hooked);
    if (entry->kind == ENTRY_FUNCTION && type_at(entry->type))
        simplify_example(&draft, &type_at(entry->type)->makers);
}

/* Until a type can be made, the time of its members goes to its constructor. */
static Entry *entry_or_constructor(Entry *entry) {
    const Type *type = type_at(entry->type);
    Entry *constructor = type && !type->makers.count ? entry_named(NULL, ENTRY_FUNCTION, type->path) : NULL;
    return constructor && random_percent(&chance, 50) ? constructor : entry;
}

static void probe_examples(Entry *entry) {
    for (int i = 0; i < PROBES_A_BOUT && draft_example(entry, 25, 15); i++)
        probe(entry);
    for (int i = 0; i < PROBES_A_BOUT && entry->mutates && draft_take(&draft, &entry->working); i++)
        plant_finalizer();
}

static void sweep_example(Entry *entry) {
    if (!draft_from(entry, &entry->hooked))
        return;
    maybe_fill_receiver(entry);
    /* If that keeps the example from entering its hooks, little time is lost. */
    if (random_percent(&chance, 45))
        draft_freshen(&draft);
    if (random_percent(&chance, 30))
        draft_drop_earlier_call(&draft);
    sweep(&draft);
}

static void misuse_examples(Entry *entry) {
    for (int i = 0; i < 3 && draft_example(entry, 15, 10); i++)
        misuse_example(entry, random_below(&chance, 100));
}

static void aim_at(const Entry *entry) {
    draft.entry = entry;
    draft.near = type_at(entry->type);
}

static void bout(Entry *entry) {
    charge_target(0);
    attempts_begin_bout();
    target = entry;
    aim_at(entry = entry_or_constructor(entry));
    bool has_examples = entry->working.count || entry->failing.count, has_hooks = entry->hooked.count;
    const struct {
        void (*run)(Entry *);
        unsigned weight;
    } tactics[] = {{explore, entry->successes ? 25 : 300},
                   {simplify_examples, has_examples ? 6 : 0},
                   {probe_examples, !has_examples ? 0
                                    : has_hooks   ? 17
                                                  : 34},
                   {misuse_examples, !has_examples ? 0
                                     : has_hooks   ? 18
                                                   : 34},
                   {sweep_example, has_hooks ? 28 : 0},
                   {revisit_disturbance, entry->disturbed.count ? 9 : 0}};
    size_t chosen = 0;
    for (size_t i = 1, total = tactics[0].weight; i < COUNT_OF(tactics); i++)
        if (random_below(&chance, (unsigned)(total += tactics[i].weight)) < tactics[i].weight)
            chosen = i;
    tactics[chosen].run(entry);
}

/* An entry that enters hooks has more ways to go wrong, and yet more if they can free what it works on. */
static uint64_t weighted_time(const Entry *entry) {
    bool is_call = entry->kind == ENTRY_FUNCTION || entry->kind == ENTRY_METHOD;
    bool can_change = type_at(entry->type) && type_at(entry->type)->is_mutable;
    unsigned worth = !is_call ? 1 : entry->most || can_change ? 6 : 3;
    worth *= entry->hooks > 4 ? 4 : entry->hooks ? 3 : entry->successes ? 2 : 1;
    worth *= can_change || (entry->kind == ENTRY_FUNCTION && entry->type) ? 2 : 1;
    worth *= entry->disturbances > 10 ? 5 : entry->disturbances ? 3 : 2;
    return entry->microseconds * 8 / worth;
}

static Entry *neediest_entry(void) {
    Entry *chosen = NULL;
    for (int i = 0; i < RIVALS; i++) {
        Entry *rival =
            &knowledge->entries[(1 + random_below(&chance, knowledge->entry_count)) % MOST_ENTRIES];
        if (!chosen || weighted_time(rival) < weighted_time(chosen))
            chosen = rival;
    }
    return chosen;
}

/* Returns the entry of its last statement, or NULL. */
static Entry *replay(Channel *channel) {
    const Input *input = &channel->input;
    static Program *program;
    program = program ? program : program_new();
    if (program_header_fault(input->bytes, input->size))
        return NULL;
    program_decode(program, input->bytes, input->size);
    draft_copy(&draft, program);
    if (!attempt_and_learn(&draft, WAY_CALL))
        return NULL;
    publish_features(channel);
    return seen.steps[seen.step_count - 1].entry;
}

void fuzz_round(Channel *channel, bool breeds) {
    chance.state = channel->seed;
    attempts_begin_round(channel, &chance);
    memset(channel->features, 0, sizeof channel->features);
    attempts_begin_bout();
    target = NULL;
    Entry *chosen_by_engine = replay(channel);
    if (!breeds)
        return;
    uint64_t end = cpu_microseconds() + ROUND_MICROSECONDS;
    if (chosen_by_engine) {
        target_since = cpu_microseconds();
        aim_at(target = chosen_by_engine);
        sweep(&draft);
    }
    do
        bout(neediest_entry());
    while (target_since < end && !channel->fault.check);
    charge_target(0);
}
