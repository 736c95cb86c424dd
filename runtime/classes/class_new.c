/* `type(name, bases, namespace)`. The steps come in CPython's order, which hooks and the collector can see.
 */
#include "classes/slots.h"
#include "core/pin.h"
#include "protocols/arguments.h"
#include "protocols/call.h"
#include "types/descriptors/method_decorator.h"
#include "types/exceptions/exception.h"
#include "types/tables/dict.h"

ObjType *obj_calculate_metaclass(ObjType *metaclass, Obj *const *bases, ObjSize count) {
    for (ObjSize i = 0; i < count; i++) {
        ObjType *candidate = bases[i]->type;
        if (obj_type_is_subtype(metaclass, candidate))
            continue;
        if (!obj_type_is_subtype(candidate, metaclass)) {
            obj_raise(&obj_exc_TypeError, "metaclass conflict: the metaclass of a derived class must be a "
                                          "(non-strict) subclass of the metaclasses of all its bases");
            return NULL;
        }
        metaclass = candidate;
    }
    return metaclass;
}

static int check_arguments(Obj *const *args, ObjSize count) {
    static const ObjType *const expected[] = {&obj_str_type, &obj_tuple_type, &obj_dict_type};
    if (count != OBJ_ARRAY_LENGTH(expected)) {
        obj_raise(&obj_exc_TypeError, "type.__new__() takes exactly 3 arguments (%zd given)", count);
        return -1;
    }
    for (ObjSize i = 0; i < count; i++)
        if (i == 0 ? !obj_is_str(args[i]) : !obj_type_check(args[i], expected[i])) {
            obj_raise(&obj_exc_TypeError, "type.__new__() argument %zd must be %s, not %.50s", i + 1,
                      expected[i]->name, obj_argument_type_name(args[i]));
            return -1;
        }
    return 0;
}

static int check_no_mro_entries(const Obj *bases) {
    for (ObjSize i = 0; i < obj_tuple_size(bases); i++) {
        Obj *base = obj_tuple_item(bases, i);
        int found = obj_is_type(base) ? 0 : obj_has_attr(base, OBJ_NAME(__mro_entries__));
        if (found > 0)
            obj_raise(&obj_exc_TypeError,
                      "type() doesn't support MRO entry resolution; use types.new_class()");
        if (found != 0)
            return -1;
    }
    return 0;
}

static bool has_odd_keys(const Obj *dict) {
    Obj *key, *value;
    for (ObjSize position = 0; obj_dict_next(dict, &position, &key, &value);)
        if (key->type != &obj_str_type)
            return true;
    return false;
}

static bool is_unfinished(const ObjType *type) {
    return obj_is_class(type) && !obj_as_class(type)->has_hooks;
}

/* The layout is final from the start, since an `mro` hook can use the class before it is ready. */
static void lay_out(ObjClass *cls, const ObjLayoutPlan *plan) {
    ObjType *type = &cls->type;
    type->flags = OBJ_TYPE_HEAP | OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC |
                  (plan->adds_dict ? OBJ_TYPE_MANAGED_DICT : 0) |
                  (plan->adds_weaklist ? OBJ_TYPE_MANAGED_WEAKLIST : 0);
    type->dealloc = obj_class_instance_dealloc;
    type->traverse = obj_class_instance_traverse;
    type->clear = obj_class_instance_clear;
    obj_inherit_layout(type);
    cls->slot_names = obj_xretain(plan->slot_names);
    if (cls->slot_names)
        type->basic_size += obj_tuple_size(cls->slot_names) * (ObjSize)sizeof(ObjRef);
}

static ObjClass *allocate(ObjType *metaclass, Obj *name, Obj *bases, Obj *namespace) {
    ObjType *base = obj_best_base(bases);
    ObjRef dict = base ? obj_dict_copy(namespace) : NULL;
    if (!dict)
        return NULL;
    ObjLayoutPlan plan;
    ObjClass *cls = NULL;
    if (obj_plan_layout(&plan, name, base, bases, dict) == 0)
        cls = (ObjClass *)obj_generic_alloc(metaclass, 0);
    if (cls) {
        cls->type.name = "";
        cls->type.base = (ObjType *)obj_retain(&base->head);
        cls->type.bases = obj_retain(bases);
        cls->type.dict = obj_retain(dict);
        cls->name = obj_retain(name);
        cls->qualname = obj_retain(name);
        cls->has_odd_keys = has_odd_keys(dict);
        for (ObjSize i = 0; i < obj_tuple_size(bases); i++)
            cls->extends_unfinished |= is_unfinished(obj_type_at(bases, i));
        lay_out(cls, &plan);
        obj_defer_death(&cls->type.head);
    }
    obj_xdecref(plan.slot_names);
    obj_decref(dict);
    return cls;
}

