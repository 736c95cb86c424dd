/* Stand-ins for the data attributes of built-ins that this runtime lacks. They make dir and hasattr right,
 * and any other use is unsupported. The two that replace descriptors take the names of CPython's types. */
#include "classes/builtin_names.h"
#include "protocols/attribute.h"
#include "types/descriptor.h"

ObjRef obj_read_unimplemented(const ObjType *owner, const char *name) {
    return obj_is_testing_presence() ? OBJ_NONE : obj_raise_unsupported("%s.%s", owner->name, name);
}

static const char *attribute_name(Obj *self) {
    return obj_str_utf8(obj_descriptor_name(self), &(ObjSize){0});
}

static ObjRef read_value(Obj *self) {
    return obj_read_unimplemented(obj_descriptor_owner(self), attribute_name(self));
}

static ObjRef descriptor_get(Obj *self, Obj *instance, Obj *owner) {
    if (!instance)
        return obj_retain(self);
    return obj_descriptor_check(self, instance) < 0 ? NULL : read_value(self);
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
        OBJ_TYPE_HEAD, .name = type_name, .basic_size = sizeof(ObjDescriptor), .flags = OBJ_TYPE_GC,         \
                       .dealloc = obj_descriptor_dealloc, .traverse = obj_descriptor_traverse,               \
                       .repr = descriptor_repr, .descr_get = descriptor_get, .descr_set = descriptor_set,    \
                       .members = obj_descriptor_members, .getsets = obj_descriptor_getsets                  \
    }

ObjType obj_member_placeholder_type = DESCRIPTOR_PLACEHOLDER("member_descriptor");
ObjType obj_getset_placeholder_type = DESCRIPTOR_PLACEHOLDER("getset_descriptor");

static ObjRef text_get(Obj *self, Obj *instance, Obj *owner) {
    return read_value(self);
}

/* For a docstring. */
ObjType obj_text_placeholder_type = {
    OBJ_TYPE_HEAD,
    .name = "unsupported_text",
    .basic_size = sizeof(ObjDescriptor),
    .flags = OBJ_TYPE_GC,
    .dealloc = obj_descriptor_dealloc,
    .traverse = obj_descriptor_traverse,
    .repr = read_value,
    .descr_get = text_get,
};
