/* What dicts and sets have in common: hashing and comparing keys, and feeding on iterables.
 *
 * After a comparison has run a hook, CPython starts its search again if the table's address has changed. */
#ifndef OBJ_TABLE_SUPPORT_H
#define OBJ_TABLE_SUPPORT_H

#include "types/numbers/int.h"
#include "types/text/str.h"

enum {
    OBJ_PERTURB_SHIFT = 5
};

/* The slots that a search for one hash visits, in order. */
typedef struct ObjProbe {
    size_t slot;
    size_t perturb;
} ObjProbe;

static inline ObjProbe obj_probe_start(ObjHash hash, size_t mask) {
    return (ObjProbe){.slot = (size_t)hash & mask, .perturb = (size_t)hash};
}

static inline void obj_probe_advance(ObjProbe *probe, size_t mask) {
    probe->perturb >>= OBJ_PERTURB_SHIFT;
    probe->slot = (probe->slot * 5 + 1 + probe->perturb) & mask;
}

/* Stands for the address of a table, in a way that does not depend on this runtime's allocator. */
typedef struct ObjTablePlace {
    uint32_t serial; /* 0 for a table inside its object */
    bool alternate;
} ObjTablePlace;

/* CPython's allocator usually hands out the block last freed. So a table that is emptied and refilled keeps
 * its address, and one that is rebuilt at the same size alternates between two. */
ObjTablePlace obj_table_new_place(bool alternate);

/* For two tables of one size. Whether a new table gets the old one's address is up to CPython's allocator, so
 * no program may rely on it. A host that chooses addresses gives different ones from run to run to find such
 * programs, and one bit of one of those addresses then picks the answer here. */
static inline bool obj_table_has_moved(ObjTablePlace before, ObjTablePlace now) {
    if (before.serial == now.serial)
        return false;
    return obj_host.address_of ? obj_address(&obj_host) >> 4 & 1 : before.alternate != now.alternate;
}

/* Rewords a pending, exact TypeError as "cannot use 'list' as a ROLE (...)". */
void obj_table_explain_unhashable(Obj *key, const char *role);

static inline ObjHash obj_table_hash(Obj *key, const char *role) {
    if (key->type == &obj_str_type)
        return obj_str_hash(key);
    if (key->type == &obj_int_type)
        return obj_int_hash(key);
    ObjHash hash = obj_hash(key);
    if (OBJ_UNLIKELY(hash == -1))
        obj_table_explain_unhashable(key, role);
    return hash;
}

/* Holds the stored key, which the hook may remove from its table. */
static inline int obj_table_keys_equal(Obj *stored, Obj *key) {
    if (stored->type == &obj_str_type && key->type == &obj_str_type)
        return obj_str_equal(stored, key);
    if (stored->type == &obj_int_type && key->type == &obj_int_type)
        return obj_int_order(stored, key) == 0;
    obj_incref(stored);
    int equal = obj_compare_bool(stored, key, OBJ_EQ);
    obj_decref(stored);
    return equal;
}

/* What is released first when a visitor fails. Finalizers can tell, and CPython's loops differ. */
typedef enum ObjUnwindOrder {
    OBJ_UNWIND_ITEM_FIRST,
    OBJ_UNWIND_ITERATOR_FIRST
} ObjUnwindOrder;

/* Visits the items until a visitor's result is not zero, and passes that on. -1 is failure. */
int obj_table_for_each(Obj *iterable, ObjVisitor visit, void *context, ObjUnwindOrder order);

/* A method's result from a status, where -1 is failure. */
static inline ObjRef obj_table_none_result(int status) {
    return status < 0 ? NULL : OBJ_NONE;
}

static inline ObjRef obj_table_bool_result(int status) {
    return status < 0 ? NULL : obj_bool(status);
}

/* Passes on an object under construction, or releases it if the status is failure. */
static inline ObjRef obj_table_keep_if_built(ObjRef object, int status) {
    if (status >= 0)
        return object;
    obj_decref(object);
    return NULL;
}

/* Swaps 1 and 0, and keeps failure. */
static inline int obj_table_negate(int status) {
    return status < 0 ? status : !status;
}

#endif
