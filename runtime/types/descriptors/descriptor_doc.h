/* property, staticmethod and classmethod copy the docstring of what they wrap. Those of built-ins are not in
 * this runtime, so a wrapper keeps a placeholder instead, and only reading it back is unsupported. */
#ifndef OBJ_DESCRIPTOR_DOC_H
#define OBJ_DESCRIPTOR_DOC_H

#include "classes/builtin_names.h"

/* Looks up `wrapped.__doc__` for `wrapper` to keep. A subclass's hooks could see a placeholder, so it never
 * gets one. */
int obj_doc_to_copy(const Obj *wrapper, Obj *wrapped, ObjRef *doc);

static inline bool obj_is_doc_placeholder(const Obj *value) {
    return value->type == &obj_text_placeholder_type;
}

/* Reads a placeholder. */
ObjRef obj_read_copied_doc(void);

#endif
