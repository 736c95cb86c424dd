/* Reads a new class's `__slots__`, or the lack of it, into a plan of its layout. */
#include "classes/class.h"
#include "core/pin.h"
#include "types/sequences/list.h"
#include "types/tables/dict.h"
#include "types/tables/instance.h"

/* Until its `mro` hook returns, a class has in CPython only the dict and weak references that it adds itself.
 * Its subclasses never get further than their own hook. */
static bool has_inherited(const ObjType *type) {
    return type->flags & OBJ_TYPE_READY;
}

static bool adds(const ObjType *type, uint32_t flag) {
    return type->flags & ~type->base->flags & flag;
}

/* In CPython a class ends with the table of its slots, so a metaclass is of variable size too. */
static bool is_variable_size(const ObjType *type) {
    return type->item_size != 0 || (type->flags & OBJ_TYPE_IS_TYPE);
}

static bool may_add_dict(const ObjType *base) {
    return has_inherited(base) ? !obj_type_has_dict(base) : !adds(base, OBJ_TYPE_MANAGED_DICT);
}

static bool may_add_weaklist(const ObjType *base) {
    bool has_one = has_inherited(base) ? obj_type_has_weaklist(base) : adds(base, OBJ_TYPE_MANAGED_WEAKLIST);
    return !has_one && !is_variable_size(base);
}

static bool has_underscore_pair(const Obj *name, ObjSize index) {
    return obj_str_char(name, index) == '_' && obj_str_char(name, index + 1) == '_';
}

/* `__x` in class `_C` is `_C__x`. */
static ObjRef mangle(Obj *class_name, Obj *name) {
    ObjSize length = obj_str_length(name), class_length = obj_str_length(class_name), start = 0;
    if (length < 2 || !has_underscore_pair(name, 0) || has_underscore_pair(name, length - 2))
        return obj_retain(name);
    while (start < class_length && obj_str_char(class_name, start) == '_')
        start++;
    if (start == class_length)
        return obj_retain(name);
    ObjRef stem = obj_str_substring(class_name, start, class_length);
    ObjRef mangled = stem ? obj_str_format("_%U%U", stem, name) : NULL;
    obj_xdecref(stem);
    return mangled;
}

static int check_identifier(const Obj *name) {
    if (!obj_is_str(name)) {
        obj_raise(&obj_exc_TypeError, "__slots__ items must be strings, not '%.200s'", name->type->name);
        return -1;
    }
    int is_identifier = obj_str_is_identifier(name);
    if (is_identifier == 0)
        obj_raise(&obj_exc_TypeError, "__slots__ must be identifiers");
    return is_identifier > 0 ? 0 : -1;
}

static int claim(bool *is_added, bool may_add, const Obj *name) {
    if (*is_added || !may_add) {
        obj_raise(&obj_exc_TypeError, "%U slot disallowed: we already got one", name);
        return -1;
    }
    *is_added = true;
    return 0;
}

static int check_declared(ObjLayoutPlan *plan, const ObjType *base, const Obj *declared) {
    if (obj_tuple_size(declared) > 0 && is_variable_size(base)) {
        obj_raise(&obj_exc_TypeError, "nonempty __slots__ not supported for subtype of '%s'", base->name);
        return -1;
    }
    for (ObjSize i = 0; i < obj_tuple_size(declared); i++) {
        const Obj *name = obj_tuple_item(declared, i);
        if (check_identifier(name) < 0)
            return -1;
        if (obj_str_equal(name, OBJ_NAME(__dict__)) && claim(&plan->adds_dict, may_add_dict(base), name) < 0)
            return -1;
        if (obj_str_equal(name, OBJ_NAME(__weakref__)) &&
            claim(&plan->adds_weaklist, may_add_weaklist(base), name) < 0)
            return -1;
    }
    return 0;
}

/* The class statement puts these in the namespace, and class creation takes them out again. */
static bool is_transient(const Obj *name) {
    return obj_str_equal(name, OBJ_NAME(__qualname__)) || obj_str_equal(name, OBJ_NAME(__classcell__)) ||
           obj_str_equal(name, OBJ_NAME(__classdictcell__));
}

static int add_field_name(Obj *names, Obj *class_name, Obj *declared_name, Obj *dict) {
    if (obj_str_equal(declared_name, OBJ_NAME(__dict__)) ||
        obj_str_equal(declared_name, OBJ_NAME(__weakref__)))
        return 0;
    ObjRef name = mangle(class_name, declared_name);
    int status = name ? obj_list_append(names, name) : -1;
    obj_xdecref(name); /* the list alone holds it while its hooks run */
    if (status == 0)
        status = obj_dict_contains(dict, name);
    if (status > 0 && !is_transient(name)) {
        obj_raise(&obj_exc_ValueError, "%R in __slots__ conflicts with class variable", name);
        status = -1;
    }
    return status;
}

static ObjRef sorted_field_names(Obj *class_name, const Obj *declared, Obj *dict) {
    ObjRef names = obj_list_new();
    for (ObjSize i = 0; names && i < obj_tuple_size(declared); i++)
        if (add_field_name(names, class_name, obj_tuple_item(declared, i), dict) < 0)
            obj_clear(&names);
    ObjRef sorted = names && obj_list_sort(names) == 0 ? obj_tuple_from_iterable(names) : NULL;
    obj_xdecref(names);
    return sorted;
}

/* A class has whatever any of its bases has, though its layout comes from only one of them. */
static void add_from_other_bases(ObjLayoutPlan *plan, const ObjType *base, const Obj *bases) {
    for (ObjSize i = 0; i < obj_tuple_size(bases); i++) {
        const ObjType *other = obj_type_at(bases, i);
        plan->adds_dict |= !obj_type_has_dict(base) && obj_type_has_dict(other);
        plan->adds_weaklist |= may_add_weaklist(base) && obj_type_has_weaklist(other);
    }
}

int obj_plan_layout(ObjLayoutPlan *plan, Obj *class_name, ObjType *base, Obj *bases, Obj *dict) {
    *plan = (ObjLayoutPlan){0};
    ObjRef value;
    int found = obj_dict_get(dict, OBJ_NAME(__slots__), &value);
    if (found <= 0) {
        plan->adds_dict = !obj_type_has_dict(base);
        plan->adds_weaklist = may_add_weaklist(base);
        return found;
    }
    ObjPin pin;
    obj_pin_held(&pin, value, NULL);
    ObjRef declared = obj_is_str(value) ? obj_tuple_from_array(&value, 1) : obj_tuple_from_iterable(value);
    obj_unpin(&pin);
    if (declared && check_declared(plan, base, declared) == 0)
        plan->slot_names = sorted_field_names(class_name, declared, dict);
    obj_xdecref(declared);
    add_from_other_bases(plan, base, bases);
    return plan->slot_names ? 0 : -1;
}
