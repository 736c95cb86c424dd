/* type: calling a class, storing its attributes, its methods and its death. */
#include "classes/builtin_names.h"
#include "classes/wrapper.h"
#include "protocols/attribute.h"
#include "protocols/call.h"
#include "protocols/keywords.h"
#include "types/exceptions/exception.h"
#include "types/tables/instance.h"

/* ---- Calls ---- */

ObjRef obj_raise_cannot_create(const ObjType *type) {
    return obj_raise(&obj_exc_TypeError, "cannot create '%s' instances", type->name);
}

/* `__new__` may have returned an object that other threads know. */
static int init(Obj *object, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    OBJ_LOCKED(object->type->init == obj_hooks.init ? NULL : obj_receiver(object));
    return object->type->init ? obj_slot_init(object->type, object, args, count, keywords) : 0;
}

static OBJ_SLOW_PATH ObjRef create_then_init(ObjType *type, Obj *const *args, ObjSize count,
                                             const ObjKeywords *keywords) {
    if (!type->create)
        return obj_raise_cannot_create(type);
    /* An exception may keep the tuple of the call, which is then older than all that `__new__` makes. */
    if (type->flags & OBJ_TYPE_IS_EXCEPTION && obj_discard(obj_arguments_as_tuple(args, count)) < 0)
        return NULL;
    ObjRef object = obj_slot_create(type, type, args, count, keywords);
    if (object && obj_type_check(object, type) && init(object, args, count, keywords) < 0)
        obj_clear(&object);
    return object;
}

ObjRef obj_create_and_init(ObjType *type, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    bool only_allocates = count == 0 && !keywords && type->create == obj_object_type.create &&
                          type->init == obj_object_type.init && !(type->flags & OBJ_TYPE_ABSTRACT);
    return only_allocates ? obj_generic_alloc(type, 0) : create_then_init(type, args, count, keywords);
}

static OBJ_FAST_PATH ObjRef type_call_keywords(Obj *self, Obj *const *args, ObjSize count,
                                               const ObjKeywords *keywords) {
    if (self == &obj_type_type.head && count == 1 && !keywords)
        return obj_retain(&args[0]->type->head);
    if (self == &obj_type_type.head && count != 3)
        return obj_raise(&obj_exc_TypeError, "type() takes 1 or 3 arguments");
    return obj_create_and_init((ObjType *)self, args, count, keywords);
}

static ObjRef type_call(Obj *self, Obj *const *args, ObjSize count) {
    return type_call_keywords(self, args, count, NULL);
}

static int type_init(Obj *self, Obj *const *args, ObjSize count) {
    if (count == 1 || count == 3)
        return 0;
    obj_raise(&obj_exc_TypeError, "type.__init__() takes 1 or 3 arguments");
    return -1;
}

static int type_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    if (count != 1)
        return type_init(self, args, count);
    obj_refuse_keywords("type.__init__");
    return -1;
}

static ObjRef type_repr(Obj *self) {
    ObjRef name = obj_type_display_name((ObjType *)self);
    ObjRef text = name ? obj_str_format("<class '%U'>", name) : NULL;
    obj_xdecref(name);
    return text;
}

static bool can_join_union(const Obj *operand) {
    return operand == OBJ_NONE || obj_is_type(operand);
}

static ObjRef type_or(Obj *left, Obj *right, ObjBinaryOp op) {
    return can_join_union(left) && can_join_union(right) ? obj_raise_unsupported("a union of types")
                                                         : OBJ_NOT_IMPLEMENTED;
}

/* ---- Stores ---- */

static int store_in_dict(ObjType *type, Obj *name, Obj *value, ObjRef *old) {
    OBJ_WORLD_STOPPED_IF(obj_names_a_slot(name));
    OBJ_LOCKED(type);
    if (obj_dict_get_locked(type->dict, name, obj_str_hash(name), old) < 0)
        return -1;
    int status = obj_class_store(type, name, value);
    if (status == 0) {
        status = obj_class_update_slots(type, name);
    } else if (!obj_error_matches(&obj_exc_MemoryError)) {
        obj_error_clear();
        obj_raise(&obj_exc_AttributeError, "type object '%.50s' has no attribute '%U'", type->name, name);
        obj_attribute_error_set_context(&type->head, name);
    }
    return status;
}

int obj_type_set_attr(Obj *self, Obj *given_name, Obj *value) {
    ObjType *type = (ObjType *)self;
    if (!obj_is_class(type)) {
        obj_raise(&obj_exc_TypeError, "cannot set %R attribute of immutable type '%s'", given_name,
                  type->name);
        return -1;
    }
    ObjRef name = obj_check_attribute_name(given_name) < 0 ? NULL : obj_str_exact(given_name);
    if (!name)
        return -1;
    obj_str_intern(&name);
    if (value && value->type == &obj_function_type)
        obj_defer_death(value);
    ObjRef descriptor = obj_type_find(self->type, name), old = NULL;
    int status = descriptor && descriptor->type->descr_set
                     ? descriptor->type->descr_set(descriptor, self, value)
                     : store_in_dict(type, name, value, &old);
    obj_decref(name);
    obj_xdecref(descriptor);
    obj_xdecref(old); /* last, when the cache and the slots are right again */
    return status;
}

/* ---- Methods ---- */

static ObjRef type_mro(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef mro = obj_type_linearize((ObjType *)self);
    ObjRef list = mro ? obj_list_from_array(obj_tuple_slots(mro), obj_tuple_size(mro)) : NULL;
    obj_xdecref(mro);
    return list;
}