static int take_qualname(ObjClass *cls) {
    ObjRef qualname;
    int found = obj_dict_get(cls->type.dict, OBJ_NAME(__qualname__), &qualname);
    if (found <= 0)
        return found;
    if (!obj_is_str(qualname)) {
        obj_raise(&obj_exc_TypeError, "type __qualname__ must be a str, not %s", qualname->type->name);
        obj_decref(qualname);
        return -1;
    }
    obj_replace(&cls->qualname, qualname);
    return obj_dict_delete(cls->type.dict, OBJ_NAME(__qualname__));
}

/* CPython keeps a copy in UTF-8. */
static int check_doc_is_encodable(Obj *dict) {
    ObjRef doc;
    int status = obj_dict_get(dict, OBJ_NAME(__doc__), &doc);
    if (doc && obj_is_str(doc) && !obj_str_utf8(doc, &(ObjSize){0}))
        status = -1;
    obj_xdecref(doc);
    return status;
}

static int decorate_if_function(Obj *dict, Obj *name, ObjRef (*decorate)(Obj *function)) {
    ObjRef value;
    int status = obj_dict_get(dict, name, &value);
    if (value && value->type == &obj_function_type) {
        ObjRef decorated = decorate(value);
        status = decorated ? obj_dict_set(dict, name, decorated) : -1;
        obj_xdecref(decorated);
    }
    obj_xdecref(value);
    return status;
}

/* 1 if the namespace had such a cell. */
static int fill_cell(Obj *dict, Obj *name, Obj *contents) {
    ObjRef cell;
    int found = obj_dict_get(dict, name, &cell);
    if (found <= 0)
        return found;
    ObjPin pin;
    obj_pin_held(&pin, cell, NULL);
    bool is_cell = cell->type == &obj_cell_type;
    if (is_cell)
        obj_cell_set(cell, contents);
    else
        obj_raise(&obj_exc_TypeError, "%U must be a nonlocal cell, not %R", name, cell->type);
    obj_unpin(&pin);
    return !is_cell || obj_dict_delete(dict, name) < 0 ? -1 : 1;
}

static int adopt_namespace(ObjClass *cls) {
    /* A class that is refused for a NUL in its name still has that name for its metaclass's finalizer. */
    const char *name = obj_str_utf8(cls->name, &(ObjSize){0});
    cls->was_refused = true;
    obj_type_choose_cache_key(&cls->type, name ? name : "");
    if (name)
        cls->type.name = name;
    else if (cls->type.head.type->finalize && obj_error_matches(&obj_exc_UnicodeEncodeError))
        obj_note_defect("refused_class_has_no_name");
    if (!name || !obj_class_name_text(cls->name))
        return -1;
    Obj *dict = cls->type.dict;
    if (obj_dict_set_default(dict, OBJ_NAME(__module__), OBJ_NAME(__main__)) < 0 || take_qualname(cls) < 0 ||
        check_doc_is_encodable(dict) < 0 ||
        decorate_if_function(dict, OBJ_NAME(__new__), obj_staticmethod_new) < 0 ||
        decorate_if_function(dict, OBJ_NAME(__init_subclass__), obj_classmethod_new) < 0 ||
        decorate_if_function(dict, OBJ_NAME(__class_getitem__), obj_classmethod_new) < 0)
        return -1;
    cls->was_refused = false;
    if (fill_cell(dict, OBJ_NAME(__classcell__), &cls->type.head) < 0)
        return -1;
    int status = fill_cell(dict, OBJ_NAME(__classdictcell__), dict);
    cls->dict_is_exposed = status != 0;
    return status;
}

/* The key's repr can rename the class, so the name is held. */
static void add_set_name_note(ObjType *type, Obj *key, Obj *value) {
    ObjRef name = obj_type_name(type);
    obj_error_add_note("Error calling __set_name__ on '%.100s' instance %R in '%.100s'", value->type->name,
                       key, type->name);
    obj_decref(name);
}

