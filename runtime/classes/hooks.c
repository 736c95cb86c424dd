/* The slots of classes. Each looks its special method up anew, calls it and checks the result. */
#include "classes/wrapper.h"
#include "core/pin.h"
#include "protocols/attribute.h"
#include "protocols/call.h"
#include "protocols/iteration.h"
#include "protocols/number.h"
#include "protocols/truth.h"
#include "types/numbers/hash.h"
#include "types/numbers/int.h"
#include "types/sequences/iterator.h"

/* A special method, ready to call. A function stays unbound, which saves making a method object. */
typedef struct Special {
    ObjRef callable; /* NULL if it is missing or binding it failed */
    bool wants_self;
} Special;

static inline Special bind_special(ObjRef attribute, Obj *self) {
    if (!attribute || obj_has_flag(attribute, OBJ_TYPE_METHOD_DESCRIPTOR))
        return (Special){.callable = attribute, .wants_self = true};
    return (Special){.callable = obj_bind(attribute, self, self->type)};
}

static inline Special find_special(Obj *self, Obj *name) {
    return bind_special(obj_type_find(self->type, name), self);
}

/* An AttributeError from binding makes the method count as missing. */
static inline int find_optional_special(Obj *self, Obj *name, Special *special) {
    *special = find_special(self, name);
    return special->callable ? 1 : obj_absent_or_error();
}

static inline ObjRef call(Special special, Obj *self, Obj *const *args, ObjSize count) {
    return special.wants_self ? obj_call_with_self(special.callable, self, args, count)
                              : obj_call(special.callable, args, count);
}

static inline ObjRef call_and_release(Special special, Obj *self, Obj *const *args, ObjSize count) {
    ObjRef result = call(special, self, args, count);
    obj_decref(special.callable);
    return result;
}

static inline ObjRef call_required(Special special, Obj *self, Obj *name, Obj *const *args, ObjSize count) {
    if (!special.callable)
        return obj_error_occurred() ? NULL : obj_raise_with(&obj_exc_AttributeError, name);
    return call_and_release(special, self, args, count);
}

ObjRef obj_call_special(Obj *self, Obj *name, Obj *const *args, ObjSize count) {
    return call_required(find_special(self, name), self, name, args, count);
}

/* An iterator only lends its sequence, which a hook can free. A function's frame holds it as long as
 * CPython's does, and a method that has been bound has no more use for it. */
ObjRef obj_call_special_on_lent(Obj *self, Obj *name, Obj *const *args, ObjSize count) {
    ObjPin pin;
    Special special = find_special(obj_pin(&pin, self, NULL), name);
    bool has_frame = special.wants_self && special.callable && special.callable->type == &obj_function_type;
    if ((has_frame && obj_refcount(self) > 1) || (special.callable && !special.wants_self)) {
        obj_unpin(&pin);
        return call_and_release(special, self, args, count);
    }
    ObjRef result = call_required(special, self, name, args, count);
    obj_unpin(&pin);
    return result;
}

/* For the pairs of methods that share a storing slot. */
static int store_or_delete(Obj *self, Obj *store_name, Obj *delete_name, Obj *key, Obj *value) {
    return obj_discard(
        obj_call_special(self, value ? store_name : delete_name, (Obj *[]){key, value}, value ? 2 : 1));
}

/* ---- Life ---- */

static ObjRef hook_create(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef function = obj_get_attr(&type->head, OBJ_NAME(__new__));
    if (!function)
        return NULL;
    return call_and_release((Special){.callable = function, .wants_self = true}, &type->head, args, count);
}

static int check_init_result(ObjRef result) {
    if (result == OBJ_NONE)
        return 0;
    if (result)
        obj_raise(&obj_exc_TypeError, "__init__() should return None, not '%.200s'", result->type->name);
    obj_xdecref(result);
    return -1;
}

static int hook_init(Obj *self, Obj *const *args, ObjSize count) {
    return check_init_result(obj_call_special(self, OBJ_NAME(__init__), args, count));
}

