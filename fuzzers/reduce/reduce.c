/* Runs the passes to a fixed point. The cost never rises and no candidate is tried twice, so they end. */
#include "fuzzers/reduce/reduce.h"

#include "fuzzers/program/codec.h"
#include "fuzzers/program/text.h"
#include "fuzzers/reduce/reducer.h"

/* Lines weigh most, then nodes, then how far a node is from the plainest of its kind. */
static size_t tree_cost(const Node *node) {
    size_t cost = is_statement(node) ? 16 : node->op == OP_ABSENT ? 0 : 4;
    Payload payload = op_table[node->op].payload;
    if (node->op != OP_NONE && node->op != OP_ABSENT)
        cost += is_literal(node) ? 1 : 4;
    if (payload == PAYLOAD_NUMBER)
        cost += (node->number != 0) + (node->number != 0 && node->number != 1);
    else if (payload != PAYLOAD_NONE && is_literal(node))
        cost += 3;
    for (const Node *child = node->child; child; child = child->next)
        cost += tree_cost(child);
    return cost;
}

static size_t program_cost(const Program *program) {
    return tree_cost(program->body) + program->collect_always + (program->failing_allocation != 0);
}

static void restore_best(Reducer *reducer) {
    program_decode(reducer->program, (const uint8_t *)reducer->best->data, reducer->best->size);
    sites_collect(&reducer->sites, reducer->program->body);
}

/* Remembers the bytes, and says whether they are new. */
static bool is_untried(Reducer *reducer, const Buffer *bytes) {
    uint64_t hash = hash_bytes(bytes->data, bytes->size);
    const uint64_t *tried = (const uint64_t *)reducer->tried.data;
    for (size_t i = 0; i < reducer->tried.size / sizeof hash; i++)
        if (tried[i] == hash)
            return false;
    buffer_bytes(&reducer->tried, &hash, sizeof hash);
    return true;
}

bool reducer_try(Reducer *reducer) {
    Buffer *candidate = &reducer->candidate;
    if (reducer->avoids_folding)
        tree_prevent_folding(reducer->program, reducer->program->body);
    size_t cost = program_cost(reducer->program);
    program_encode(reducer->program, candidate);
    bool kept = cost <= reducer->best_cost && is_untried(reducer, candidate) &&
                reducer->still_fails((const uint8_t *)candidate->data, candidate->size, reducer->context);
    if (kept) {
        reducer->best_cost = cost;
        reducer->best->size = 0;
        buffer_bytes(reducer->best, candidate->data, candidate->size);
    }
    restore_best(reducer);
    return kept;
}

void reducer_edit_sites(Reducer *reducer, Edit *edit) {
    for (size_t site = 0; site < reducer->sites.count; site++)
        for (unsigned number = 0;
             site < reducer->sites.count && edit(reducer, reducer->sites.items[site], number);)
            number = reducer_try(reducer) ? 0 : number + 1;
}

Node **last_statement(Program *program) {
    Node **link = &program->body->child;
    while (*link && (*link)->next)
        link = &(*link)->next;
    return link;
}

bool replace_site(Site site, Node *list) {
    for (Node *node = list; node; node = node->next)
        node->line = node->line ? node->line : (*site.link)->line;
    list_replace(site.link, list);
    return true;
}

void program_reduce(Buffer *encoded, bool (*still_fails)(const uint8_t *data, size_t size, void *context),
                    void *context) {
    Reducer reducer = {
        .program = program_new(), .still_fails = still_fails, .context = context, .best = encoded};
    restore_best(&reducer);
    reducer.best_cost = program_cost(reducer.program);
    reducer.avoids_folding = !tree_prevent_folding(reducer.program, reducer.program->body);
    restore_best(&reducer);
    is_untried(&reducer, encoded);
    size_t cost;
    do {
        cost = reducer.best_cost;
        reduce_faults(&reducer);
        reduce_by_deleting(&reducer);
        reduce_switches(&reducer);
        reduce_by_unwrapping(&reducer);
        reduce_by_hoisting(&reducer);
        reduce_by_adopting(&reducer);
        reduce_by_simplifying(&reducer);
        reduce_by_inlining(&reducer);
    } while (reducer.best_cost < cost);
    reduce_by_renaming(&reducer);
    program_free(reducer.program);
    sites_free(&reducer.sites);
    buffer_free(&reducer.candidate);
    buffer_free(&reducer.tried);
}
