/* Stand-ins for the data attributes of built-ins that this runtime lacks. They make dir and hasattr right,
 * and any other use is unsupported. The two that replace descriptors take the names of CPython's types. */
#include "classes/builtin_names.h"
#include "protocols/attribute.h"
#include "protocols/number.h"
#include "types/descriptors/descriptor.h"

ObjRef obj_read_unimplemented(const ObjType *owner, const char *name) {
    return obj_is_testing_presence() ? OBJ_NONE : obj_raise_unsupported("%s.%s", owner->name, name);
}

static const char *attribute_name(Obj *self) {
    return obj_str_utf8(obj_descriptor_name(self), &(ObjSize){0});
}

static ObjRef descriptor_get(Obj *self, Obj *instance, Obj *owner) {
    if (!instance)
        return obj_retain(self);
    if (obj_descriptor_check(self, instance) < 0)
        return NULL;
    return obj_read_unimplemented(obj_descriptor_owner(self), attribute_name(self));
}

static int descriptor_set(Obj *self, Obj *instance, Obj *value) {
    if (obj_descriptor_check(self, instance) == 0)
        obj_raise_unsupported("%s.%s", obj_descriptor_owner(self)->name, attribute_name(self));
    return -1;
}

static ObjRef descriptor_repr(Obj *self) {
    return obj_descriptor_repr(self, self->type == &obj_member_placeholder_type ? "member" : "attribute");
}

#define DESCRIPTOR_PLACEHOLDER(type_name)                                                                    \
    {                                                                                                        \
        OBJ_TYPE_HEAD, .name = (type_name), .basic_size = sizeof(ObjDescriptor), .flags = OBJ_TYPE_GC,       \
                       .dealloc = obj_descriptor_dealloc, .traverse = obj_descriptor_traverse,               \
                       .repr = descriptor_repr, .descr_get = descriptor_get, .descr_set = descriptor_set,    \
                       .members = obj_descriptor_members, .getsets = obj_descriptor_getsets                  \
    }

ObjType obj_member_placeholder_type = DESCRIPTOR_PLACEHOLDER("member_descriptor");
ObjType obj_getset_placeholder_type = DESCRIPTOR_PLACEHOLDER("getset_descriptor");

static ObjRef raise_unknown_doc(void) {
    return obj_raise_unsupported("the docstring of a built-in");
}

static ObjRef doc_get(Obj *self, Obj *instance, Obj *owner) {
    return obj_is_testing_presence() ? OBJ_NONE : raise_unknown_doc();
}

static ObjRef doc_convert(Obj *self) {
    return raise_unknown_doc();
}

static ObjRef doc_look_up(Obj *self, Obj *key) {
    return raise_unknown_doc();
}

static ObjRef doc_compare(Obj *self, Obj *other, ObjCompareOp op) {
    return raise_unknown_doc();
}

static ObjRef doc_operate(Obj *left, Obj *right, ObjBinaryOp op) {
    return raise_unknown_doc();
}

static ObjSize doc_measure(Obj *self) {
    raise_unknown_doc();
    return -1;
}

/* A built-in's `__dict__` hands it out where CPython has a str. */
ObjType obj_text_placeholder_type = {
    OBJ_TYPE_HEAD,        .name = "unknown_docstring",   .repr = doc_convert,
    .hash = doc_measure,  .compare = doc_compare,        .get_attr = doc_look_up,
    .descr_get = doc_get, .mapping_length = doc_measure, .subscript = doc_look_up,
    .iter = doc_convert,  OBJ_EVERY_BINARY(doc_operate),
};

Obj obj_doc_placeholder = OBJ_STATIC_HEAD(&obj_text_placeholder_type);
