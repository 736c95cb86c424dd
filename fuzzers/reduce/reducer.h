/* What the reducer's passes share. A pass edits the tree and calls reducer_try, after which the tree is again
 * the best program so far and every pointer into it is stale. An edit leaves the numbers of earlier sites
 * alone. */
#ifndef OBJFUZZ_REDUCER_H
#define OBJFUZZ_REDUCER_H

#include "fuzzers/program/tree.h"

typedef struct Reducer {
    Program *program;
    Sites sites; /* of its body */
    bool (*still_fails)(const uint8_t *data, size_t size, void *context);
    void *context;
    Buffer *best, candidate;
    size_t best_cost;
    Buffer tried;        /* the hashes of the candidates */
    bool avoids_folding; /* as the original did */
} Reducer;

/* Keeps the edited tree if it is no more complex than the best, is new, and still fails. */
bool reducer_try(Reducer *reducer);

/* Makes the edit of that number at the site, and returns false if there is none: then it has changed nothing.
 * Numbers go from 0 with no gap. */
typedef bool Edit(Reducer *reducer, Site site, unsigned number);
/* Tries each edit at each site. */
void reducer_edit_sites(Reducer *reducer, Edit *edit);

/* The link to the last top-level statement, which holds NULL if there is none. */
Node **last_statement(Program *program);
/* Replaces the node at the site by a list of nodes, which take its line if they have none. Returns true. */
bool replace_site(Site site, Node *list);

void reduce_faults(Reducer *reducer);
void reduce_switches(Reducer *reducer);
void reduce_by_deleting(Reducer *reducer);
void reduce_by_unwrapping(Reducer *reducer);
void reduce_by_simplifying(Reducer *reducer);
void reduce_by_inlining(Reducer *reducer);
void reduce_by_hoisting(Reducer *reducer);
void reduce_by_adopting(Reducer *reducer);
void reduce_by_renaming(Reducer *reducer);

#endif
