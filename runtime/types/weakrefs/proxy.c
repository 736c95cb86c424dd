/* Weak proxies. Each slot holds the target for as long as it takes to pass the operation on. */
#include "protocols/arguments.h"
#include "protocols/call.h"
#include "protocols/number.h"
#include "types/numbers/float.h"
#include "types/weakrefs/weakref.h"

ObjRef obj_proxy_new(Obj *target, Obj *callback) {
    return obj_weakref_of_type(obj_is_callable(target) ? &obj_callable_proxy_type : &obj_proxy_type, target,
                               callback);
}

/* ---- Forwarding ---- */

/* The target of a proxy, or any other object itself. */
static ObjRef unwrap(Obj *object) {
    ObjRef target = obj_is_proxy(object) ? obj_weakref_target(object) : obj_retain(object);
    return target ? target : obj_raise(&obj_exc_ReferenceError, "weakly-referenced object no longer exists");
}

static int unwrap_both(Obj *self, Obj *other, ObjRef *left, ObjRef *right) {
    if (!(*left = unwrap(self)))
        return -1;
    if ((*right = unwrap(other)))
        return 0;
    if (!obj_is_immortal(*left))
        obj_note_defect("proxy_compared_with_dead_proxy");
    obj_decref(*left);
    return -1;
}

static ObjRef forward_unary(Obj *self, ObjRef (*operation)(Obj *)) {
    ObjRef target = unwrap(self);
    ObjRef result = target ? operation(target) : NULL;
    obj_xdecref(target);
    return result;
}

static ObjRef forward_binary(Obj *self, Obj *other, ObjRef (*operation)(Obj *, Obj *)) {
    ObjRef left, right;
    if (unwrap_both(self, other, &left, &right) < 0)
        return NULL;
    ObjRef result = operation(left, right);
    obj_decref(left);
    obj_decref(right);
    return result;
}

static ObjRef forward_method(Obj *self, Obj *name) {
    ObjRef target = unwrap(self);
    ObjRef result = target ? obj_call_method(target, name, NULL, 0) : NULL;
    obj_xdecref(target);
    return result;
}

/* ---- Slots ---- */

static ObjRef proxy_repr(Obj *self) {
    ObjRef target = obj_weakref_target(self);
    if (!target)
        return obj_str_format("<weakproxy at %p; dead>", self);
    ObjRef text = obj_str_format("<weakproxy at %p; to '%T' at %p>", self, target, target);
    obj_decref(target);
    return text;
}

static ObjRef proxy_str(Obj *self) {
    return forward_unary(self, obj_str);
}

static ObjRef proxy_call_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjRef target = unwrap(self);
    ObjRef result = target ? obj_call_general(target, args, count, keywords) : NULL;
    obj_xdecref(target);
    return result;
}

static ObjRef proxy_call(Obj *self, Obj *const *args, ObjSize count) {
    return proxy_call_keywords(self, args, count, NULL);
}

static ObjRef proxy_compare(Obj *self, Obj *other, ObjCompareOp op) {
    ObjRef left, right;
    if (unwrap_both(self, other, &left, &right) < 0)
        return NULL;
    ObjRef result = obj_compare(left, right, op);
    obj_decref(left);
    obj_decref(right);
    return result;
}

static ObjRef forward_operator(Obj *self, Obj *other, ObjBinaryOp op, ObjBinaryFn operation) {
    ObjRef left, right;
    if (unwrap_both(self, other, &left, &right) < 0)
        return NULL;
    ObjRef result = operation(left, right, op);
    obj_decref(left);
    obj_decref(right);
    return result;
}

static ObjRef proxy_binary(Obj *left, Obj *right, ObjBinaryOp op) {
    return forward_operator(left, right, op, obj_binary);
}

static ObjRef proxy_in_place(Obj *self, Obj *other, ObjBinaryOp op) {
    return forward_operator(self, other, op, obj_in_place);
}

static ObjRef forward_power(Obj *base, Obj *exponent, Obj *modulus, ObjPowerFn operation) {
    ObjRef left, right;
    if (unwrap_both(base, exponent, &left, &right) < 0)
        return NULL;
    ObjRef last = unwrap(modulus), result = last ? operation(left, right, last) : NULL;
    if (!last && !(obj_is_immortal(left) && obj_is_immortal(right)))
        obj_note_defect("proxy_compared_with_dead_proxy");
    obj_decref(left);
    obj_decref(right);
    obj_xdecref(last);
    return result;
}

static ObjRef proxy_power(Obj *base, Obj *exponent, Obj *modulus) {
    return forward_power(base, exponent, modulus, obj_power);
}

static ObjRef proxy_in_place_power(Obj *self, Obj *exponent, Obj *modulus) {
    return forward_power(self, exponent, modulus, obj_in_place_power);
}

