/* Makes a type ready: gives it an MRO, inherits its slots, and fills its dict with descriptors. */
#include "classes/builtin_names.h"
#include "classes/wrapper.h"
#include "types/callables/builtin_function.h"
#include "types/tables/dict.h"
#include "types/tables/instance.h"

/* Never replaces an entry. A NULL value stands for a failure to make it. */
static int add_entry(ObjType *type, Obj *name, ObjRef value) {
    if (!value)
        return -1;
    int status = obj_dict_set_default(type->dict, name, value);
    obj_decref(value);
    return status < 0 ? -1 : 0;
}

static int add_descriptor(ObjType *type, ObjRef descriptor) {
    return descriptor ? add_entry(type, obj_descriptor_name(descriptor), descriptor) : -1;
}

/* ---- Classes ---- */

static int add_slot_members(ObjClass *cls) {
    ObjSize count = cls->slot_names ? obj_tuple_size(cls->slot_names) : 0;
    for (ObjSize i = 0; i < count; i++) {
        ObjMemberDef member = {.name = obj_str_utf8(obj_tuple_item(cls->slot_names, i), &(ObjSize){0}),
                               .offset = cls->type.basic_size - (count - i) * (ObjSize)sizeof(ObjRef),
                               .unset_is_error = true};
        if (!member.name || add_descriptor(&cls->type, obj_member_descriptor_new(&cls->type, &member)) < 0)
            return -1;
    }
    return 0;
}

static int add_getset_if_new(ObjType *type, uint32_t flag, const ObjGetSetDef *def) {
    bool is_new = type->flags & ~type->base->flags & flag;
    return is_new ? add_descriptor(type, obj_getset_descriptor_new(type, def)) : 0;
}

static bool mro_has_managed_dict(const ObjType *type) {
    for (ObjSize i = 0; i < obj_tuple_size(type->mro); i++)
        if (obj_type_at(type->mro, i)->flags & OBJ_TYPE_MANAGED_DICT)
            return true;
    return false;
}

static int set_first_mro(ObjClass *cls) {
    ObjType *type = &cls->type;
    ObjRef old_mro;
    int status = obj_type_update_mro(type, &old_mro);
    obj_xdecref(old_mro);
    if (status < 0 || obj_inherit_kind(type) < 0)
        return -1;
    /* In CPython it would inherit from a base whose layout or slots are only partly set. */
    if (cls->extends_unfinished) {
        obj_raise_unsupported("a subclass of an unfinished class");
        return -1;
    }
    /* New bases have filled the slots early. CPython takes them for the class's own, and wraps them. */
    if (cls->listed_bases)
        obj_note_defect("class_rebased_in_own_mro_hook");
    /* CPython inherits the offset of a dict for which the instances have no room. */
    if (!obj_type_has_dict(type) && mro_has_managed_dict(type))
        obj_note_defect("class_mro_hook_adds_dict_owner");
    return 0;
}

/* A base that left object out of its MRO may have no access to attributes. A class that adds room for some
 * then gets object's as its own. */
static int add_missing_access(ObjClass *cls) {
    ObjType *type = &cls->type;
    bool adds_room =
        type->basic_size > type->base->basic_size || type->flags & ~type->base->flags & OBJ_TYPE_MANAGED_DICT;
    bool lacks_get = type->base->get_attr == obj_fallbacks.get_attr;
    bool lacks_set = type->base->set_attr == obj_fallbacks.set_attr;
    if (!adds_room || (!lacks_get && !lacks_set))
        return 0;
    for (const ObjSlotDef *def = obj_slot_defs; def < obj_slot_defs + OBJ_SLOT_DEF_COUNT; def++) {
        bool lacks =
            def->slot == OBJ_SLOT(get_attr) ? lacks_get : def->slot == OBJ_SLOT(set_attr) && lacks_set;
        if (lacks && def->wrap && add_descriptor(type, obj_slot_wrapper_new(type, def->name, def)) < 0)
            return -1;
    }
    return 0;
}

