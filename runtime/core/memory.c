/* Blocks and objects. Unless the build has pools, each is allocated and freed by itself, so that a sanitizer
 * sees every one. */
#include "core/memory.h"

#include "core/gc.h"
#include "core/pool.h"
#include "core/region.h"
#include "types/tables/instance.h"

#include <stdlib.h>

#ifdef OBJ_ASAN
#include <sanitizer/asan_interface.h>
#else
#include <malloc.h>
#endif

#ifdef OBJ_POOLED
#include <mimalloc.h>
#endif

#ifdef OBJ_DEBUG
#define LINK_SIZE sizeof(ObjLink)
#else
#define LINK_SIZE ((size_t)0)
#endif

/* With pools, a block that is no object starts with the number of its pool. */
#define BLOCK_PREFIX_SIZE (OBJ_HAS_POOLS ? _Alignof(max_align_t) : LINK_SIZE)

static ObjPool pools[OBJ_POOLS];

/* The first includes those in pools, so that taking one from there counts nothing. */
static ObjSize all_blocks, plain_blocks;

/* What each new object's header starts from. */
static Obj newborn = OBJ_STATIC_HEAD(NULL);

static inline size_t prefix_size(uint32_t marks) {
    return LINK_SIZE + (marks & OBJ_MARK_GC_HEAD ? sizeof(ObjGcHead) : 0) +
           (marks & OBJ_MARK_MANAGED ? sizeof(ObjManaged) : 0);
}

/* ---- The live table, and memory that must not be touched ---- */

#ifdef OBJ_DEBUG
ObjLink obj_live_table = {.next = &obj_live_table, .previous = &obj_live_table};

/* The objects of start-up. Being listed tells a leak checker that they are meant to stay. */
static ObjLink built_in_table = {.next = &built_in_table, .previous = &built_in_table};

OBJ_STATIC_MUTEX(table_mutex);

ObjLink *obj_link(const Obj *object) {
    return (ObjLink *)((char *)object - prefix_size(object->marks));
}

int obj_visit_live(ObjVisitor visit, void *context) {
    for (ObjLink *link = obj_live_table.next; link != &obj_live_table; link = link->next)
        OBJ_VISIT(link->object);
    return 0;
}

enum {
    FREED_BYTE = 0xDD
};

bool obj_is_freed(const Obj *object) {
#ifdef OBJ_ASAN
    return __asan_address_is_poisoned(object);
#else
    return (uintptr_t)object->type == UINTPTR_MAX / 0xFF * FREED_BYTE;
#endif
}
#endif

static void enter_table(void *block, Obj *object) {
#ifdef OBJ_DEBUG
    OBJ_GUARDED_UNSEEN(&table_mutex);
    ObjLink *link = block, *table = obj_is_live(object) ? &obj_live_table : &built_in_table;
    *link = (ObjLink){.next = table, .previous = table->previous, .object = object};
    table->previous->next = link;
    table->previous = link;
    obj_add_to_total(obj_is_live(object));
#endif
}

static void leave_table(void *block, const Obj *object) {
#ifdef OBJ_DEBUG
    OBJ_GUARDED_UNSEEN(&table_mutex);
    ObjLink *link = block;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    /* A constructor that fails may free its object without releasing it. */
    if (!obj_is_immortal(object))
        obj_add_to_total(-(ObjSize)obj_refcount(object));
#endif
}

/* An unused link must not hide an access just before a block from ASan. */
static void *skip_link(char *block) {
#ifdef OBJ_ASAN
    ASAN_POISON_MEMORY_REGION(block, LINK_SIZE);
#endif
    return block + BLOCK_PREFIX_SIZE;
}

static void *reclaim_link(void *memory) {
    char *block = (char *)memory - LINK_SIZE;
#ifdef OBJ_ASAN
    ASAN_UNPOISON_MEMORY_REGION(block, LINK_SIZE);
#endif
    return block;
}

/* ---- Blocks ---- */

static bool may_allocate(size_t size) {
    return size <= OBJ_SIZE_MAX / 2 && (!obj_host.allow_allocation || obj_host.allow_allocation(size));
}

/* Asks the host about `size`, which leaves out the prefix. */
static inline void *allocate(size_t prefix, size_t size) {
    if (!may_allocate(size))
        return obj_raise_no_memory();
    uint32_t pool = obj_pool_for(prefix + size);
    void *block = obj_region_malloc(pool == OBJ_NO_POOL ? prefix + size : (size_t)pool * OBJ_POOL_STEP);
    if (!block)
        return obj_raise_no_memory();
    OBJ_TALLY(all_blocks, 1);
    return block;
}

/* NULL if it takes `allocate`. */
static OBJ_FAST_PATH void *allocate_at_once(size_t prefix, size_t size) {
    if (!OBJ_HAS_POOLS || OBJ_UNLIKELY(size > OBJ_LARGEST_POOLED - prefix))
        return NULL;
    return obj_pool_take(&pools[obj_pool_for(prefix + size)]);
}

