/* mappingproxy: every operation is passed on to the mapping, and none that would change it exists. */
#include "types/tables/mappingproxy.h"

#include "classes/type.h"
#include "protocols/keywords.h"
#include "types/tables/dict_table.h"
#include "types/weakrefs/weakref.h"

static Obj *mapping_of(const Obj *self) {
    return ((const ObjMappingProxy *)self)->mapping;
}

/* ---- Life ---- */

ObjRef obj_mappingproxy_new(Obj *mapping) {
    ObjRef self = obj_new(&obj_mappingproxy_type);
    if (!self)
        return NULL;
    ((ObjMappingProxy *)self)->mapping = obj_retain(mapping);
    obj_gc_track(self);
    return self;
}

static ObjRef proxy_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                    const ObjKeywords *keywords) {
    ObjSignature signature = {"mappingproxy", .names = {OBJ_NAME(mapping)}, .required = 1, .positional = 1};
    Obj *mapping;
    if (obj_parse_arguments(&signature, args, count, keywords, &mapping) < 0)
        return NULL;
    if (!mapping->type->subscript || obj_has_flag(mapping, OBJ_TYPE_IS_LIST | OBJ_TYPE_IS_TUPLE))
        return obj_raise(&obj_exc_TypeError, "mappingproxy() argument must be a mapping, not %s",
                         mapping->type->name);
    return obj_mappingproxy_new(mapping);
}

static ObjRef proxy_create(ObjType *type, Obj *const *args, ObjSize count) {
    return proxy_create_keywords(type, args, count, NULL);
}

static void proxy_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_decref(mapping_of(self));
    obj_free(self);
}

static int proxy_traverse(Obj *self, ObjVisitor visit, void *context) {
    return visit(mapping_of(self), context);
}

/* ---- Operations with two operands. These hand the mapping to the other operand's hook. ---- */

static bool may_have_hooks(const Obj *operand) {
    while (operand->type == &obj_mappingproxy_type)
        operand = mapping_of(operand);
    return obj_has_flag(operand, OBJ_TYPE_HEAP) || obj_is_proxy(operand);
}

/* A type's cache would miss a change to its dict, so a hook gets a copy of that. Pass the result to
 * take_back, unless it is NULL. */
static Obj *lend(Obj *mapping, const Obj *borrower) {
    bool is_guarded = mapping->type == &obj_dict_type && obj_as_dict(mapping)->is_shown_by_type;
    return is_guarded && may_have_hooks(borrower) ? obj_dict_copy(mapping) : mapping;
}

static bool have_same_entries(const Obj *copy, const Obj *original) {
    OBJ_LOCKED(copy);
    OBJ_LOCKED(original);
    bool same = obj_dict_size(copy) == obj_dict_size(original);
    Obj *key, *value, *its_key, *its_value;
    for (ObjSize at = 0, its_at = 0; same && obj_dict_next(copy, &at, &key, &value);)
        same = obj_dict_next(original, &its_at, &its_key, &its_value) && key == its_key && value == its_value;
    return same;
}

static void take_back(Obj *lent, const Obj *mapping) {
    if (lent == mapping)
        return;
    if (obj_refcount(lent) > 1 || !have_same_entries(lent, mapping))
        obj_note_defect("class_dict_changed_through_proxy");
    obj_decref(lent);
}

static ObjRef proxy_compare(Obj *self, Obj *other, ObjCompareOp op) {
    Obj *mapping = mapping_of(self);
    Obj *lent = lend(mapping, other);
    if (!lent)
        return NULL;
    ObjRef result = obj_compare(lent, other, op);
    take_back(lent, mapping);
    return result;
}

static Obj *unwrap(Obj *operand) {
    return operand->type == &obj_mappingproxy_type ? mapping_of(operand) : operand;
}

static ObjRef guarded_or(Obj *left, Obj *right) {
    Obj *lent_left = lend(left, right);
    if (!lent_left)
        return NULL;
    Obj *lent_right = lend(right, left);
    ObjRef result = lent_right ? obj_binary(lent_left, lent_right, OBJ_OR) : NULL;
    if (lent_right)
        take_back(lent_right, right);
    take_back(lent_left, left);
    return result;
}

