/* The names of the slots, and how a call by that name reaches a built-in's slot. */
#include "classes/slots.h"
#include "protocols/call.h"

static ObjRef none_or_failure(int status) {
    return status < 0 ? NULL : OBJ_NONE;
}

static ObjRef bool_or_failure(int truth) {
    return truth < 0 ? NULL : obj_bool(truth);
}

static ObjRef int_or_failure(int64_t value) {
    return value == -1 ? NULL : obj_int_new(value);
}

/* The value for a storing slot: the second argument, which the deleting name lacks. */
static Obj *stored_value(const ObjSlotCall *call) {
    return call->count == 2 ? call->args[1] : NULL;
}

static ObjRef wrap_conversion(const ObjSlotCall *call) {
    ObjRef (*convert)(Obj * self);
    memcpy(&convert, (const char *)call->owner + call->def->slot, sizeof convert);
    OBJ_LOCKED(obj_receiver(call->self));
    return convert(call->self);
}

static ObjRef wrap_hash(const ObjSlotCall *call) {
    return int_or_failure(call->owner->hash(call->self));
}

/* `int.__call__()` words its errors as `__new__` and `__init__` do, and `int()` may not. */
static ObjRef wrap_call(const ObjSlotCall *call) {
    if (call->owner == &obj_type_type && call->self != &obj_type_type.head)
        return obj_create_and_init((ObjType *)call->self, call->args, call->count);
    return call->owner->call(call->self, call->args, call->count);
}

static ObjRef wrap_get_attr(const ObjSlotCall *call) {
    return call->owner->get_attr(call->self, call->args[0]);
}

/* `object.__setattr__` must not get around what type does on a store. */
static ObjRef wrap_set_attr(const ObjSlotCall *call) {
    const ObjType *type = call->self->type;
    if (obj_is_type(call->self) && call->owner->set_attr != obj_type_set_attr &&
        call->owner->set_attr != type->set_attr)
        return obj_raise(&obj_exc_TypeError, "can't apply this %s to %s object", call->def->name, type->name);
    return none_or_failure(call->owner->set_attr(call->self, call->args[0], stored_value(call)));
}

static ObjRef wrap_compare(const ObjSlotCall *call) {
    return call->owner->compare(call->self, call->args[0], call->def->op);
}

static ObjRef wrap_next(const ObjSlotCall *call) {
    ObjRef item = call->owner->next(call->self);
    return item || obj_error_occurred() ? item : obj_raise_with(&obj_exc_StopIteration, NULL);
}

static ObjRef wrap_descr_get(const ObjSlotCall *call) {
    if (obj_check_arity("__get__", call->count, 1, 2) < 0)
        return NULL;
    Obj *instance = call->args[0] == OBJ_NONE ? NULL : call->args[0];
    Obj *owner = call->count == 1 || call->args[1] == OBJ_NONE ? NULL : call->args[1];
    if (!instance && !owner)
        return obj_raise(&obj_exc_TypeError, "__get__(None, None) is invalid");
    return call->owner->descr_get(call->self, instance, owner);
}

static ObjRef wrap_descr_set(const ObjSlotCall *call) {
    return none_or_failure(call->owner->descr_set(call->self, call->args[0], stored_value(call)));
}

static ObjRef wrap_init(const ObjSlotCall *call) {
    OBJ_LOCKED(obj_receiver(call->self));
    return none_or_failure(call->owner->init(call->self, call->args, call->count));
}

static ObjRef wrap_finalize(const ObjSlotCall *call) {
    call->owner->finalize(call->self);
    return OBJ_NONE;
}

static ObjRef wrap_truth(const ObjSlotCall *call) {
    return bool_or_failure(call->owner->truth(call->self));
}

static ObjRef wrap_length(const ObjSlotCall *call) {
    bool is_mapping = call->def->slot == OBJ_SLOT(mapping_length);
    return int_or_failure(
        (is_mapping ? call->owner->mapping_length : call->owner->sequence_length)(call->self));
}

static ObjRef wrap_subscript(const ObjSlotCall *call) {
    return call->owner->subscript(call->self, call->args[0]);
}

static ObjRef wrap_assign_subscript(const ObjSlotCall *call) {
    return none_or_failure(call->owner->assign_subscript(call->self, call->args[0], stored_value(call)));
}

/* Serves both sequence slots. A negative index counts from the end. */
static ObjRef wrap_item(const ObjSlotCall *call) {
    ObjSize index = obj_index_as_size(call->args[0], &obj_exc_OverflowError);
    if (index == -1 && obj_error_occurred())
        return NULL;
    const ObjType *type = call->self->type;
    ObjSize length = index < 0 && type->sequence_length ? type->sequence_length(call->self) : 0;
    if (length < 0)
        return NULL;
    if (call->def->slot == OBJ_SLOT(item))
        return call->owner->item(call->self, index + length);
    return none_or_failure(call->owner->assign_item(call->self, index + length, stored_value(call)));
}

static ObjRef wrap_contains(const ObjSlotCall *call) {
    return bool_or_failure(call->owner->contains(call->self, call->args[0]));
}

