/* LeakSanitizer takes whatever is on the collector's lists for reachable, so the runtime's own counts decide.
 */
#ifndef OBJFUZZ_LEAKS_H
#define OBJFUZZ_LEAKS_H

#include "objrt.h"

typedef struct HeapSize {
    ObjSize objects, blocks;
} HeapSize;

HeapSize heap_size(void);
/* NULL if the runtime's heap is back to that size, else what is left, in static storage. */
const char *describe_leak(HeapSize before);

#endif
