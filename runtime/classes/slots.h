/* The two-way mapping between a type's slots and its special methods. A built-in's slot appears in its dict
 * as a wrapper; a class's special method is reached from the slot by a hook. */
#ifndef OBJ_SLOTS_H
#define OBJ_SLOTS_H

#include "classes/class.h"

#define OBJ_SLOT(field) offsetof(ObjType, field)

/* The value of any slot. It is only copied and compared, never called. */
typedef void (*ObjSlotValue)(void);

static inline ObjSlotValue obj_slot_get(const ObjType *type, size_t slot) {
    ObjSlotValue value;
    memcpy(&value, (const char *)type + slot, sizeof value);
    return value;
}

static inline void obj_slot_set(ObjType *type, size_t slot, ObjSlotValue value) {
    memcpy((char *)type + slot, &value, sizeof value);
}

/* One call of a built-in's slot through its wrapper. */
typedef struct ObjSlotCall {
    const struct ObjSlotDef *def;
    const ObjType *owner;
    Obj *self;
    Obj *const *args;
    ObjSize count;
    const ObjKeywords *keywords; /* NULL but for `__call__` and `__init__` */
} ObjSlotCall;

enum {
    OBJ_UNCHECKED_COUNT = -1
};

/* Ties a name to a slot. A slot may have several names, and a name may have a sequence slot and one other. */
typedef struct ObjSlotDef {
    const char *name;
    size_t slot;
    ObjRef (*wrap)(const ObjSlotCall *call); /* NULL if no wrapper stands for the name */
    int argument_count;
    int op;      /* of a comparison or an operator */
    size_t twin; /* the name's other slot, or 0 */
} ObjSlotDef;

/* In CPython's order, which keeps the names of a slot together. */
enum {
    OBJ_SLOT_DEF_COUNT = 85
};
extern const ObjSlotDef obj_slot_defs[OBJ_SLOT_DEF_COUNT];

/* Not types, but sets of slots: the hooks, and what a class has for a slot none of whose names it finds. So
 * every type has repr, str, hash, compare, get_attr and set_attr. */
extern const ObjType obj_hooks, obj_fallbacks;

/* The def by which a built-in shows its slot under a name. NULL if it has no such slot. */
const ObjSlotDef *obj_slot_def_for(const ObjType *type, Obj *name);
/* The first or second name of a slot. */
Obj *obj_slot_name(size_t slot, int which);
/* Fills the empty slots, but for `create`, from one base. */
void obj_inherit_slots(ObjType *type, const ObjType *base);
/* The same from the whole MRO. A class that is left without a hash gets `__hash__ = None`. */
int obj_class_inherit_slots(ObjType *type);
/* Points the slots of a class that has just become ready at its special methods. */
void obj_class_install_hooks(ObjType *type);
/* For an exact str. */
bool obj_names_a_slot(Obj *name);
/* Follows a change of one attribute, in the class and its subclasses. The name is an exact str. */
int obj_class_update_slots(ObjType *type, Obj *name);
/* Follows a change of bases. */
int obj_class_update_all_slots(ObjType *type);

/* The `__new__` of every built-in, bound to the type. */
extern const ObjMethodDef obj_new_wrapper_def;

#endif
