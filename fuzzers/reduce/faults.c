/* Drops the injected faults. */
#include "fuzzers/reduce/reducer.h"

void reduce_faults(Reducer *reducer) {
    if (reducer->program->collect_always) {
        reducer->program->collect_always = false;
        reducer_try(reducer);
    }
    if (reducer->program->failing_allocation) {
        reducer->program->failing_allocation = 0;
        reducer_try(reducer);
    }
}
