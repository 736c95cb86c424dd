/* A quicker source of blocks than ASan's malloc, which guards them as closely. Only a single-threaded debug
 * build with ASan has it, and only after obj_use_region. */
#ifndef OBJ_CORE_REGION_H
#define OBJ_CORE_REGION_H

#include "core/memory.h"

#include <stdlib.h>

#if defined(OBJ_DEBUG) && defined(OBJ_ASAN) && !defined(OBJ_FREE_THREADED)
#define OBJ_HAS_REGION

#include <sanitizer/asan_interface.h>

/* As malloc, realloc and free, to which they leave what is not in the region. */
void *obj_region_malloc(size_t size);
void *obj_region_realloc(void *block, size_t size);
void obj_region_free(void *block);
#else
#define obj_region_malloc malloc
#define obj_region_realloc realloc
#define obj_region_free free
#endif

#endif
