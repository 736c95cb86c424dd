/* Where an instance keeps its attributes: in values after the object, whose names the class holds; in a
 * managed dict before the object; or in a dict at the type's `dict_offset`. Names are strs or subclasses. */
#ifndef OBJ_INSTANCE_H
#define OBJ_INSTANCE_H

#include "types/tables/dict_table.h"

static inline bool obj_type_has_dict(const ObjType *type) {
    return (type->flags & OBJ_TYPE_MANAGED_DICT) || type->dict_offset != 0;
}

/* For a class with a managed dict, once its own dict is set. */
int obj_shared_keys_create(ObjType *type);
/* Harmless on a type that has none. */
void obj_shared_keys_release(ObjType *type);

/* For the allocator, which has left room for so many values after an object with OBJ_TYPE_INLINE_VALUES. */
void obj_inline_values_init(Obj *object, ObjSize capacity);

static inline ObjValues *obj_inline_values(const Obj *object) {
    return (ObjValues *)((char *)object + object->type->basic_size);
}

/* True while the attributes are in the values after the object, whether or not a dict shows them too. */
static inline bool obj_has_inline_values(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_INLINE_VALUES) && obj_inline_values(object)->in_use;
}

/* The object is locked. */
int obj_instance_get_from_dict(Obj *object, Obj *name, ObjRef *value);

/* Takes any object: one without a dict has no attributes. */
static inline int obj_instance_get(Obj *object, Obj *name, ObjRef *value) {
    OBJ_LOCKED(object);
    if (!obj_has_inline_values(object) || name->type != &obj_str_type)
        return obj_instance_get_from_dict(object, name, value);
    ObjSize index = obj_keys_find_str(object->type->shared_keys, name, obj_str_hash(name));
    Obj *own = index < 0 ? NULL : obj_inline_values(object)->items[index];
    *value = own ? obj_retain_item(own) : NULL;
    return *value != NULL;
}

/* After `del object.__dict__`. Reading an attribute makes a new dict then, but looking for a method does not.
 */
static inline bool obj_instance_has_lost_dict(const Obj *object) {
    OBJ_LOCKED(object);
    return obj_has_flag(object, OBJ_TYPE_INLINE_VALUES) && !obj_has_inline_values(object) &&
           !obj_managed(object)->dict;
}

/* The rest need obj_type_has_dict. A NULL value deletes; a missing name is AttributeError, or a dict's
 * KeyError. */
int obj_instance_set(Obj *object, Obj *name, Obj *value);
/* The same for inline values that are in use, and the name's index among the shared keys. */
int obj_instance_set_inline(Obj *object, ObjSize index, Obj *name, Obj *value);
/* The getter of `__dict__`. Makes the dict if need be; raises AttributeError if the type has none. */
ObjRef obj_instance_dict(Obj *object);
/* Stores a dict, or NULL, unchecked. */
int obj_instance_set_dict(Obj *object, Obj *dict);
/* The setter of a built-in's `__dict__`, which refuses deletion and anything but a dict. */
int obj_generic_set_dict(Obj *object, Obj *dict);
/* Moves inline values into a dict of their own, before `__class__` assignment. Takes any object. */
int obj_instance_detach(Obj *object);

/* Until a store has attached the dict that it made, CPython's collector meets the inline values through both
 * the dict and the instance. That changes the order of its lists. It frees nothing, since the store holds the
 * dict, and a count that wraps round only keeps an object. */
bool obj_values_are_traversed_twice(void);

/* For a type with OBJ_TYPE_MANAGED_DICT. */
int obj_managed_dict_traverse(Obj *object, ObjVisitor visit, void *context);
void obj_managed_dict_clear(Obj *object);

#endif