static int call_set_name(ObjType *type, Obj *key, Obj *value) {
    ObjRef method;
    int found = obj_lookup_special(value, OBJ_NAME(__set_name__), &method);
    if (found <= 0)
        return found;
    ObjRef result = obj_call(method, (Obj *[]){&type->head, key}, 2);
    obj_decref(method);
    if (!result)
        add_set_name_note(type, key, value);
    return obj_discard(result);
}

/* Runs no hook, so it errs towards true. */
static bool may_have_set_name(const Obj *dict) {
    OBJ_LOCKED(dict);
    Obj *key, *value;
    for (ObjSize position = 0; obj_dict_next(dict, &position, &key, &value);)
        if (obj_is_class(value->type) || obj_type_lookup_borrowed(value->type, OBJ_NAME(__set_name__)))
            return true;
    return false;
}

static int set_names(ObjType *type) {
    if (!obj_as_class(type)->has_odd_keys && !may_have_set_name(type->dict))
        return 0;
    ObjRef snapshot = obj_dict_copy(type->dict);
    if (!snapshot)
        return -1;
    int status = 0;
    Obj *key, *value;
    for (ObjSize position = 0; status == 0 && obj_dict_next(snapshot, &position, &key, &value);)
        status = call_set_name(type, key, value);
    obj_decref(snapshot);
    return status;
}

static int init_subclass(ObjType *type, const ObjKeywords *keywords) {
    ObjRef super = obj_call(&obj_super_type.head, (Obj *[]){&type->head, &type->head}, 2);
    ObjRef method = super ? obj_get_attr(super, OBJ_NAME(__init_subclass__)) : NULL;
    obj_xdecref(super);
    if (!method)
        return -1;
    ObjRef result = obj_call_general(method, NULL, 0, keywords);
    obj_decref(method);
    return obj_discard(result);
}

/* No other thread may meet the class, in its cell or among the subclasses of a base, before this ends. */
static int publish(ObjClass *cls) {
    OBJ_WORLD_STOPPED;
    /* A `__classcell__` shows the class to finalizers, whose look-ups must not make it ready. */
    cls->is_readying = true;
    int status = adopt_namespace(cls);
    cls->is_readying = false;
    if (status < 0 || obj_class_ready(cls) < 0)
        return -1;
    obj_class_install_hooks(&cls->type);
    return 0;
}

static int complete(ObjClass *cls, const ObjKeywords *keywords) {
    return publish(cls) < 0 || set_names(&cls->type) < 0 ? -1 : init_subclass(&cls->type, keywords);
}

static ObjRef create_class(ObjType *metaclass, Obj *name, Obj *given_bases, Obj *namespace,
                           const ObjKeywords *keywords) {
    ObjRef bases = obj_tuple_size(given_bases) > 0
                       ? obj_retain(given_bases)
                       : obj_tuple_from_array((Obj *[]){&obj_object_type.head}, 1);
    if (!bases)
        return NULL;
    ObjRef cls = (Obj *)allocate(metaclass, name, bases, namespace);
    if (cls && complete((ObjClass *)cls, keywords) < 0)
        obj_clear(&cls);
    obj_decref(bases);
    return cls;
}

ObjRef obj_class_new_with_keywords(ObjType *metaclass, Obj *const *args, ObjSize count,
                                   const ObjKeywords *keywords) {
    if (check_arguments(args, count) < 0 || check_no_mro_entries(args[1]) < 0)
        return NULL;
    ObjType *winner = obj_calculate_metaclass(metaclass, obj_tuple_slots(args[1]), obj_tuple_size(args[1]));
    if (!winner)
        return NULL;
    if (!winner->create)
        return obj_raise_cannot_create(winner);
    ObjPin pin;
    obj_pin(&pin, &winner->head, NULL);
    ObjRef cls = winner != metaclass && winner->create != obj_class_new
                     ? obj_slot_create(winner, winner, args, count, keywords)
                     : create_class(winner, args[0], args[1], args[2], keywords);
    obj_unpin(&pin);
    return cls;
}

ObjRef obj_class_new(ObjType *metaclass, Obj *const *args, ObjSize count) {
    return obj_class_new_with_keywords(metaclass, args, count, NULL);
}