static void hook_finalize(Obj *self) {
    ObjRef pending = obj_error_take();
    Special special = find_special(self, OBJ_NAME(__del__));
    if (special.callable) {
        if (obj_discard(call(special, self, NULL, 0)) < 0)
            obj_error_write_unraisable("Exception ignored while calling deallocator %R", special.callable);
        obj_decref(special.callable);
    }
    obj_error_clear();
    obj_error_restore(pending);
}

static ObjRef hook_call(Obj *self, Obj *const *args, ObjSize count) {
    return obj_call_special(self, OBJ_NAME(__call__), args, count);
}

/* ---- The same with keywords ---- */

static ObjRef call_special_with_keywords(Obj *self, Obj *name, Obj *const *args, ObjSize count,
                                         const ObjKeywords *keywords) {
    Special special = find_special(self, name);
    if (!special.callable)
        return call_required(special, self, name, args, count);
    ObjRef result = special.wants_self
                        ? obj_call_general_with_self(special.callable, self, args, count, keywords)
                        : obj_call_general(special.callable, args, count, keywords);
    obj_decref(special.callable);
    return result;
}

static ObjRef hook_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                   const ObjKeywords *keywords) {
    ObjRef function = obj_get_attr(&type->head, OBJ_NAME(__new__));
    ObjRef result =
        function ? obj_call_general_with_self(function, &type->head, args, count, keywords) : NULL;
    obj_xdecref(function);
    return result;
}

static int hook_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return check_init_result(call_special_with_keywords(self, OBJ_NAME(__init__), args, count, keywords));
}

static ObjRef hook_call_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return call_special_with_keywords(self, OBJ_NAME(__call__), args, count, keywords);
}

/* ---- Values ---- */

static ObjRef default_repr(Obj *self) {
    return obj_str_format("<%s object at %p>", self->type->name, self);
}

static ObjRef hook_repr(Obj *self) {
    Special special;
    int found = find_optional_special(self, OBJ_NAME(__repr__), &special);
    if (found > 0)
        return call_and_release(special, self, NULL, 0);
    return found < 0 ? NULL : default_repr(self);
}

static ObjRef hook_str(Obj *self) {
    return obj_call_special(self, OBJ_NAME(__str__), NULL, 0);
}

/* A result that fits is kept as it is, so that returning hash(x) makes an object hash as x does. */
static ObjHash hash_from_result(Obj *result) {
    if (!obj_is_int(result)) {
        obj_raise(&obj_exc_TypeError, "__hash__ method should return an integer");
        return -1;
    }
    return obj_int_is_compact(result) ? obj_hash_avoid_error(obj_int_clamped(result)) : obj_int_hash(result);
}

static ObjHash hook_hash(Obj *self) {
    Special special;
    int found = find_optional_special(self, OBJ_NAME(__hash__), &special);
    if (found < 0)
        return -1;
    if (found == 0 || special.callable == OBJ_NONE)
        return obj_hash_not_implemented(self);
    ObjRef result = call_and_release(special, self, NULL, 0);
    ObjHash hash = result ? hash_from_result(result) : -1;
    obj_xdecref(result);
    return hash;
}

static Obj *comparison_name(ObjCompareOp op) {
    Obj *const names[] = {
        [OBJ_LT] = OBJ_NAME(__lt__), [OBJ_LE] = OBJ_NAME(__le__), [OBJ_EQ] = OBJ_NAME(__eq__),
        [OBJ_NE] = OBJ_NAME(__ne__), [OBJ_GT] = OBJ_NAME(__gt__), [OBJ_GE] = OBJ_NAME(__ge__)};
    return names[op];
}

/* A missing method declines. */
static ObjRef call_operator(Obj *self, Obj *name, Obj *const *args, ObjSize count) {
    Special special;
    int found = find_optional_special(self, name, &special);
    if (found > 0)
        return call_and_release(special, self, args, count);
    return found < 0 ? NULL : OBJ_NOT_IMPLEMENTED;
}

static ObjRef hook_compare(Obj *self, Obj *other, ObjCompareOp op) {
    return call_operator(self, comparison_name(op), &other, 1);
}

static int truth_by_length(Obj *self) {
    Special special;
    int found = find_optional_special(self, OBJ_NAME(__len__), &special);
    if (found > 0)
        return obj_truth_of_result(call_and_release(special, self, NULL, 0));
    return found < 0 ? -1 : 1;
}

