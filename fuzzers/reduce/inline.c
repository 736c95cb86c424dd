/* Drops an assignment to a variable by moving its value to where the variable is read: to the only such
 * place, or to all of them if the value is just another name. */
#include "fuzzers/reduce/reducer.h"

static bool is_read_of(Site site, const Node *variable) {
    const Node *node = *site.link;
    return is_variable(node) && node->symbol == variable->symbol && is_value_letter(site.letter);
}

static bool mentions(const Node *node, const Symbol *name) {
    bool found = is_variable(node) && node->symbol == name;
    for (const Node *child = node->child; child && !found; child = child->next)
        found = mentions(child, name);
    return found;
}

static bool inline_value(Reducer *reducer, Site site, unsigned number) {
    Node *assignment = unguarded(*site.link);
    if (number || !site.repeated || assignment->op != OP_ASSIGN)
        return false;
    const Node *value = assignment->child, *variable = value->next;
    if (!is_variable(variable) || variable->next || mentions(value, variable->symbol))
        return false;
    size_t reads = 0;
    const Sites *sites = &reducer->sites;
    for (size_t i = 0; i < sites->count; i++) {
        if (is_read_of(sites->items[i], variable) && needs_its_operands(sites->items[i].parent))
            return false;
        reads += is_read_of(sites->items[i], variable);
    }
    if (!reads || (reads > 1 && value->child))
        return false;
    /* Backwards, since a replacement makes the link of the next sibling stale. */
    for (size_t i = sites->count; i--;)
        if (is_read_of(sites->items[i], variable))
            replace_site(sites->items[i], node_copy(reducer->program, value));
    return replace_site(site, NULL);
}

void reduce_by_inlining(Reducer *reducer) {
    reducer_edit_sites(reducer, inline_value);
}