#define DEF(text, field, function, count)                                                                    \
    .name = #text, .slot = OBJ_SLOT(field), .wrap = (function), .argument_count = (count)

const ObjSlotDef obj_slot_defs[OBJ_SLOT_DEF_COUNT] = {
    {DEF(__repr__, repr, wrap_conversion, 0)},
    {DEF(__hash__, hash, wrap_hash, 0)},
    {DEF(__call__, call, wrap_call, OBJ_UNCHECKED_COUNT)},
    {DEF(__str__, str, wrap_conversion, 0)},
    {DEF(__getattribute__, get_attr, wrap_get_attr, 1)},
    {DEF(__getattr__, get_attr, NULL, 1)},
    {DEF(__setattr__, set_attr, wrap_set_attr, 2)},
    {DEF(__delattr__, set_attr, wrap_set_attr, 1)},
    {DEF(__lt__, compare, wrap_compare, 1), .op = OBJ_LT},
    {DEF(__le__, compare, wrap_compare, 1), .op = OBJ_LE},
    {DEF(__eq__, compare, wrap_compare, 1), .op = OBJ_EQ},
    {DEF(__ne__, compare, wrap_compare, 1), .op = OBJ_NE},
    {DEF(__gt__, compare, wrap_compare, 1), .op = OBJ_GT},
    {DEF(__ge__, compare, wrap_compare, 1), .op = OBJ_GE},
    {DEF(__iter__, iter, wrap_conversion, 0)},
    {DEF(__next__, next, wrap_next, 0)},
    {DEF(__get__, descr_get, wrap_descr_get, OBJ_UNCHECKED_COUNT)},
    {DEF(__set__, descr_set, wrap_descr_set, 2)},
    {DEF(__delete__, descr_set, wrap_descr_set, 1)},
    {DEF(__init__, init, wrap_init, OBJ_UNCHECKED_COUNT)},
    {DEF(__new__, create, NULL, OBJ_UNCHECKED_COUNT)},
    {DEF(__del__, finalize, wrap_finalize, 0)},
    {DEF(__bool__, truth, wrap_truth, 0)},
    {DEF(__int__, to_int, wrap_conversion, 0)},
    {DEF(__float__, to_float, wrap_conversion, 0)},
    {DEF(__index__, index, wrap_conversion, 0)},
    {DEF(__len__, mapping_length, wrap_length, 0), .twin = OBJ_SLOT(sequence_length)},
    {DEF(__getitem__, subscript, wrap_subscript, 1), .twin = OBJ_SLOT(item)},
    {DEF(__setitem__, assign_subscript, wrap_assign_subscript, 2), .twin = OBJ_SLOT(assign_item)},
    {DEF(__delitem__, assign_subscript, wrap_assign_subscript, 1), .twin = OBJ_SLOT(assign_item)},
    {DEF(__len__, sequence_length, wrap_length, 0), .twin = OBJ_SLOT(mapping_length)},
    {DEF(__getitem__, item, wrap_item, 1), .twin = OBJ_SLOT(subscript)},
    {DEF(__setitem__, assign_item, wrap_item, 2), .twin = OBJ_SLOT(assign_subscript)},
    {DEF(__delitem__, assign_item, wrap_item, 1), .twin = OBJ_SLOT(assign_subscript)},
    {DEF(__contains__, contains, wrap_contains, 1)},
};

static ObjRef create_with_the_rest(const ObjType *type, Obj *const *args, ObjSize count) {
    OBJ_PACKED(args + 1, count - 1);
    return type->create((ObjType *)args[0], args + 1, count - 1);
}

/* Only the `create` that the subtype's layout calls for may make its instances. */
static ObjRef wrap_create(Obj *self, Obj *const *args, ObjSize count) {
    ObjType *type = (ObjType *)self;
    if (count == 0)
        return obj_raise(&obj_exc_TypeError, "%s.__new__(): not enough arguments", type->name);
    if (!obj_is_type(args[0]))
        return obj_raise(&obj_exc_TypeError, "%s.__new__(X): X is not a type object (%s)", type->name,
                         args[0]->type->name);
    ObjType *subtype = (ObjType *)args[0];
    if (!obj_type_is_subtype(subtype, type))
        return obj_raise(&obj_exc_TypeError, "%s.__new__(%s): %s is not a subtype of %s", type->name,
                         subtype->name, subtype->name, type->name);
    if (!subtype->create || !(subtype->flags & OBJ_TYPE_READY))
        return obj_raise_cannot_create(subtype);
    const ObjType *creator = subtype;
    while (creator->create == obj_hooks.create)
        creator = creator->base;
    if (creator->create != type->create)
        return obj_raise(&obj_exc_TypeError, "%s.__new__(%s) is not safe, use %s.__new__()", type->name,
                         subtype->name, creator->name);
    OBJ_PACKED(args, count);
    return create_with_the_rest(type, args, count);
}

const ObjMethodDef obj_new_wrapper_def = {.name = "__new__", .call = wrap_create, .arity = OBJ_ANY_ARGS};