static int hook_truth(Obj *self) {
    Special special;
    int found = find_optional_special(self, OBJ_NAME(__bool__), &special);
    if (found <= 0)
        return found < 0 ? -1 : truth_by_length(self);
    if (special.callable == OBJ_NONE) {
        obj_raise(&obj_exc_TypeError, "'%.200s' cannot be interpreted as a boolean", self->type->name);
        return -1;
    }
    ObjRef result = call_and_release(special, self, NULL, 0);
    if (result == OBJ_TRUE || result == OBJ_FALSE)
        return result == OBJ_TRUE;
    if (result)
        obj_raise(&obj_exc_TypeError, "__bool__ should return bool, returned %s", result->type->name);
    obj_xdecref(result);
    return -1;
}

static ObjRef hook_index(Obj *self) {
    return obj_call_special(self, OBJ_NAME(__index__), NULL, 0);
}

static ObjRef hook_to_int(Obj *self) {
    return obj_call_special(self, OBJ_NAME(__int__), NULL, 0);
}

static ObjRef hook_to_float(Obj *self) {
    return obj_call_special(self, OBJ_NAME(__float__), NULL, 0);
}

/* ---- Operators ---- */

static size_t slot_of(size_t first, int op) {
    return first + (size_t)op * sizeof(ObjSlotValue);
}

static int get_from_type(const Obj *object, Obj *name, ObjRef *value) {
    ObjPin pin; /* a hook can give the object another class */
    int found = obj_get_optional_attr(obj_pin(&pin, &object->type->head, NULL), name, value);
    obj_unpin(&pin);
    return found;
}

/* Whether the right operand's class has another such attribute than the left's. */
static int overrides(const Obj *left, const Obj *right, Obj *name) {
    ObjRef own, inherited;
    int found = get_from_type(right, name, &own);
    if (found <= 0)
        return found;
    found = get_from_type(left, name, &inherited);
    int differs = found > 0 ? obj_compare_bool(inherited, own, OBJ_NE) : found < 0 ? -1 : 1;
    obj_xdecref(inherited);
    obj_decref(own);
    return differs;
}

/* All classes share the hook, so it is called once and decides the order itself. The modulus may be NULL. */
static ObjRef ask_both_operands(size_t slot, Obj *left, Obj *right, Obj *modulus) {
    ObjSlotValue hook = obj_slot_get(&obj_hooks, slot);
    Obj *reflected = obj_slot_name(slot, 1);
    ObjSize count = modulus ? 2 : 1;
    bool asks_right = left->type != right->type && obj_slot_get(right->type, slot) == hook;
    if (obj_slot_get(left->type, slot) == hook) {
        int right_first = asks_right && obj_type_is_subtype(right->type, left->type)
                              ? overrides(left, right, reflected)
                              : 0;
        if (right_first < 0)
            return NULL;
        ObjRef result = right_first ? call_operator(right, reflected, (Obj *[]){left, modulus}, count)
                                    : OBJ_NOT_IMPLEMENTED;
        if (result == OBJ_NOT_IMPLEMENTED)
            result = call_operator(left, obj_slot_name(slot, 0), (Obj *[]){right, modulus}, count);
        if (result != OBJ_NOT_IMPLEMENTED || right_first || left->type == right->type)
            return result;
    }
    return asks_right ? call_operator(right, reflected, (Obj *[]){left, modulus}, count)
                      : OBJ_NOT_IMPLEMENTED;
}

static ObjRef hook_binary(Obj *left, Obj *right, ObjBinaryOp op) {
    return ask_both_operands(slot_of(OBJ_SLOT(binary), op), left, right, NULL);
}

static ObjRef hook_power(Obj *base, Obj *exponent, Obj *modulus) {
    return ask_both_operands(OBJ_SLOT(power), base, exponent, modulus == OBJ_NONE ? NULL : modulus);
}

static ObjRef hook_in_place(Obj *self, Obj *other, ObjBinaryOp op) {
    return obj_call_special(self, obj_slot_name(slot_of(OBJ_SLOT(in_place), op), 0), &other, 1);
}

static ObjRef hook_in_place_power(Obj *self, Obj *exponent, Obj *modulus) {
    return obj_call_special(self, OBJ_NAME(__ipow__), &exponent, 1);
}