static ObjRef type_subclasses(Obj *self, Obj *const *args, ObjSize count) {
    ObjType *type = (ObjType *)self;
    if (!obj_is_class(type))
        return obj_raise_unsupported("%s.__subclasses__", type->name);
    return obj_class_subclasses(type, false);
}

static ObjRef type_prepare(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return obj_dict_new();
}

static ObjRef type_instance_check(Obj *self, Obj *const *args, ObjSize count) {
    int truth = obj_default_is_instance(args[0], self);
    return truth < 0 ? NULL : obj_bool(truth);
}

static ObjRef type_subclass_check(Obj *self, Obj *const *args, ObjSize count) {
    int truth = obj_default_is_subclass(args[0], self);
    return truth < 0 ? NULL : obj_bool(truth);
}

/* ---- Life. Only classes get here, since built-in types are immortal and untracked. ---- */

static void type_dealloc(Obj *self) {
    ObjClass *cls = (ObjClass *)self;
    obj_gc_untrack(self);
    obj_world_stop();
    obj_class_unlist(cls);
    obj_world_start();
    obj_clear_weakrefs(self);
    assert(cls->type.subclass_count == 0);
    obj_decref(&cls->type.base->head);
    obj_decref(cls->type.dict);
    obj_decref(cls->type.bases);
    obj_xdecref(cls->type.mro);
    obj_decref(cls->name);
    obj_decref(cls->qualname);
    obj_xdecref(cls->slot_names);
    obj_shared_keys_release(&cls->type);
    obj_free(self);
}

ObjClassNames obj_class_names;

bool obj_has_collectable_name(const Obj *object) {
    const ObjClass *cls = (const ObjClass *)object;
    return obj_is_type(object) && (obj_is_gc(cls->name) || obj_is_gc(cls->qualname) ||
                                   (cls->slot_names && obj_gc_is_tracked(cls->slot_names)));
}

static int type_traverse(Obj *self, ObjVisitor visit, void *context) {
    const ObjClass *cls = (ObjClass *)self;
    OBJ_VISIT(cls->type.dict);
    OBJ_VISIT(cls->type.mro);
    OBJ_VISIT(cls->type.bases);
    OBJ_VISIT(cls->type.base);
    if (obj_class_names.are_hidden) {
        obj_class_names.were_passed_over |= obj_has_collectable_name(self);
        return 0;
    }
    OBJ_VISIT(cls->name);
    OBJ_VISIT(cls->qualname);
    OBJ_VISIT(cls->slot_names);
    return 0;
}

static void clear_names(ObjClass *cls) {
    if (obj_class_names.are_hidden || !obj_has_collectable_name(&cls->type.head))
        return;
    cls->type.name = "";
    obj_replace(&cls->name, OBJ_EMPTY_STR);
    obj_replace(&cls->qualname, OBJ_EMPTY_STR);
    obj_clear(&cls->slot_names);
}

/* The bases stay, for the instances that have yet to die. */
static void type_clear(Obj *self) {
    ObjClass *cls = (ObjClass *)self;
    obj_type_modified(&cls->type);
    obj_class_stop_caching(&cls->type);
    obj_dict_clear(cls->type.dict);
    obj_clear(&cls->type.mro);
    clear_names(cls);
}

/* `__class__` assignment can make a metaclass an instance of itself, and no `clear` drops an object's class.
 */
static void type_sever(Obj *self) {
    ObjType *metaclass = self->type;
    if (!obj_is_class(metaclass))
        return;
    obj_note_defect("own_metaclass_leaks");
    self->type = &obj_type_type;
    obj_decref(&metaclass->head);
}

static const ObjMethodDef type_methods[] = {
    {.name = "mro", .call = type_mro, .arity = OBJ_NO_ARGS},
    {.name = "__subclasses__", .call = type_subclasses, .arity = OBJ_NO_ARGS},
    {.name = "__prepare__", .call_keywords = type_prepare, .arity = OBJ_ANY_ARGS, .binding = OBJ_BIND_CLASS},
    {.name = "__instancecheck__", .call = type_instance_check, .arity = OBJ_ONE_ARG},
    {.name = "__subclasscheck__", .call = type_subclass_check, .arity = OBJ_ONE_ARG},
    {.name = "__dir__", .call = obj_type_dir, .arity = OBJ_NO_ARGS},
    {0},
};

static const ObjMemberDef type_members[] = {
    {.name = "__base__", .offset = offsetof(ObjType, base), .read_only = true},
    {0},
};

ObjType obj_type_type = {
    OBJ_TYPE_HEAD,
    .name = "type",
    .basic_size = sizeof(ObjClass),
    .dict_offset = offsetof(ObjType, dict),
    .weaklist_offset = offsetof(ObjType, weaklist),
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC | OBJ_TYPE_IS_TYPE,
    .dealloc = type_dealloc,
    .traverse = type_traverse,
    .clear = type_clear,
    .sever = type_sever,
    .create = obj_class_new,
    .init = type_init,
    .call = type_call,
    .create_keywords = obj_class_new_with_keywords,
    .init_keywords = type_init_keywords,
    .call_keywords = type_call_keywords,
    .repr = type_repr,
    .binary[OBJ_OR] = type_or,
    .get_attr = obj_type_get_attr,
    .set_attr = obj_type_set_attr,
    .methods = type_methods,
    .members = type_members,
    .getsets = obj_type_getsets,
};

ObjType *const obj_classes_types[] = {
    &obj_object_type,
    &obj_type_type,
    &obj_super_type,
    &obj_slot_wrapper_type,
    &obj_method_wrapper_type,
    &obj_member_placeholder_type,
    &obj_getset_placeholder_type,
    &obj_text_placeholder_type,
    NULL,
};
