/* The parts of the attribute, dir and instance-check protocols that `object`, `type` and hooks are built on.
 */
#ifndef OBJ_PROTOCOLS_ATTRIBUTE_H
#define OBJ_PROTOCOLS_ATTRIBUTE_H

#include "types/text/str.h"

static inline int obj_check_attribute_name(const Obj *name) {
    if (OBJ_LIKELY(obj_is_str(name)))
        return 0;
    obj_raise(&obj_exc_TypeError, "attribute name must be string, not '%.200s'", name->type->name);
    return -1;
}

/* After a look-up has returned NULL: 0, with nothing pending, if it found nothing or raised AttributeError.
 */
static inline int obj_absent_or_error(void) {
    if (obj_error_occurred() && !obj_error_matches(&obj_exc_AttributeError))
        return -1;
    obj_error_clear();
    return 0;
}

/* Returns NULL. */
ObjRef obj_raise_no_attribute(Obj *object, Obj *name);
/* obj_generic_get_attr, but with no exception made for a name that is found nowhere. */
ObjRef obj_generic_find_attr(Obj *object, Obj *name);
/* The get_attr slot of type. */
ObjRef obj_type_get_attr(Obj *self, Obj *name);
/* Whether obj_has_attr is waiting for the value that is being read, with no function in between. */
bool obj_is_testing_presence(void);

/* `object.__dir__` and `type.__dir__`. */
ObjRef obj_instance_dir(Obj *self, Obj *const *args, ObjSize count);
ObjRef obj_type_dir(Obj *self, Obj *const *args, ObjSize count);

/* obj_is_instance and obj_is_subclass for one class, whose own hooks are not asked. */
int obj_default_is_instance(Obj *object, Obj *cls);
int obj_default_is_subclass(Obj *derived, Obj *cls);

#endif
