/* isinstance, issubclass and the abstractness test. Anything whose `__bases__` is a tuple counts as a class.
 */
#include "classes/class.h"
#include "protocols/attribute.h"
#include "protocols/iteration.h"
#include "protocols/truth.h"

static int get_claimed_bases(Obj *cls, ObjRef *bases) {
    int found = obj_get_optional_attr(cls, OBJ_NAME(__bases__), bases);
    if (found <= 0 || obj_has_flag(*bases, OBJ_TYPE_IS_TUPLE))
        return found;
    obj_clear(bases);
    return 0;
}

static int check_is_class(Obj *cls, const char *message) {
    ObjRef bases;
    int found = get_claimed_bases(cls, &bases);
    obj_xdecref(bases);
    if (found == 0)
        obj_raise(&obj_exc_TypeError, "%s", message);
    return found > 0 ? 0 : -1;
}

static int claims_to_derive(Obj *derived, Obj *cls);

static int any_claims_to_derive(const Obj *bases, Obj *cls) {
    int result = obj_check_stack(" in __issubclass__");
    for (ObjSize i = 0; result == 0 && i < obj_tuple_size(bases); i++)
        result = claims_to_derive(obj_tuple_item(bases, i), cls);
    return result;
}

/* A chain of single bases takes no stack, and need not end. */
static int claims_to_derive(Obj *derived, Obj *cls) {
    ObjRef bases = NULL;
    int result = 1;
    while (derived != cls && result > 0) {
        ObjRef next = NULL;
        result = obj_poll_host() < 0 ? -1 : get_claimed_bases(derived, &next);
        obj_replace(&bases, next);
        if (!bases || obj_tuple_size(bases) != 1) {
            result = bases ? any_claims_to_derive(bases, cls) : result;
            break;
        }
        derived = obj_tuple_item(bases, 0);
    }
    obj_xdecref(bases);
    return result;
}

int obj_default_is_instance(Obj *object, Obj *cls) {
    bool is_type = obj_is_type(cls);
    if (is_type && obj_type_is_subtype(object->type, (ObjType *)cls))
        return 1;
    if (!is_type &&
        check_is_class(cls, "isinstance() arg 2 must be a type, a tuple of types, or a union") < 0)
        return -1;
    ObjRef claimed;
    int result = obj_get_optional_attr(object, OBJ_NAME(__class__), &claimed);
    if (result <= 0)
        return result;
    if (is_type)
        result = claimed != &object->type->head && obj_is_type(claimed) &&
                 obj_type_is_subtype((ObjType *)claimed, (ObjType *)cls);
    else
        result = claims_to_derive(claimed, cls);
    obj_decref(claimed);
    return result;
}

int obj_default_is_subclass(Obj *derived, Obj *cls) {
    if (obj_is_type(derived) && obj_is_type(cls))
        return obj_type_is_subtype((ObjType *)derived, (ObjType *)cls);
    if (check_is_class(derived, "issubclass() arg 1 must be a class") < 0 ||
        check_is_class(cls, "issubclass() arg 2 must be a class, a tuple of classes, or a union") < 0)
        return -1;
    return claims_to_derive(derived, cls);
}

/* What isinstance and issubclass do alike when the second argument is not a plain type. */
typedef struct Check {
    int (*whole)(Obj *subject, Obj *classes);
    int (*without_hook)(Obj *subject, Obj *cls);
    const char *where;
} Check;

static int run_check(const Check *check, Obj *hook_name, Obj *subject, Obj *classes) {
    int result = obj_check_stack(check->where);
    if (result < 0 || obj_has_flag(classes, OBJ_TYPE_IS_TUPLE)) {
        for (ObjSize i = 0; result == 0 && i < obj_tuple_size(classes); i++)
            result = check->whole(subject, obj_tuple_item(classes, i));
        return result;
    }
    ObjRef hook;
    int found = obj_lookup_special(classes, hook_name, &hook);
    if (found <= 0)
        return found < 0 ? -1 : check->without_hook(subject, classes);
    ObjRef answer = obj_call(hook, &subject, 1);
    obj_decref(hook);
    return obj_truth_of_result(answer);
}

int obj_is_instance(Obj *object, Obj *classes) {
    static const Check check = {
        .whole = obj_is_instance, .without_hook = obj_default_is_instance, .where = " in __instancecheck__"};
    if (&object->type->head == classes)
        return 1;
    if (classes->type == &obj_type_type)
        return obj_default_is_instance(object, classes);
    return run_check(&check, OBJ_NAME(__instancecheck__), object, classes);
}

int obj_is_subclass(Obj *derived, Obj *classes) {
    static const Check check = {
        .whole = obj_is_subclass, .without_hook = obj_default_is_subclass, .where = " in __subclasscheck__"};
    if (classes->type == &obj_type_type)
        return derived == classes ? 1 : obj_default_is_subclass(derived, classes);
    return run_check(&check, OBJ_NAME(__subclasscheck__), derived, classes);
}

int obj_is_abstract(Obj *object) {
    ObjRef flag;
    int found = object ? obj_get_optional_attr(object, OBJ_NAME(__isabstractmethod__), &flag) : 0;
    return found <= 0 ? found : obj_truth_of_result(flag);
}
