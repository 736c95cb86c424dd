/* Moves a statement out of a hook, into the place of the program's last one, which often only calls that
 * hook.
 */
#include "fuzzers/reduce/reducer.h"

static bool stands_alone(Node *statement) {
    Op op = unguarded(statement)->op;
    bool is_simple = op == OP_EXPRESSION || op == OP_SHOW || op == OP_ASSIGN || op == OP_DELETE;
    return is_simple && !tree_find(statement, OP_LOCAL) && !tree_find(statement, OP_FREE);
}

static bool hoist(Reducer *reducer, Site site, unsigned number) {
    Node *body = reducer->program->body;
    if (number || site.parent->op != OP_BLOCK || site.parent == body || !stands_alone(*site.link))
        return false;
    Node **last = last_statement(reducer->program);
    if (!stands_alone(*last))
        return false;
    last = (*last)->op == OP_GUARD ? &(*last)->child : last;
    *last = unguarded(list_remove(site.link));
    return true;
}

void reduce_by_hoisting(Reducer *reducer) {
    reducer_edit_sites(reducer, hoist);
}
