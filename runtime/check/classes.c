/* The heap checker's walkers for classes, `__slots__`, super and wrappers. */
#include "check/inspect.h"

#ifdef OBJ_DEBUG

#include "classes/builtin_names.h"
#include "classes/super.h"
#include "classes/wrapper.h"
#include "types/tables/instance.h"

void obj_inspect_slots(Obj *object, ObjInspector *inspector) {
    ObjSize start = obj_builtin_base(object->type)->basic_size;
    for (ObjSize offset = start; offset < object->type->basic_size; offset += sizeof(ObjRef))
        obj_inspect_reference(inspector, *(ObjRef *)((char *)object + offset));
}

static ObjSize count_in(Obj *const *items, ObjSize count, const Obj *wanted) {
    ObjSize found = 0;
    for (ObjSize i = 0; i < count; i++)
        found += items[i] == wanted;
    return found;
}

static void inspect_listing(ObjClass *cls, ObjInspector *inspector) {
    Obj *bases = cls->listed_bases;
    obj_inspect_untraversed(inspector, cls->subclass_table);
    obj_inspect_require(inspector, bases || !(cls->type.flags & OBJ_TYPE_READY), "a ready class is listed");
    for (ObjSize i = 0; bases && i < obj_tuple_size(bases); i++) {
        const ObjType *base = obj_type_at(bases, i);
        if (count_in(obj_tuple_slots(bases), i, &base->head) > 0)
            continue;
        obj_inspect_untraversed(inspector, cls->listing);
        ObjSize entries = count_in(base->subclasses, base->subclass_count, &cls->type.head);
        obj_inspect_require(inspector, entries == obj_is_class(base), "each class lists a subclass once");
    }
    for (ObjSize i = 0; i < cls->type.subclass_count; i++) {
        Obj *listed_in = ((ObjClass *)cls->type.subclasses[i])->listed_bases;
        obj_inspect_require(inspector, listed_in && obj_types_include(listed_in, &cls->type),
                            "a class lists only subclasses");
    }
}

static void inspect_version(const ObjType *type, ObjInspector *inspector) {
    if (!type->version || !obj_inspect_require(inspector, type->mro, "a class with a version has an MRO"))
        return;
    for (ObjSize i = 0; i < obj_tuple_size(type->mro); i++)
        obj_inspect_require(inspector, obj_type_at(type->mro, i)->version,
                            "the ancestors of a class with a version have versions");
}

static void inspect_class(ObjClass *cls, ObjInspector *inspector) {
    ObjType *type = &cls->type;
    obj_inspect_reference(inspector, &type->base->head);
    obj_inspect_reference(inspector, cls->name);
    obj_inspect_reference(inspector, cls->qualname);
    obj_inspect_reference(inspector, cls->slot_names);
    obj_inspect_shared_keys(type, inspector);
    obj_inspect_require(inspector, obj_types_include(type->bases, type->base),
                        "a class's base is one of its bases");
    obj_inspect_require(inspector, type->basic_size >= type->base->basic_size,
                        "a class extends its base's layout");
    inspect_listing(cls, inspector);
    inspect_version(type, inspector);
}

/* A built-in gets here if the embedding program made it ready after start-up. */
static void inspect_type(ObjType *type, ObjInspector *inspector) {
    obj_inspect_reference(inspector, type->bases);
    obj_inspect_reference(inspector, type->mro);
    obj_inspect_reference(inspector, type->dict);
    if (obj_is_class(type))
        inspect_class(obj_as_class(type), inspector);
    else
        obj_inspect_untraversed(inspector, type->weaklist);
}

static void inspect_super(const ObjSuper *super, ObjInspector *inspector) {
    obj_inspect_reference(inspector, super->type);
    obj_inspect_reference(inspector, super->object);
    obj_inspect_reference(inspector, super->object_type);
    obj_inspect_require(inspector, !super->object_type || obj_is_type(super->object_type),
                        "a super searches a type");
}

bool obj_inspect_classes(Obj *object, const ObjType *builtin, ObjInspector *inspector) {
    if (builtin == &obj_type_type) {
        inspect_type((ObjType *)object, inspector);
    } else if (builtin == &obj_super_type) {
        inspect_super((ObjSuper *)object, inspector);
    } else if (builtin == &obj_method_wrapper_type) {
        obj_inspect_reference(inspector, ((ObjMethodWrapper *)object)->wrapper);
        obj_inspect_reference(inspector, ((ObjMethodWrapper *)object)->self);
    } else if (builtin == &obj_slot_wrapper_type || builtin == &obj_member_placeholder_type ||
               builtin == &obj_getset_placeholder_type) {
        obj_inspect_descriptor(object, inspector);
    } else {
        return builtin == &obj_object_type;
    }
    return true;
}

#endif