static ObjRef hook_unary(Obj *self, ObjUnaryOp op) {
    return obj_call_special(self, obj_slot_name(slot_of(OBJ_SLOT(unary), op), 0), NULL, 0);
}

/* ---- Attributes ---- */

/* Unlike other special methods, these two are held to the end of the call even if binding gives another. */
static ObjRef call_with_name(Obj *attribute, Obj *self, Obj *name) {
    if (obj_has_flag(attribute, OBJ_TYPE_METHOD_DESCRIPTOR))
        return obj_call_with_self(attribute, self, &name, 1);
    if (!attribute->type->descr_get)
        return obj_call(attribute, &name, 1);
    ObjRef bound = attribute->type->descr_get(attribute, self, &self->type->head);
    return bound ? call_and_release((Special){.callable = bound}, self, &name, 1) : NULL;
}

static bool wraps_generic_get_attr(const Obj *method) {
    const ObjSlotDef *def = obj_wrapped_def(method);
    return def && def->slot == OBJ_SLOT(get_attr) &&
           obj_descriptor_owner(method)->get_attr == obj_generic_get_attr;
}

static ObjRef try_getattribute(Obj *self, Obj *name) {
    ObjRef method = obj_type_find(self->type, OBJ_NAME(__getattribute__));
    if (!method || wraps_generic_get_attr(method)) {
        obj_xdecref(method);
        return obj_generic_find_attr(self, name);
    }
    ObjRef value = call_with_name(method, self, name);
    obj_decref(method);
    return value;
}

static ObjRef hook_get_attr(Obj *self, Obj *name) {
    ObjRef fallback = obj_type_find(self->type, OBJ_NAME(__getattr__));
    if (!fallback)
        return obj_call_special(self, OBJ_NAME(__getattribute__), &name, 1);
    ObjRef value = try_getattribute(self, name);
    if (!value && obj_absent_or_error() == 0)
        value = call_with_name(fallback, self, name);
    obj_decref(fallback);
    return value;
}

static int hook_set_attr(Obj *self, Obj *name, Obj *value) {
    return store_or_delete(self, OBJ_NAME(__setattr__), OBJ_NAME(__delattr__), name, value);
}

/* Alone among special methods, `__get__` is not bound. */
static ObjRef hook_descr_get(Obj *self, Obj *instance, Obj *owner) {
    ObjRef method = obj_type_find(self->type, OBJ_NAME(__get__));
    if (!method)
        return obj_retain(self);
    Obj *args[] = {instance ? instance : OBJ_NONE, owner ? owner : OBJ_NONE};
    ObjPin pin;
    obj_pin(&pin, args[1], NULL); /* borrowed from the instance, whose class can change */
    ObjRef result = call_and_release((Special){.callable = method, .wants_self = true}, self, args, 2);
    obj_unpin(&pin);
    return result;
}

static int hook_descr_set(Obj *self, Obj *instance, Obj *value) {
    return store_or_delete(self, OBJ_NAME(__set__), OBJ_NAME(__delete__), instance, value);
}

/* ---- Containers ---- */

static ObjSize hook_length(Obj *self) {
    ObjRef result = obj_call_special_on_lent(self, OBJ_NAME(__len__), NULL, 0);
    if (result && !obj_is_int(result))
        obj_replace(&result, obj_index(result));
    if (!result)
        return -1;
    ObjSize length = -1;
    if (obj_int_clamped(result) < 0)
        obj_raise(&obj_exc_ValueError, "__len__() should return >= 0");
    else
        length = obj_index_as_size(result, &obj_exc_OverflowError);
    obj_decref(result);
    return length;
}

static ObjRef hook_subscript(Obj *self, Obj *key) {
    return obj_call_special(self, OBJ_NAME(__getitem__), &key, 1);
}

static int hook_assign_subscript(Obj *self, Obj *key, Obj *value) {
    return store_or_delete(self, OBJ_NAME(__setitem__), OBJ_NAME(__delitem__), key, value);
}