/* An `mro` hook that stores or deletes `__next__` fills the slot early, and CPython wraps what is in it. */
static int add_early_next(ObjType *type) {
    if (type->next != obj_fallbacks.next)
        return 0;
    const ObjSlotDef *def = obj_slot_def_for(type, OBJ_NAME(__next__));
    return add_descriptor(type, obj_slot_wrapper_new(type, def->name, def));
}

static int add_descriptors(ObjClass *cls) {
    if (add_missing_access(cls) < 0 || add_early_next(&cls->type) < 0 || add_slot_members(cls) < 0 ||
        add_getset_if_new(&cls->type, OBJ_TYPE_MANAGED_DICT, &obj_dict_getset) < 0)
        return -1;
    return add_getset_if_new(&cls->type, OBJ_TYPE_MANAGED_WEAKLIST, &obj_weakref_getset);
}

static int ready_class(ObjClass *cls) {
    ObjType *type = &cls->type;
    if (set_first_mro(cls) < 0 || (!cls->was_refused && add_descriptors(cls) < 0) ||
        add_entry(type, OBJ_NAME(__doc__), OBJ_NONE) < 0)
        return -1;
    if (obj_class_inherit_slots(type) < 0 ||
        (!cls->listed_bases && obj_class_list_in_bases(cls, OBJ_EMPTY_TUPLE) < 0))
        return -1;
    if (type->flags & OBJ_TYPE_MANAGED_DICT) {
        if (obj_shared_keys_create(type) < 0)
            return -1;
        if (type->item_size == 0)
            type->flags |= OBJ_TYPE_INLINE_VALUES;
    }
    /* Only now may it have instances. */
    if (!type->create)
        type->create = type->base->create;
    type->flags |= OBJ_TYPE_READY;
    return 0;
}

int obj_class_ready(ObjClass *cls) {
    OBJ_WORLD_STOPPED;
    if (cls->type.flags & OBJ_TYPE_READY) /* by another thread */
        return 0;
    cls->is_readying = true;
    int status = ready_class(cls);
    cls->is_readying = false;
    return status;
}

/* ---- Built-ins ---- */

static const ObjMethodDef *find_method(const ObjType *type, const char *name) {
    for (const ObjMethodDef *def = type->methods; def && def->name; def++)
        if (strcmp(def->name, name) == 0)
            return def;
    return NULL;
}

static ObjRef new_data_descriptor(ObjType *type, const char *name, ObjType *placeholder_type) {
    for (const ObjMemberDef *def = type->members; def && def->name; def++)
        if (strcmp(def->name, name) == 0)
            return obj_member_descriptor_new(type, def);
    for (const ObjGetSetDef *def = type->getsets; def && def->name; def++)
        if (strcmp(def->name, name) == 0)
            return placeholder_type == &obj_member_placeholder_type ? obj_computed_member_new(type, def)
                                                                    : obj_getset_descriptor_new(type, def);
    return obj_descriptor_new(placeholder_type, type, name);
}

static ObjRef create_unimplemented(ObjType *type, Obj *const *args, ObjSize count) {
    return obj_raise_unsupported("%s.__new__", obj_builtin_base(type)->name);
}

static ObjRef new_listed_attribute(ObjType *type, const ObjBuiltinName *row, Obj *name) {
    const ObjMethodDef *method = find_method(type, row->name);
    switch (row->kind) {
    case OBJ_KIND_NEW:
        if (!type->create)
            type->create = create_unimplemented;
        return obj_builtin_function_new(&obj_new_wrapper_def, &type->head, NULL);
    case OBJ_KIND_WRAPPER:
        return obj_slot_wrapper_new(type, row->name, obj_slot_def_for(type, name));
    case OBJ_KIND_METHOD:
        return obj_method_descriptor_new(type, method ? method : row->stub);
    case OBJ_KIND_MEMBER:
        return new_data_descriptor(type, row->name, &obj_member_placeholder_type);
    case OBJ_KIND_GETSET:
        return new_data_descriptor(type, row->name, &obj_getset_placeholder_type);
    case OBJ_KIND_DOC:
        return &obj_doc_placeholder;
    case OBJ_KIND_NONE:
        break;
    }
    return OBJ_NONE;
}

