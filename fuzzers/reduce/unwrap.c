/* Replaces a statement by a part of it: what it guards, one of its blocks, or just its first value. */
#include "fuzzers/reduce/reducer.h"

static Node *block_numbered(Node *statement, unsigned *number) {
    for (Node *part = statement->child; part; part = part->next) {
        Node *block = part->op == OP_HANDLER ? last_child(part) : part;
        if (block->op == OP_BLOCK && block->child && (*number)-- == 0)
            return block;
    }
    return NULL;
}

static bool unwrap(Reducer *reducer, Site site, unsigned number) {
    Node *statement = *site.link;
    Op op = statement->op;
    if (op == OP_GUARD)
        return number == 0 && replace_site(site, statement->child);
    if (!is_statement(statement) || op == OP_CLASS)
        return false;
    Node *block = block_numbered(statement, &number);
    if (block)
        return replace_site(site, block->child);
    bool has_value =
        op == OP_ASSIGN || op == OP_IF || op == OP_FOR || op == OP_WHILE || op == OP_ASSERT || op == OP_WITH;
    return has_value && number == 0 &&
           replace_site(site, node_over(reducer->program, OP_SHOW, list_remove(&statement->child)));
}

void reduce_by_unwrapping(Reducer *reducer) {
    reducer_edit_sites(reducer, unwrap);
}