static ObjRef proxy_unary(Obj *self, ObjUnaryOp op) {
    ObjRef target = unwrap(self);
    ObjRef result = target ? obj_unary(target, op) : NULL;
    obj_xdecref(target);
    return result;
}

static int proxy_truth(Obj *self) {
    ObjRef target = unwrap(self);
    int truth = target ? obj_is_true(target) : -1;
    obj_xdecref(target);
    return truth;
}

static ObjRef proxy_index(Obj *self) {
    return forward_unary(self, obj_exact_int_argument);
}

static ObjRef proxy_to_int(Obj *self) {
    return forward_unary(self, obj_number_int);
}

static ObjRef proxy_to_float(Obj *self) {
    return forward_unary(self, obj_number_float);
}

static ObjRef proxy_get_attr(Obj *self, Obj *name) {
    return forward_binary(self, name, obj_get_attr);
}

static int proxy_set_attr(Obj *self, Obj *name, Obj *value) {
    ObjRef target = unwrap(self);
    int status = target ? obj_set_attr(target, name, value) : -1;
    obj_xdecref(target);
    return status;
}

static ObjSize proxy_length(Obj *self) {
    ObjRef target = unwrap(self);
    ObjSize length = target ? obj_length(target) : -1;
    obj_xdecref(target);
    return length;
}

/* As in CPython, a key that is a proxy is unwrapped here, but not in a store. */
static ObjRef proxy_subscript(Obj *self, Obj *key) {
    return forward_binary(self, key, obj_get_item);
}

static int proxy_assign_subscript(Obj *self, Obj *key, Obj *value) {
    ObjRef target = unwrap(self);
    if (!target)
        return -1;
    int status = value ? obj_set_item(target, key, value) : obj_del_item(target, key);
    obj_decref(target);
    return status;
}

static int proxy_contains(Obj *self, Obj *value) {
    ObjRef target = unwrap(self);
    int found = target ? obj_contains(target, value) : -1;
    obj_xdecref(target);
    return found;
}

static ObjRef proxy_iter(Obj *self) {
    return forward_unary(self, obj_iter);
}

static ObjRef checked_next(Obj *target) {
    if (!obj_is_iterator(target))
        return obj_raise(&obj_exc_TypeError, "Weakref proxy referenced a non-iterator '%.200s' object",
                         target->type->name);
    return obj_next(target);
}

static ObjRef proxy_next(Obj *self) {
    return forward_unary(self, checked_next);
}

static ObjRef proxy_bytes(Obj *self, Obj *const *args, ObjSize count) {
    return forward_method(self, OBJ_NAME(__bytes__));
}

static ObjRef proxy_reversed(Obj *self, Obj *const *args, ObjSize count) {
    return forward_method(self, OBJ_NAME(__reversed__));
}

static const ObjMethodDef methods[] = {
    {.name = "__bytes__", .call = proxy_bytes, .arity = OBJ_NO_ARGS},
    {.name = "__reversed__", .call = proxy_reversed, .arity = OBJ_NO_ARGS},
    {0},
};

/* Neither type derives from the other, so neither can inherit these. */
// clang-format off
#define PROXY_SLOTS                             \
    .basic_size = sizeof(ObjWeakref),           \
    .flags = OBJ_TYPE_GC,                       \
    .dealloc = obj_weakref_dealloc,             \
    .traverse = obj_weakref_traverse,           \
    .clear = obj_weakref_clear,                 \
    .repr = proxy_repr,                         \
    .str = proxy_str,                           \
    .hash = obj_hash_not_implemented,           \
    .compare = proxy_compare,                   \
    .truth = proxy_truth,                       \
    .index = proxy_index,                       \
    .to_int = proxy_to_int,                     \
    .to_float = proxy_to_float,                 \
    OBJ_EVERY_BINARY(proxy_binary),             \
    .power = proxy_power,                       \
    OBJ_EVERY_IN_PLACE(proxy_in_place),         \
    .in_place_power = proxy_in_place_power,     \
    OBJ_EVERY_UNARY(proxy_unary),               \
    .get_attr = proxy_get_attr,                 \
    .set_attr = proxy_set_attr,                 \
    .mapping_length = proxy_length,             \
    .subscript = proxy_subscript,               \
    .assign_subscript = proxy_assign_subscript, \
    .sequence_length = proxy_length,            \
    .contains = proxy_contains,                 \
    .iter = proxy_iter,                         \
    .next = proxy_next
// clang-format on

ObjType obj_proxy_type = {OBJ_TYPE_HEAD, .name = "weakref.ProxyType", PROXY_SLOTS, .methods = methods};

ObjType obj_callable_proxy_type = {OBJ_TYPE_HEAD, .name = "weakref.CallableProxyType", PROXY_SLOTS,
                                   .call = proxy_call, .call_keywords = proxy_call_keywords};
