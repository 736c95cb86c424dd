/* The names of the slots, and how a call by that name reaches a built-in's slot. */
#include "classes/slots.h"
#include "protocols/arguments.h"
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

/* For a wrapper that serves several slots of one type. */
#define WRAPPED(call, type) ((type)obj_slot_get((call)->owner, (call)->def->slot))

static ObjRef wrap_conversion(const ObjSlotCall *call) {
    ObjRef (*convert)(Obj *) = WRAPPED(call, ObjRef(*)(Obj *));
    OBJ_LOCKED(obj_receiver(call->self));
    return convert(call->self);
}

static ObjRef wrap_hash(const ObjSlotCall *call) {
    return int_or_failure(call->owner->hash(call->self));
}

/* `int.__call__()` words its errors as `__new__` and `__init__` do, and `int()` may not. */
static ObjRef wrap_call(const ObjSlotCall *call) {
    if (call->owner == &obj_type_type && call->self != &obj_type_type.head)
        return obj_create_and_init((ObjType *)call->self, call->args, call->count, call->keywords);
    if (call->keywords && !obj_is_type(call->self) && obj_takes_names(call->self))
        return obj_call_general(call->self, call->args, call->count, call->keywords);
    return obj_slot_call(call->owner, call->self, call->args, call->count, call->keywords);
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
    return none_or_failure(obj_slot_init(call->owner, call->self, call->args, call->count, call->keywords));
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

static ObjRef wrap_unary(const ObjSlotCall *call) {
    return WRAPPED(call, ObjUnaryFn)(call->self, call->def->op);
}

static ObjRef wrap_left(const ObjSlotCall *call) {
    return call->owner->binary[call->def->op](call->self, call->args[0], call->def->op);
}

static ObjRef wrap_right(const ObjSlotCall *call) {
    return call->owner->binary[call->def->op](call->args[0], call->self, call->def->op);
}

/* Serves the in-place and the concatenating slots alike. So, as in CPython, a subclass of list gets the
 * list's `in_place_concat` as its `+=` too, and that runs before the other operand's `__radd__`. */
static ObjRef wrap_update(const ObjSlotCall *call) {
    return WRAPPED(call, ObjBinaryFn)(call->self, call->args[0], call->def->op);
}

static ObjRef call_power(const ObjSlotCall *call, bool reflected) {
    if (call->count < 1 || call->count > 2)
        return obj_raise(&obj_exc_TypeError, "expected 1 or 2 arguments, got %zd", call->count);
    Obj *other = call->args[0], *modulus = call->count == 2 ? call->args[1] : OBJ_NONE;
    return WRAPPED(call, ObjPowerFn)(reflected ? other : call->self, reflected ? call->self : other, modulus);
}

static ObjRef wrap_power(const ObjSlotCall *call) {
    return call_power(call, false);
}

static ObjRef wrap_right_power(const ObjSlotCall *call) {
    return call_power(call, true);
}

static ObjRef wrap_repeat(const ObjSlotCall *call) {
    ObjSize count;
    if (obj_index_argument(call->args[0], &obj_exc_OverflowError, &count) < 0)
        return NULL;
    return WRAPPED(call, ObjRef(*)(Obj *, ObjSize))(call->self, count);
}

#define DEF(text, field, function, count)                                                                    \
    .name = #text, .slot = OBJ_SLOT(field), .wrap = (function), .argument_count = (count)
#define LEFT(text, operation) DEF(text, binary[operation], wrap_left, 1), .op = (operation)
#define RIGHT(text, operation) DEF(text, binary[operation], wrap_right, 1), .op = (operation)
#define IN_PLACE(text, operation) DEF(text, in_place[operation], wrap_update, 1), .op = (operation)
#define UNARY(text, operation) DEF(text, unary[operation], wrap_unary, 0), .op = (operation)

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
    {LEFT(__add__, OBJ_ADD), .twin = OBJ_SLOT(concat)},
    {RIGHT(__radd__, OBJ_ADD)},
    {LEFT(__sub__, OBJ_SUBTRACT)},
    {RIGHT(__rsub__, OBJ_SUBTRACT)},
    {LEFT(__mul__, OBJ_MULTIPLY), .twin = OBJ_SLOT(repeat)},
    {RIGHT(__rmul__, OBJ_MULTIPLY), .twin = OBJ_SLOT(repeat)},
    {LEFT(__mod__, OBJ_REMAINDER)},
    {RIGHT(__rmod__, OBJ_REMAINDER)},
    {LEFT(__divmod__, OBJ_DIVMOD)},
    {RIGHT(__rdivmod__, OBJ_DIVMOD)},
    {DEF(__pow__, power, wrap_power, OBJ_UNCHECKED_COUNT)},
    {DEF(__rpow__, power, wrap_right_power, OBJ_UNCHECKED_COUNT)},
    {UNARY(__neg__, OBJ_NEGATIVE)},
    {UNARY(__pos__, OBJ_POSITIVE)},
    {UNARY(__abs__, OBJ_ABSOLUTE)},
    {DEF(__bool__, truth, wrap_truth, 0)},
    {UNARY(__invert__, OBJ_INVERT)},
    {LEFT(__lshift__, OBJ_LSHIFT)},
    {RIGHT(__rlshift__, OBJ_LSHIFT)},
    {LEFT(__rshift__, OBJ_RSHIFT)},
    {RIGHT(__rrshift__, OBJ_RSHIFT)},
    {LEFT(__and__, OBJ_AND)},
    {RIGHT(__rand__, OBJ_AND)},
    {LEFT(__xor__, OBJ_XOR)},
    {RIGHT(__rxor__, OBJ_XOR)},
    {LEFT(__or__, OBJ_OR)},
    {RIGHT(__ror__, OBJ_OR)},
    {DEF(__int__, to_int, wrap_conversion, 0)},
    {DEF(__float__, to_float, wrap_conversion, 0)},
    {IN_PLACE(__iadd__, OBJ_ADD), .twin = OBJ_SLOT(in_place_concat)},
    {IN_PLACE(__isub__, OBJ_SUBTRACT)},
    {IN_PLACE(__imul__, OBJ_MULTIPLY), .twin = OBJ_SLOT(in_place_repeat)},
    {IN_PLACE(__imod__, OBJ_REMAINDER)},
    {DEF(__ipow__, in_place_power, wrap_power, OBJ_UNCHECKED_COUNT)},
    {IN_PLACE(__ilshift__, OBJ_LSHIFT)},
    {IN_PLACE(__irshift__, OBJ_RSHIFT)},
    {IN_PLACE(__iand__, OBJ_AND)},
    {IN_PLACE(__ixor__, OBJ_XOR)},
    {IN_PLACE(__ior__, OBJ_OR)},
    {LEFT(__floordiv__, OBJ_FLOOR_DIVIDE)},
    {RIGHT(__rfloordiv__, OBJ_FLOOR_DIVIDE)},
    {LEFT(__truediv__, OBJ_TRUE_DIVIDE)},
    {RIGHT(__rtruediv__, OBJ_TRUE_DIVIDE)},
    {IN_PLACE(__ifloordiv__, OBJ_FLOOR_DIVIDE)},
    {IN_PLACE(__itruediv__, OBJ_TRUE_DIVIDE)},
    {DEF(__index__, index, wrap_conversion, 0)},
    {LEFT(__matmul__, OBJ_MATRIX_MULTIPLY)},
    {RIGHT(__rmatmul__, OBJ_MATRIX_MULTIPLY)},
    {IN_PLACE(__imatmul__, OBJ_MATRIX_MULTIPLY)},
    {DEF(__len__, mapping_length, wrap_length, 0), .twin = OBJ_SLOT(sequence_length)},
    {DEF(__getitem__, subscript, wrap_subscript, 1), .twin = OBJ_SLOT(item)},
    {DEF(__setitem__, assign_subscript, wrap_assign_subscript, 2), .twin = OBJ_SLOT(assign_item)},
    {DEF(__delitem__, assign_subscript, wrap_assign_subscript, 1), .twin = OBJ_SLOT(assign_item)},
    {DEF(__len__, sequence_length, wrap_length, 0), .twin = OBJ_SLOT(mapping_length)},
    {DEF(__add__, concat, wrap_update, 1), .op = OBJ_ADD, .twin = OBJ_SLOT(binary[OBJ_ADD])},
    {DEF(__mul__, repeat, wrap_repeat, 1), .twin = OBJ_SLOT(binary[OBJ_MULTIPLY])},
    {DEF(__rmul__, repeat, wrap_repeat, 1), .twin = OBJ_SLOT(binary[OBJ_MULTIPLY])},
    {DEF(__getitem__, item, wrap_item, 1), .twin = OBJ_SLOT(subscript)},
    {DEF(__setitem__, assign_item, wrap_item, 2), .twin = OBJ_SLOT(assign_subscript)},
    {DEF(__delitem__, assign_item, wrap_item, 1), .twin = OBJ_SLOT(assign_subscript)},
    {DEF(__contains__, contains, wrap_contains, 1)},
    {DEF(__iadd__, in_place_concat, wrap_update, 1), .op = OBJ_ADD, .twin = OBJ_SLOT(in_place[OBJ_ADD])},
    {DEF(__imul__, in_place_repeat, wrap_repeat, 1), .twin = OBJ_SLOT(in_place[OBJ_MULTIPLY])},
};

static ObjRef create_with_the_rest(const ObjType *type, Obj *const *args, ObjSize count,
                                   const ObjKeywords *keywords) {
    OBJ_PACKED(args + 1, count - 1);
    return obj_slot_create(type, (ObjType *)args[0], args + 1, count - 1, keywords);
}

/* Only the `create` that the subtype's layout calls for may make its instances. */
static ObjRef wrap_create(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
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
    if (!creator->create)
        return obj_raise_cannot_create(subtype);
    if (creator->create != type->create)
        return obj_raise(&obj_exc_TypeError, "%s.__new__(%s) is not safe, use %s.__new__()", type->name,
                         subtype->name, creator->name);
    OBJ_PACKED(args, count);
    return create_with_the_rest(type, args, count, keywords);
}

const ObjMethodDef obj_new_wrapper_def = {
    .name = "__new__", .arity = OBJ_ANY_ARGS, .call_keywords = wrap_create, .wants_dict = true};
