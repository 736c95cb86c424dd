/* Deletes runs of repeated operands (statements, items, arguments, bases, handlers), halving the run. It
 * works from the end, since what is defined early is needed until its users have gone. */
#include "fuzzers/reduce/reducer.h"

/* Node 0 is the program's body; node N is at site N - 1. */
static Node *node_numbered(const Reducer *reducer, size_t number) {
    return number ? *reducer->sites.items[number - 1].link : reducer->program->body;
}

static Node **first_repeated(Node *parent) {
    Node **link = &parent->child;
    for (const char *operands = op_table[parent->op].operands; !operands_satisfied(operands);
         link = &(*link)->next)
        operands_next(&operands);
    return link;
}

static bool try_deleting(Reducer *reducer, size_t parent, size_t start, size_t end) {
    Node **link = first_repeated(node_numbered(reducer, parent));
    for (size_t i = 0; i < end && *link; i++) {
        if (i < start)
            link = &(*link)->next;
        else
            list_remove(link);
    }
    return reducer_try(reducer);
}

static size_t count_repeated(const Reducer *reducer, size_t parent) {
    return parent <= reducer->sites.count ? node_list_length(*first_repeated(node_numbered(reducer, parent)))
                                          : 0;
}

static void delete_operands(Reducer *reducer, size_t parent) {
    for (size_t run = count_repeated(reducer, parent); run; run = run == 3 ? 1 : run / 2)
        for (size_t end = count_repeated(reducer, parent); end && parent <= reducer->sites.count;) {
            size_t start = end > run ? end - run : 0;
            try_deleting(reducer, parent, start, end);
            end = start;
        }
}

void reduce_by_deleting(Reducer *reducer) {
    for (size_t parent = 0; parent <= reducer->sites.count; parent++)
        delete_operands(reducer, parent);
}
