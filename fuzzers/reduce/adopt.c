/* Moves a function that is assigned to a class into the class's body: `def f(self): ...` and `K.hook = f`
 * become a method. */
#include "fuzzers/reduce/reducer.h"

/* The link to the last top-level definition of the name before `end`, or NULL. */
static Node **find_definition(Program *program, const Node *end, Op op, const Symbol *name) {
    Node **found = NULL;
    for (Node **link = &program->body->child; *link != end; link = &(*link)->next)
        if (unguarded(*link)->op == op && last_child(unguarded(*link))->symbol == name)
            found = link;
    return found;
}

static bool adopt(Reducer *reducer, Site site, unsigned number) {
    Program *program = reducer->program;
    const Node *assignment = unguarded(*site.link);
    if (number || site.parent != program->body || assignment->op != OP_ASSIGN)
        return false;
    const Node *value = assignment->child, *place = value->next;
    if (!is_variable(value) || place->op != OP_ATTR || !is_variable(place->child))
        return false;
    Node **function = find_definition(program, *site.link, OP_DEF, value->symbol);
    Node **class = find_definition(program, *site.link, OP_CLASS, place->child->symbol);
    if (!function || !class)
        return false;
    Node *members = node_child(unguarded(*class), 3);
    list_remove(site.link);
    Node *method = unguarded(list_remove(function)), *variable = last_child(method);
    method->symbol = variable->symbol = place->symbol;
    variable->op = OP_LOCAL;
    *list_end(&members->child) = method;
    return true;
}

void reduce_by_adopting(Reducer *reducer) {
    reducer_edit_sites(reducer, adopt);
}