static int fill_dict_as_listed(ObjType *type, const ObjBuiltinName *rows) {
    for (const ObjBuiltinName *row = rows; row->name; row++) {
        Obj *name = obj_static_name(row->name);
        if (add_entry(type, name, new_listed_attribute(type, row, name)) < 0)
            return -1;
    }
    return 0;
}

static ObjRef new_slot_attribute(ObjType *type, const ObjSlotDef *def) {
    if (def->slot == OBJ_SLOT(create))
        return obj_builtin_function_new(&obj_new_wrapper_def, &type->head, NULL);
    if (def->slot == OBJ_SLOT(hash) && type->hash == obj_hash_not_implemented)
        return OBJ_NONE;
    return obj_slot_wrapper_new(type, def->name, def);
}

/* For a type of the embedding program. */
static int fill_dict_as_defined(ObjType *type) {
    int status = 0;
    for (const ObjSlotDef *def = obj_slot_defs; status == 0 && def < obj_slot_defs + OBJ_SLOT_DEF_COUNT;
         def++)
        if ((def->wrap || def->slot == OBJ_SLOT(create)) && obj_slot_get(type, def->slot) &&
            obj_slot_get(type, def->slot) != obj_slot_get(type->base, def->slot))
            status = add_entry(type, obj_static_name(def->name), new_slot_attribute(type, def));
    for (const ObjMethodDef *def = type->methods; status == 0 && def && def->name; def++)
        status = add_entry(type, obj_static_name(def->name), obj_method_descriptor_new(type, def));
    for (const ObjMemberDef *def = type->members; status == 0 && def && def->name; def++)
        status = add_entry(type, obj_static_name(def->name), obj_member_descriptor_new(type, def));
    for (const ObjGetSetDef *def = type->getsets; status == 0 && def && def->name; def++)
        status = add_entry(type, obj_static_name(def->name), obj_getset_descriptor_new(type, def));
    return status < 0 ? -1 : add_entry(type, OBJ_NAME(__doc__), OBJ_NONE);
}

static void inherit_from_base(ObjType *type) {
    obj_inherit_layout(type);
    obj_inherit_slots(type, type->base);
    /* object's `create` would leave the type's own fields unset. */
    if (!type->create && type->base != &obj_object_type)
        type->create = type->base->create;
}

static int build_builtin(ObjType *type) {
    type->bases = type->base ? obj_tuple_from_array((Obj *[]){&type->base->head}, 1) : OBJ_EMPTY_TUPLE;
    type->mro = type->bases ? obj_type_linearize(type) : NULL;
    type->dict = type->mro ? obj_dict_new() : NULL;
    if (!type->dict)
        return -1;
    const ObjBuiltinName *rows = obj_builtin_names(type->name);
    if ((rows ? fill_dict_as_listed(type, rows) : fill_dict_as_defined(type)) < 0)
        return -1;
    /* In CPython its base lists it by a weak reference, which is never released. */
    return !type->base || obj_weakref_new(&type->head, NULL) ? 0 : -1;
}

int obj_type_ready(ObjType *type) {
    if (type->flags & OBJ_TYPE_READY)
        return 0;
    if (type != &obj_object_type) {
        if (!type->base)
            type->base = &obj_object_type;
        if (obj_type_ready(type->base) < 0)
            return -1;
        inherit_from_base(type);
    }
    if (build_builtin(type) < 0) {
        obj_clear(&type->dict);
        obj_clear(&type->mro);
        obj_clear(&type->bases);
        return -1;
    }
    type->flags |= OBJ_TYPE_READY;
    obj_type_choose_cache_key(type, type->name);
    obj_type_give_version(type);
    return 0;
}
