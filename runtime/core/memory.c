/* Blocks and objects, straight from malloc and back to free, so that a sanitizer sees every one. */
#include "core/memory.h"

#include "core/gc.h"
#include "types/instance.h"

#include <stdlib.h>

#ifdef OBJ_ASAN
#include <sanitizer/asan_interface.h>
#else
#include <malloc.h>
#endif

#ifdef OBJ_DEBUG
#define LINK_SIZE sizeof(ObjLink)
#else
#define LINK_SIZE ((size_t)0)
#endif

static ObjSize live_objects, live_blocks;

/* What each new object's header starts from. */
static Obj newborn = OBJ_STATIC_HEAD(NULL);

static size_t prefix_size(uint32_t marks) {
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
    return block + LINK_SIZE;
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

static inline void *allocate(size_t prefix, size_t size) {
    void *block = may_allocate(size) ? malloc(prefix + size) : NULL;
    if (OBJ_UNLIKELY(!block))
        return obj_raise_no_memory();
    OBJ_TALLY(live_blocks, 1);
    return block;
}

static void release(void *block) {
#if defined(OBJ_DEBUG) && !defined(OBJ_ASAN)
    memset(block, FREED_BYTE, malloc_usable_size(block));
    __asm__ volatile("" : : "r"(block) : "memory"); /* or the fill is dropped as a dead store */
#endif
    OBJ_TALLY(live_blocks, -1);
    free(block);
}

/* SIZE_MAX, which nothing can allocate, on overflow. */
static size_t array_size(size_t base, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || __builtin_add_overflow(size, base, &size))
        return SIZE_MAX;
    return size;
}

void *obj_memory_alloc(size_t size) {
    char *block = allocate(LINK_SIZE, size);
    return block ? skip_link(block) : NULL;
}

void *obj_memory_calloc(size_t count, size_t size) {
    void *memory = obj_memory_alloc(array_size(0, count, size));
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *obj_memory_realloc(void *memory, size_t size) {
    if (!memory)
        return obj_memory_alloc(size);
    /* realloc would take a size of zero as a request to free. */
    char *block = may_allocate(size) ? realloc((char *)memory - LINK_SIZE, LINK_SIZE + size + !size) : NULL;
    return block ? skip_link(block) : obj_raise_no_memory();
}

void obj_memory_free(void *memory) {
    if (memory)
        release((char *)memory - LINK_SIZE);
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

static inline ObjRef place(void *block, ObjType *type, uint32_t marks) {
    Obj *object = (Obj *)((char *)block + prefix_size(marks));
    *object = new_header(type, marks);
    if (marks & OBJ_MARK_GC_HEAD) {
        *obj_gc_head(object) = (ObjGcHead){0};
        obj_gc_count_allocation();
    }
    if (marks & OBJ_MARK_MANAGED)
        *obj_managed(object) = (ObjManaged){0};
    if (type->flags & OBJ_TYPE_HEAP)
        obj_incref(&type->head);
    OBJ_TALLY(live_objects, 1);
    enter_table(block, object);
    return object;
}

static inline void *forget(Obj *object) {
    void *block = (char *)object - prefix_size(object->marks);
    if (obj_is_gc(object)) {
        obj_gc_remove(object);
        obj_gc_count_release();
    }
    OBJ_TALLY(live_objects, -1);
    leave_table(block, object);
    return block;
}

ObjRef obj_place(void *block, ObjType *type, uint32_t marks) {
    return place(block, type, marks);
}

void *obj_forget(Obj *object) {
    return forget(object);
}

static uint32_t layout_marks(const ObjType *type) {
    if (type->flags & (OBJ_TYPE_MANAGED_DICT | OBJ_TYPE_MANAGED_WEAKLIST))
        return OBJ_MARK_GC_HEAD | OBJ_MARK_MANAGED;
    return type->flags & OBJ_TYPE_GC ? OBJ_MARK_GC_HEAD : 0;
}

static inline ObjRef new_object(ObjType *type, size_t size) {
    bool has_values = type->flags & OBJ_TYPE_INLINE_VALUES;
    uint32_t marks = layout_marks(type);
    ObjSize capacity = has_values ? obj_values_capacity_for(type->shared_keys) : 0;
    void *block = allocate(prefix_size(marks), has_values ? size + obj_values_size(capacity) : size);
    if (OBJ_UNLIKELY(!block))
        return NULL;
    ObjRef object = place(block, type, marks);
    if (has_values)
        obj_inline_values_init(object, capacity);
    return object;
}

ObjRef obj_init(void *memory, ObjType *type) {
    assert(layout_marks(type) == 0);
    return memory ? obj_place(reclaim_link(memory), type, 0) : NULL;
}

ObjRef obj_new_with_extra(ObjType *type, size_t extra) {
    return new_object(type, array_size((size_t)type->basic_size, extra, 1));
}

ObjRef obj_new(ObjType *type) {
    return new_object(type, (size_t)type->basic_size);
}

#ifdef OBJ_FREE_THREADED
ObjRef obj_new_unrefused(ObjType *type) {
    void *block = malloc(prefix_size(layout_marks(type)) + (size_t)type->basic_size);
    if (!block)
        abort();
    OBJ_TALLY(live_blocks, 1);
    return place(block, type, layout_marks(type));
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
    ObjRef object = type->item_size ? obj_new_var(type, size) : obj_new(type);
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
    release(forget(object));
}

void obj_memory_end_start_up(void) {
#ifdef OBJ_FREE_THREADED
    newborn.local = 1;
#else
    newborn.refcount = 1;
#endif
    newborn.marks = OBJ_MARK_LIVE;
    live_objects = live_blocks = 0;
}

ObjSize obj_live_count(void) {
    return OBJ_READ_TALLY(live_objects);
}

ObjSize obj_live_blocks(void) {
    return OBJ_READ_TALLY(live_blocks);
}
