/* Instance layouts: which bases can be combined, and which types can stand in for each other. */
#include "classes/class.h"
#include "core/pin.h"

enum {
    MANAGED_FLAGS = OBJ_TYPE_MANAGED_DICT | OBJ_TYPE_MANAGED_WEAKLIST,
    SUBCLASS_TEST_FLAGS = ~(OBJ_TYPE_IS_INT - 1),
    /* For these CPython has no flag to lose. */
    TESTED_BY_MRO = OBJ_TYPE_IS_FLOAT | OBJ_TYPE_IS_SET | OBJ_TYPE_IS_FROZENSET | OBJ_TYPE_IS_WEAKREF
};

static bool adds_fields(const ObjType *type) {
    return type->basic_size != type->base->basic_size || type->item_size != type->base->item_size;
}

ObjType *obj_solid_base(ObjType *type) {
    while (type->base && !adds_fields(type))
        type = type->base;
    return type;
}

ObjType *obj_best_base(Obj *bases) {
    ObjType *best = NULL, *best_solid = NULL;
    for (ObjSize i = 0; i < obj_tuple_size(bases); i++) {
        if (!obj_is_type(obj_tuple_item(bases, i))) {
            obj_raise(&obj_exc_TypeError, "bases must be types");
            return NULL;
        }
        ObjType *base = obj_type_at(bases, i);
        if (!(base->flags & OBJ_TYPE_SUBCLASSABLE)) {
            obj_raise(&obj_exc_TypeError, "type '%.100s' is not an acceptable base type", base->name);
            return NULL;
        }
        ObjType *solid = obj_solid_base(base);
        if (best && obj_type_is_subtype(best_solid, solid))
            continue;
        if (best && !obj_type_is_subtype(solid, best_solid)) {
            obj_raise(&obj_exc_TypeError, "multiple bases have instance lay-out conflict");
            return NULL;
        }
        best = base;
        best_solid = solid;
    }
    return best;
}

int obj_check_mro_fits_kind(ObjType *type, const Obj *mro) {
    const ObjType *builtin = obj_builtin_base(type);
    if (builtin == &obj_weakref_type && !obj_types_include(mro, builtin)) {
        obj_raise_unsupported("an mro() that leaves out weakref.ref");
        return -1;
    }
    bool has_lost_kind = builtin->flags & ~type->flags & (uint32_t)SUBCLASS_TEST_FLAGS;
    if (!has_lost_kind || !obj_types_include(mro, builtin))
        return 0;
    obj_raise_unsupported("an MRO with a built-in base that the base's mro() left out");
    return -1;
}

int obj_inherit_kind(ObjType *type) {
    const ObjType *builtin = obj_builtin_base(type);
    if (obj_type_is_subtype(type->base, builtin))
        return 0;
    if (builtin == &obj_type_type) {
        obj_raise_unsupported("subclassing a metaclass whose mro() leaves out type");
        return -1;
    }
    type->flags &= ~(uint32_t)SUBCLASS_TEST_FLAGS | TESTED_BY_MRO;
    return obj_check_mro_fits_kind(type, type->mro);
}

void obj_inherit_layout(ObjType *type) {
    const ObjType *base = type->base;
    type->flags |= base->flags & (MANAGED_FLAGS | (uint32_t)SUBCLASS_TEST_FLAGS);
    if (!type->basic_size)
        type->basic_size = base->basic_size;
    if (!type->item_size)
        type->item_size = base->item_size;
    if (!type->dict_offset)
        type->dict_offset = base->dict_offset;
    if (!type->weaklist_offset)
        type->weaklist_offset = base->weaklist_offset;
    if (!type->dealloc)
        type->dealloc = base->dealloc;
    if (!type->traverse && !type->clear) {
        type->flags |= base->flags & OBJ_TYPE_GC;
        type->traverse = base->traverse;
        type->clear = base->clear;
    }
}

static bool flags_differ(const ObjType *a, const ObjType *b, uint32_t flags) {
    return ((a->flags ^ b->flags) & flags) != 0;
}

static bool is_laid_out_as_base(const ObjType *type) {
    const ObjType *base = type->base;
    return base && !adds_fields(type) && !flags_differ(type, base, MANAGED_FLAGS | OBJ_TYPE_GC) &&
           type->dict_offset == base->dict_offset && type->weaklist_offset == base->weaklist_offset &&
           (obj_is_class(type) || type->dealloc == base->dealloc);
}

static ObjType *layout_origin(ObjType *type) {
    while (is_laid_out_as_base(type))
        type = type->base;
    return type;
}

/* Comparing the names can run hooks, whose exceptions count as a difference. */
static bool add_same_slots(ObjType *a, ObjType *b) {
    if (a->base != b->base || !obj_is_class(a) || !obj_is_class(b))
        return false;
    bool same = a->basic_size == b->basic_size;
    ObjRef names_a = obj_xretain(obj_as_class(a)->slot_names);
    ObjRef names_b = obj_xretain(obj_as_class(b)->slot_names);
    if (names_a && names_b && obj_compare_bool(names_a, names_b, OBJ_EQ) != 1) {
        obj_error_clear();
        same = false;
    }
    obj_xdecref(names_a);
    obj_xdecref(names_b);
    return same;
}

static const char *find_difference(ObjType *from, ObjType *to) {
    if (flags_differ(from, to, OBJ_TYPE_GC))
        return "deallocator";
    ObjType *old_origin = layout_origin(from), *new_origin = layout_origin(to);
    bool same = (old_origin == new_origin || add_same_slots(new_origin, old_origin)) &&
                !flags_differ(from, to, MANAGED_FLAGS | OBJ_TYPE_INLINE_VALUES);
    return same ? NULL : "object layout";
}

/* In CPython an unfinished class has yet to inherit part of its layout. The answer is the same only where
 * what it is compared with differs from every unfinished class. */
static bool can_be_compared(const ObjType *a, const ObjType *b) {
    return (a->flags & b->flags & OBJ_TYPE_READY) || flags_differ(a, b, OBJ_TYPE_GC | OBJ_TYPE_INLINE_VALUES);
}

int obj_check_same_layout(ObjType *from, ObjType *to, const char *attribute) {
    if (!can_be_compared(from, to)) {
        obj_raise_unsupported("%s assignment with an unfinished class", attribute);
        return -1;
    }
    ObjPin pin;
    obj_pin(&pin, &from->head, NULL);
    const char *difference = find_difference(from, to);
    if (difference)
        obj_raise(&obj_exc_TypeError, "%s assignment: '%s' %s differs from '%s'", attribute, to->name,
                  difference, from->name);
    obj_unpin(&pin);
    return difference ? -1 : 0;
}