static OBJ_FAST_PATH void release(void *block, uint32_t pool) {
#if defined(OBJ_DEBUG) && !defined(OBJ_ASAN)
    memset(block, FREED_BYTE, malloc_usable_size(block));
    __asm__ volatile("" : : "r"(block) : "memory"); /* or the fill is dropped as a dead store */
#endif
    if (obj_pool_give(&pools[pool], block))
        return;
    OBJ_TALLY(all_blocks, -1);
    obj_region_free(OBJ_HAS_POOLS && pool == OBJ_POOL_OF_BLOCK ? (char *)block - BLOCK_PREFIX_SIZE : block);
}

static uint32_t pool_of_block(const char *block) {
    return OBJ_HAS_POOLS ? *(const uint32_t *)block : OBJ_NO_POOL;
}

static void *open_block(char *block, uint32_t pool) {
    if (OBJ_HAS_POOLS)
        *(uint32_t *)block = pool;
    return skip_link(block);
}

/* SIZE_MAX, which nothing can allocate, on overflow. */
static size_t array_size(size_t base, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || __builtin_add_overflow(size, base, &size))
        return SIZE_MAX;
    return size;
}

void *obj_memory_alloc(size_t size) {
    char *block = allocate_at_once(BLOCK_PREFIX_SIZE, size);
    if (!block && !(block = allocate(BLOCK_PREFIX_SIZE, size)))
        return NULL;
    OBJ_TALLY(plain_blocks, 1);
    return open_block(block, obj_pool_for(BLOCK_PREFIX_SIZE + size));
}

void *obj_memory_calloc(size_t count, size_t size) {
    void *memory = obj_memory_alloc(array_size(0, count, size));
    return memory ? memset(memory, 0, count * size) : NULL;
}

static OBJ_SLOW_PATH void *resize(char *block, size_t size) {
    /* realloc would take a size of zero as a request to free. */
    block = may_allocate(size) ? obj_region_realloc(block, BLOCK_PREFIX_SIZE + size + !size) : NULL;
    return block ? open_block(block, OBJ_NO_POOL) : obj_raise_no_memory();
}

void *obj_memory_realloc(void *memory, size_t size) {
    return memory ? resize((char *)memory - BLOCK_PREFIX_SIZE, size) : obj_memory_alloc(size);
}

void obj_memory_free(void *memory) {
    if (!memory)
        return;
    char *block = (char *)memory - BLOCK_PREFIX_SIZE;
    OBJ_TALLY(plain_blocks, -1);
    release(block, pool_of_block(block));
}

/* ---- Objects ---- */

static inline Obj new_header(ObjType *type, uint32_t marks) {
#ifdef OBJ_FREE_THREADED
    return (Obj){.owner = obj_is_live(&newborn) ? obj_thread.id : 0,
                 .local = newborn.local,
                 .marks = newborn.marks | marks | obj_thread.home << OBJ_MARK_HOME_SHIFT,
                 .type = type};
#else
    return (Obj){.refcount = newborn.refcount, .marks = newborn.marks | marks, .type = type};
#endif
}

static OBJ_FAST_PATH ObjRef place(void *block, ObjType *type, uint32_t marks) {
    Obj *object = (Obj *)((char *)block + prefix_size(marks));
    *object = new_header(type, marks);
    if (marks & OBJ_MARK_GC_HEAD) {
        *obj_gc_head(object) = (ObjGcHead){0};
        obj_gc_count_allocation();
    }
    if (marks & OBJ_MARK_MANAGED)
        *obj_managed(object) = (ObjManaged){0};
    enter_table(block, object);
    return object;
}

static OBJ_FAST_PATH void *forget(Obj *object) {
    void *block = (char *)object - prefix_size(object->marks);
    if (obj_is_gc(object)) {
        obj_gc_remove(object);
        obj_gc_count_release();
    }
    leave_table(block, object);
    return block;
}

ObjRef obj_place(void *block, ObjType *type, uint32_t marks) {
    OBJ_TALLY(all_blocks, 1);
    return place(block, type, marks);
}

void *obj_forget(Obj *object) {
    OBJ_TALLY(all_blocks, -1);
    return forget(object);
}

static uint32_t layout_marks(const ObjType *type) {
    if (type->flags & (OBJ_TYPE_MANAGED_DICT | OBJ_TYPE_MANAGED_WEAKLIST))
        return OBJ_MARK_GC_HEAD | OBJ_MARK_MANAGED;
    return type->flags & OBJ_TYPE_GC ? OBJ_MARK_GC_HEAD : 0;
}

static inline uint32_t pool_mark(uint32_t marks, size_t size) {
    return obj_pool_for(prefix_size(marks) + size) << OBJ_MARK_POOL_SHIFT;
}

