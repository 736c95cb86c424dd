/* Copied docstrings. */
#include "types/descriptors/descriptor_doc.h"

#include "classes/type.h"
#include "types/tables/instance.h"

static bool has_builtin_doc(Obj *object) {
    if (obj_is_type(object))
        return !(((ObjType *)object)->flags & OBJ_TYPE_HEAP);
    ObjType *type = object->type;
    if ((type->flags & OBJ_TYPE_HEAP) || obj_type_has_dict(type))
        return false;
    const Obj *doc = obj_type_lookup_borrowed(type, OBJ_NAME(__doc__));
    return obj_is_doc_placeholder(doc) || doc->type == &obj_getset_placeholder_type;
}

int obj_doc_to_copy(const Obj *wrapper, Obj *wrapped, ObjRef *doc) {
    if (obj_has_flag(wrapper, OBJ_TYPE_HEAP) || !has_builtin_doc(wrapped))
        return obj_get_optional_attr(wrapped, OBJ_NAME(__doc__), doc);
    *doc = obj_type_lookup(&obj_object_type, OBJ_NAME(__doc__));
    return 1;
}

ObjRef obj_read_copied_doc(void) {
    return obj_read_unimplemented(&obj_object_type, "__doc__");
}
