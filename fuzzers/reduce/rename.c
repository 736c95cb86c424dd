/* Numbers registers, classes and functions densely, so that two findings with one cause read alike. */
#include "fuzzers/reduce/reducer.h"

static int first_of_its_group(int variable) {
    return variable < FIRST_CLASS ? 0 : variable < FIRST_FUNCTION ? FIRST_CLASS : FIRST_FUNCTION;
}

void reduce_by_renaming(Reducer *reducer) {
    const Symbol *new_names[GLOBAL_COUNT] = {0};
    int taken[GLOBAL_COUNT] = {0}; /* by the first of each group */
    for (size_t i = 0; i < reducer->sites.count; i++) {
        Site site = reducer->sites.items[i];
        Node *node = *site.link;
        int variable = variable_of(node);
        if (variable == NO_VARIABLE || variable >= GLOBAL_COUNT)
            continue;
        int first = first_of_its_group(variable);
        if (!new_names[variable])
            new_names[variable] = &vocabulary[WORD_r0 + first + taken[first]++];
        if (site.letter == 'v' && site.parent->symbol == node->symbol)
            site.parent->symbol = new_names[variable];
        node->symbol = new_names[variable];
    }
    reducer_try(reducer);
}