static OBJ_SLOW_PATH ObjRef allocate_and_place(ObjType *type, uint32_t marks, size_t size) {
    void *block = allocate(prefix_size(marks), size);
    return block ? place(block, type, marks | pool_mark(marks, size)) : NULL;
}

/* Takes no reference to the type. */
static OBJ_FAST_PATH ObjRef new_laid_out(ObjType *type, uint32_t marks, size_t size) {
    void *block = allocate_at_once(prefix_size(marks), size);
    return OBJ_LIKELY(block) ? place(block, type, marks | pool_mark(marks, size))
                             : allocate_and_place(type, marks, size);
}

ObjRef obj_new_plain(ObjType *type, size_t size) {
    return new_laid_out(type, 0, size);
}

ObjRef obj_new_collected(ObjType *type, size_t size) {
    return new_laid_out(type, OBJ_MARK_GC_HEAD, size);
}

static OBJ_FAST_PATH ObjRef new_with_values(ObjType *type, size_t size) {
    ObjSize capacity = obj_values_capacity_for(type->shared_keys);
    ObjRef object = new_laid_out(type, OBJ_MARK_GC_HEAD | OBJ_MARK_MANAGED, size + obj_values_size(capacity));
    if (object)
        obj_inline_values_init(object, capacity);
    return object;
}

static OBJ_FAST_PATH ObjRef new_object(ObjType *type, size_t size) {
    ObjRef object = type->flags & OBJ_TYPE_INLINE_VALUES ? new_with_values(type, size)
                                                         : new_laid_out(type, layout_marks(type), size);
    if (type->flags & OBJ_TYPE_HEAP && object)
        obj_incref(&type->head);
    return object;
}

ObjRef obj_init(void *memory, ObjType *type) {
    assert(layout_marks(type) == 0);
    if (!memory)
        return NULL;
    OBJ_TALLY(plain_blocks, -1);
    return place(reclaim_link(memory), type, OBJ_HAS_POOLS * OBJ_POOL_OF_BLOCK << OBJ_MARK_POOL_SHIFT);
}

ObjRef obj_new(ObjType *type) {
    return new_object(type, (size_t)type->basic_size);
}

#ifdef OBJ_FREE_THREADED
ObjRef obj_new_unrefused(ObjType *type) {
    void *block = malloc(prefix_size(layout_marks(type)) + (size_t)type->basic_size);
    if (!block)
        abort();
    return obj_place(block, type, layout_marks(type));
}
#endif

ObjRef obj_new_var(ObjType *type, ObjSize size) {
    assert(size >= 0);
    ObjRef object =
        new_object(type, array_size((size_t)type->basic_size, (size_t)size, (size_t)type->item_size));
    if (object)
        ((ObjVar *)object)->size = size;
    return object;
}

ObjRef obj_generic_alloc(ObjType *type, ObjSize size) {
    ObjRef object = type->item_size ? obj_new_var(type, size) : new_object(type, (size_t)type->basic_size);
    if (OBJ_UNLIKELY(!object))
        return NULL;
    size_t header = type->item_size ? sizeof(ObjVar) : sizeof(Obj);
    size_t body = (size_t)(type->basic_size + size * type->item_size) - header;
    if (body)
        memset((char *)object + header, 0, body);
    if (obj_is_gc(object))
        obj_gc_add(object);
    return object;
}

ObjRef obj_generic_create(ObjType *type, Obj *const *args, ObjSize count) {
    return obj_generic_alloc(type, 0);
}

void obj_free(Obj *object) {
    uint32_t pool = (uint8_t)(object->marks >> OBJ_MARK_POOL_SHIFT);
    release(forget(object), pool);
}

void obj_memory_end_start_up(void) {
#ifdef OBJ_FREE_THREADED
    newborn.local = 1;
#else
    newborn.refcount = 1;
#endif
    newborn.marks = OBJ_MARK_LIVE;
    all_blocks = plain_blocks = 0;
    for (int pool = OBJ_NO_POOL + 1; pool < OBJ_POOL_OF_BLOCK; pool++)
        pools[pool].room = OBJ_POOL_DEPTH;
#ifdef OBJ_POOLED
    /* It applies from the heap's next segment on, so a small program never touches a huge page. */
    mi_option_enable(mi_option_large_os_pages);
#endif
}

ObjSize obj_live_count(void) {
    return obj_live_blocks() - OBJ_READ_TALLY(plain_blocks);
}

ObjSize obj_live_blocks(void) {
    ObjSize blocks = OBJ_READ_TALLY(all_blocks);
    for (int pool = 0; OBJ_HAS_POOLS && pool < OBJ_POOLS; pool++)
        for (void *block = pools[pool].first; block; block = *(void **)block)
            blocks--;
    return blocks;
}
