/* `weakref.ref`. */
#include "types/weakrefs/weakref.h"

#include "core/memory.h"
#include "protocols/keywords.h"
#include "types/text/str.h"

ObjRef obj_weakref_new(Obj *target, Obj *callback) {
    return obj_weakref_of_type(&obj_weakref_type, target, callback);
}

static ObjRef weakref_create(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("__new__", count, 1, 2) < 0)
        return NULL;
    return obj_weakref_of_type(type, args[0], count == 2 ? args[1] : NULL);
}

static int weakref_init(Obj *self, Obj *const *args, ObjSize count) {
    return obj_check_arity("__init__", count, 1, 2);
}

static ObjRef weakref_construct(ObjType *type, Obj *const *args, ObjSize count) {
    return weakref_create(&obj_weakref_type, args, count);
}

static ObjRef weakref_call(Obj *self, Obj *const *args, ObjSize count) {
    if (OBJ_UNLIKELY(count != 0) && obj_check_arity("weakref", count, 0, 0) < 0)
        return NULL;
    ObjRef target = obj_weakref_target(self);
    return target ? target : OBJ_NONE;
}

/* These two refuse under other names than the type's. */
static int weakref_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    obj_refuse_keywords("ref");
    return -1;
}

static ObjRef weakref_call_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return obj_check_keywords_are_strs(keywords) < 0 ? NULL : obj_refuse_keywords("weakref");
}

static ObjRef weakref_repr(Obj *self) {
    ObjRef target = obj_weakref_target(self), name, text = NULL;
    if (!target)
        return obj_str_format("<weakref at %p; dead>", self);
    if (obj_lookup_special(target, OBJ_NAME(__name__), &name) < 0)
        obj_note_defect("weakref_repr_with_failing_name");
    else if (name && obj_is_str(name))
        text = obj_str_format("<weakref at %p; to '%T' at %p (%U)>", self, target, target, name);
    else
        text = obj_str_format("<weakref at %p; to '%T' at %p>", self, target, target);
    obj_decref(target);
    obj_xdecref(name);
    return text;
}

/* The target's, and remembered after its death. */
static ObjHash weakref_hash(Obj *self) {
    ObjWeakref *reference = (ObjWeakref *)self;
    if (reference->hash != -1)
        return reference->hash;
    ObjRef target = obj_weakref_target(self);
    if (!target) {
        obj_raise(&obj_exc_TypeError, "weak object has gone away");
        return -1;
    }
    ObjHash hash = obj_hash(target);
    /* The reference to a built-in type outlives any one setting of the host's `address_of`. */
    if (obj_is_live(self))
        reference->hash = hash;
    obj_decref(target);
    if (hash == -1 && reference->hash != -1)
        obj_note_defect("weakref_hash_fails_and_succeeds");
    return hash;
}

/* By target while both live, and by identity afterwards. */
static ObjRef weakref_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if ((op != OBJ_EQ && op != OBJ_NE) || !obj_is_weakref_or_proxy(other))
        return OBJ_NOT_IMPLEMENTED;
    ObjRef left = obj_weakref_target(self), right = obj_weakref_target(other);
    ObjRef result =
        left && right ? obj_compare(left, right, op) : obj_bool((self == other) == (op == OBJ_EQ));
    obj_xdecref(left);
    obj_xdecref(right);
    return result;
}

static ObjRef get_callback(Obj *self) {
    const ObjWeakref *reference = (ObjWeakref *)self;
    OBJ_GUARDED(reference->mutex);
    return reference->callback ? obj_retain(reference->callback) : OBJ_NONE;
}

static const ObjGetSetDef getsets[] = {
    {.name = "__callback__", .get = get_callback},
    {0},
};

ObjType obj_weakref_type = {
    OBJ_TYPE_HEAD,
    .name = "weakref.ReferenceType",
    .basic_size = sizeof(ObjWeakref),
    .flags = OBJ_TYPE_GC | OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_IS_WEAKREF,
    .dealloc = obj_weakref_dealloc,
    .traverse = obj_weakref_traverse,
    .clear = obj_weakref_clear,
    .create = weakref_create,
    .init = weakref_init,
    .construct = weakref_construct,
    .call = weakref_call,
    .init_keywords = weakref_init_keywords,
    .call_keywords = weakref_call_keywords,
    .repr = weakref_repr,
    .hash = weakref_hash,
    .compare = weakref_compare,
    .getsets = getsets,
};