static ObjRef proxy_or(Obj *left, Obj *right, ObjBinaryOp op) {
    return obj_check_stack("") < 0 ? NULL : guarded_or(unwrap(left), unwrap(right));
}

static ObjRef proxy_or_in_place(Obj *self, Obj *other, ObjBinaryOp op) {
    return obj_raise(&obj_exc_TypeError, "'|=' is not supported by mappingproxy; use '|' instead");
}

/* ---- The rest ---- */

static ObjRef proxy_repr(Obj *self) {
    return obj_str_format("mappingproxy(%R)", mapping_of(self));
}

static ObjRef proxy_str(Obj *self) {
    return obj_str(mapping_of(self));
}

static ObjHash proxy_hash(Obj *self) {
    return obj_hash(mapping_of(self));
}

static ObjSize proxy_length(Obj *self) {
    return obj_length(mapping_of(self));
}

static ObjRef proxy_subscript(Obj *self, Obj *key) {
    return obj_get_item(mapping_of(self), key);
}

static int proxy_contains(Obj *self, Obj *key) {
    return obj_contains(mapping_of(self), key);
}

static ObjRef proxy_iter(Obj *self) {
    return obj_iter(mapping_of(self));
}

static ObjRef proxy_get(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("get", count, 1, 2) < 0)
        return NULL;
    Obj *key_and_default[] = {args[0], count > 1 ? args[1] : OBJ_NONE};
    return obj_call_method(mapping_of(self), OBJ_NAME(get), key_and_default, 2);
}

static ObjRef proxy_keys(Obj *self, Obj *const *args, ObjSize count) {
    return obj_call_method(mapping_of(self), OBJ_NAME(keys), NULL, 0);
}

static ObjRef proxy_values(Obj *self, Obj *const *args, ObjSize count) {
    return obj_call_method(mapping_of(self), OBJ_NAME(values), NULL, 0);
}

static ObjRef proxy_items(Obj *self, Obj *const *args, ObjSize count) {
    return obj_call_method(mapping_of(self), OBJ_NAME(items), NULL, 0);
}

static ObjRef proxy_copy(Obj *self, Obj *const *args, ObjSize count) {
    return obj_call_method(mapping_of(self), OBJ_NAME(copy), NULL, 0);
}

static ObjRef proxy_reversed(Obj *self, Obj *const *args, ObjSize count) {
    return obj_call_method(mapping_of(self), OBJ_NAME(__reversed__), NULL, 0);
}

static const ObjMethodDef proxy_methods[] = {
    {.name = "get", .call = proxy_get, .arity = OBJ_ANY_ARGS},
    {.name = "keys", .call = proxy_keys, .arity = OBJ_NO_ARGS},
    {.name = "values", .call = proxy_values, .arity = OBJ_NO_ARGS},
    {.name = "items", .call = proxy_items, .arity = OBJ_NO_ARGS},
    {.name = "copy", .call = proxy_copy, .arity = OBJ_NO_ARGS},
    {.name = "__reversed__", .call = proxy_reversed, .arity = OBJ_NO_ARGS},
    {0},
};

ObjType obj_mappingproxy_type = {
    OBJ_TYPE_HEAD,
    .name = "mappingproxy",
    .basic_size = sizeof(ObjMappingProxy),
    .flags = OBJ_TYPE_GC,
    .dealloc = proxy_dealloc,
    .traverse = proxy_traverse,
    .create = proxy_create,
    .create_keywords = proxy_create_keywords,
    .repr = proxy_repr,
    .str = proxy_str,
    .hash = proxy_hash,
    .compare = proxy_compare,
    .binary[OBJ_OR] = proxy_or,
    .in_place[OBJ_OR] = proxy_or_in_place,
    .mapping_length = proxy_length,
    .subscript = proxy_subscript,
    .contains = proxy_contains,
    .iter = proxy_iter,
    .methods = proxy_methods,
};
