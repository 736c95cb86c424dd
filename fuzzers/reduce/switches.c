/* Deleting removes the switches that do not matter. This pass frees those that do from the statements between
 * them and their operation, whose switch points their delays count. */
#include "fuzzers/reduce/reducer.h"

enum {
    MOST_DELAYS_TRIED = 128
};

/* With each shorter delay in turn: first without the next statement, then after it. */
static bool advance_preemption(Reducer *reducer, Site site, unsigned number) {
    Node *preemption = *site.link;
    if (preemption->op != OP_PREEMPT || !preemption->next || !preemption->next->next)
        return false;
    unsigned delays =
        (uint64_t)preemption->number < MOST_DELAYS_TRIED ? (unsigned)preemption->number : MOST_DELAYS_TRIED;
    if (number >= 2 * delays)
        return false;
    preemption->number = number % delays;
    Node *passed = list_remove(&preemption->next);
    if (number >= delays)
        list_insert(site.link, passed);
    return true;
}

static bool take_turns(Reducer *reducer, Site site, unsigned number) {
    Node *round = *site.link;
    if (round->op != OP_AT_ONCE || number)
        return false;
    round->op = OP_IN_TURN;
    return true;
}

void reduce_switches(Reducer *reducer) {
    if (!reducer->program->schedule->size)
        return;
    reducer_edit_sites(reducer, take_turns);
    reducer_edit_sites(reducer, advance_preemption);
}