static ObjRef hook_item(Obj *self, ObjSize index) {
    ObjRef key = obj_int_new(index);
    ObjRef item = key ? obj_call_special_on_lent(self, OBJ_NAME(__getitem__), &key, 1) : NULL;
    obj_xdecref(key);
    return item;
}

static int hook_assign_item(Obj *self, ObjSize index, Obj *value) {
    ObjRef key = obj_int_new(index);
    int status = key ? hook_assign_subscript(self, key, value) : -1;
    obj_xdecref(key);
    return status;
}

static int hook_contains(Obj *self, Obj *value) {
    Special special;
    int found = find_optional_special(self, OBJ_NAME(__contains__), &special);
    if (found <= 0)
        return found < 0 ? -1 : obj_contains_by_iteration(self, value);
    if (special.callable == OBJ_NONE) {
        obj_raise(&obj_exc_TypeError, "'%.200s' object is not a container", self->type->name);
        return -1;
    }
    return obj_truth_of_result(call_and_release(special, self, &value, 1));
}

static bool has_getitem(Obj *self) {
    ObjRef method = find_special(self, OBJ_NAME(__getitem__)).callable;
    obj_error_clear();
    return obj_discard(method) == 0;
}

static ObjRef hook_iter(Obj *self) {
    Special special;
    int found = find_optional_special(self, OBJ_NAME(__iter__), &special);
    if (found < 0)
        return NULL;
    if (found > 0 && special.callable != OBJ_NONE)
        return call_and_release(special, self, NULL, 0);
    if (found == 0 && has_getitem(self)) {
        if (!obj_is_sequence(self))
            obj_note_defect("dict_subclass_without_iter");
        return obj_index_iterator_new(&obj_sequence_iterator_type, self);
    }
    return obj_raise(&obj_exc_TypeError, "'%.200s' object is not iterable", self->type->name);
}

static ObjRef hook_next(Obj *self) {
    return obj_poll_host() < 0 ? NULL : obj_call_special(self, OBJ_NAME(__next__), NULL, 0);
}

const ObjType obj_hooks = {
    .finalize = hook_finalize,
    .create = hook_create,
    .init = hook_init,
    .call = hook_call,
    .create_keywords = hook_create_keywords,
    .init_keywords = hook_init_keywords,
    .call_keywords = hook_call_keywords,
    .repr = hook_repr,
    .str = hook_str,
    .hash = hook_hash,
    .compare = hook_compare,
    .truth = hook_truth,
    .index = hook_index,
    .to_int = hook_to_int,
    .to_float = hook_to_float,
    OBJ_EVERY_BINARY(hook_binary),
    .power = hook_power,
    OBJ_EVERY_IN_PLACE(hook_in_place),
    .in_place_power = hook_in_place_power,
    OBJ_EVERY_UNARY(hook_unary),
    .get_attr = hook_get_attr,
    .set_attr = hook_set_attr,
    .descr_get = hook_descr_get,
    .descr_set = hook_descr_set,
    .mapping_length = hook_length,
    .subscript = hook_subscript,
    .assign_subscript = hook_assign_subscript,
    .sequence_length = hook_length,
    .item = hook_item,
    .assign_item = hook_assign_item,
    .contains = hook_contains,
    .iter = hook_iter,
    .next = hook_next,
};

/* ---- For a class whose `mro` hook has left object out ---- */

static int refuse_set_attr(Obj *self, Obj *name, Obj *value) {
    obj_raise(&obj_exc_TypeError, "'%.100s' object has %s attributes (%s .%U)", self->type->name,
              self->type->get_attr == obj_raise_no_attribute ? "no" : "only read-only",
              value ? "assign to" : "del", name);
    return -1;
}

/* A subclass looks past this for a hash, but not past the slot of `__hash__ = None`. */
static ObjHash no_hash(Obj *self) {
    return obj_hash_not_implemented(self);
}

static ObjRef no_comparison(Obj *self, Obj *other, ObjCompareOp op) {
    return OBJ_NOT_IMPLEMENTED;
}

const ObjType obj_fallbacks = {
    .repr = default_repr,
    .str = obj_repr,
    .hash = no_hash,
    .compare = no_comparison,
    .get_attr = obj_raise_no_attribute,
    .set_attr = refuse_set_attr,
    .next = obj_next_not_implemented,
};
