/* The class statement: resolve the bases, choose the metaclass, prepare a namespace, run the body in it, and
 * call the metaclass. */
#include "builtins/functions.h"
#include "classes/type.h"
#include "protocols/call.h"
#include "protocols/keywords.h"
#include "types/callables/cell.h"
#include "types/callables/function.h"
#include "types/sequences/list.h"
#include "types/tables/dict.h"

typedef struct ClassStatement {
    Obj *name;
    ObjRef written_bases;
    ObjRef bases; /* borrows the same tuple, unless `__mro_entries__` was found */
    ObjRef metaclass;
    ObjRef keywords; /* a dict of those other than `metaclass`, or NULL */
    ObjRef names;
    ObjRef cell; /* what the body returned */
} ClassStatement;

static bool is_type(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_IS_TYPE);
}

/* The tuple that stands in for a base which is not a class, if it offers one. */
static int find_mro_entries(Obj *base, Obj *written_bases, ObjRef *entries) {
    ObjRef method;
    int found = is_type(base) ? 0 : obj_get_optional_attr(base, OBJ_NAME(__mro_entries__), &method);
    if (found <= 0)
        return found;
    *entries = obj_call(method, &written_bases, 1);
    obj_decref(method);
    if (*entries && !obj_has_flag(*entries, OBJ_TYPE_IS_TUPLE)) {
        obj_raise(&obj_exc_TypeError, "__mro_entries__ must return a tuple");
        obj_clear(entries);
    }
    return *entries ? 1 : -1;
}

static int append_entries(Obj *list, ObjRef entries) {
    ObjRef items = obj_sequence_fast(entries, "can only assign an iterable");
    int status = items ? obj_list_extend(list, items) : -1;
    obj_xdecref(items);
    obj_decref(entries);
    return status;
}

/* A new tuple, or `written` itself with no new reference. */
static ObjRef resolve_bases(Obj *written) {
    ObjRef resolved = NULL; /* a list, from the first replaced base on */
    for (ObjSize i = 0; i < obj_tuple_size(written); i++) {
        ObjRef entries;
        int status = find_mro_entries(obj_tuple_item(written, i), written, &entries);
        if (status > 0 && !resolved && !(resolved = obj_list_from_array(obj_tuple_slots(written), i))) {
            obj_decref(entries);
            return NULL;
        }
        if (status > 0)
            status = append_entries(resolved, entries);
        else if (status == 0 && resolved)
            status = obj_list_append(resolved, obj_tuple_item(written, i));
        if (status < 0) {
            obj_xdecref(resolved);
            return NULL;
        }
    }
    if (!resolved)
        return written;
    obj_replace(&resolved, obj_tuple_from_iterable(resolved));
    return resolved;
}

static ObjRef choose_metaclass(Obj *given, Obj *bases) {
    if (given && !is_type(given))
        return obj_retain(given);
    ObjSize count = obj_tuple_size(bases);
    ObjType *first = given ? (ObjType *)given : count > 0 ? obj_tuple_item(bases, 0)->type : &obj_type_type;
    return obj_xretain((Obj *)obj_calculate_metaclass(first, obj_tuple_slots(bases), count));
}

static int find_metaclass(ClassStatement *statement, Obj *given, const ObjKeywords *keywords) {
    ObjRef named = NULL;
    if (keywords && (!(statement->keywords = obj_keywords_to_dict(keywords)) ||
                     obj_dict_pop(statement->keywords, OBJ_NAME(metaclass), &named) < 0))
        return -1;
    statement->metaclass = choose_metaclass(named ? named : given, statement->bases);
    obj_xdecref(named);
    return statement->metaclass ? 0 : -1;
}

static ObjRef call_with_keywords(const ClassStatement *statement, Obj *callable, Obj *const *args,
                                 ObjSize count) {
    return obj_call_general(callable, args, count, obj_keywords_in(statement->keywords, &(ObjKeywords){0}));
}

static int prepare_names(ClassStatement *statement) {
    Obj *metaclass = statement->metaclass;
    ObjRef prepare;
    int found = obj_get_optional_attr(metaclass, OBJ_NAME(__prepare__), &prepare);
    if (found < 0)
        return -1;
    statement->names =
        found ? call_with_keywords(statement, prepare, (Obj *[]){statement->name, statement->bases}, 2)
              : obj_dict_new();
    obj_xdecref(prepare);
    if (!statement->names)
        return -1;
    if (statement->names->type->subscript)
        return 0;
    obj_raise(&obj_exc_TypeError, "%.200s.__prepare__() must return a mapping, not %.200s",
              is_type(metaclass) ? ((ObjType *)metaclass)->name : "<metaclass>",
              statement->names->type->name);
    return -1;
}

/* `super()` in the methods would go wrong unless their `__class__` is the class just made. */
static int check_class_cell(const ClassStatement *statement, Obj *cls) {
    OBJ_LOCKED(statement->cell);
    if (!is_type(cls) || statement->cell->type != &obj_cell_type ||
        ((ObjCell *)statement->cell)->value == cls)
        return 0;
    ObjRef held = obj_cell_get(statement->cell);
    if (held)
        obj_raise(&obj_exc_TypeError, "__class__ set to %.200R defining %.200R as %.200R", held,
                  statement->name, cls);
    else
        obj_raise(
            &obj_exc_RuntimeError,
            "__class__ not set defining %.200R as %.200R. Was __classcell__ propagated to type.__new__?",
            statement->name, cls);
    obj_xdecref(held);
    return -1;
}

static ObjRef execute(ClassStatement *statement, Obj *body, Obj *metaclass, const ObjKeywords *keywords) {
    if (!(statement->bases = resolve_bases(statement->written_bases)) ||
        find_metaclass(statement, metaclass, keywords) < 0 || prepare_names(statement) < 0 ||
        !(statement->cell = obj_function_call_class_body(body, statement->names)))
        return NULL;
    if (statement->bases != statement->written_bases &&
        obj_set_item_string(statement->names, "__orig_bases__", statement->written_bases) < 0)
        return NULL;
    ObjRef cls = call_with_keywords(statement, statement->metaclass,
                                    (Obj *[]){statement->name, statement->bases, statement->names}, 3);
    if (cls && check_class_cell(statement, cls) < 0)
        obj_clear(&cls);
    return cls;
}

static ObjRef build(Obj *body, Obj *name, Obj *const *bases, ObjSize base_count, Obj *metaclass,
                    const ObjKeywords *keywords) {
    assert(body->type == &obj_function_type && obj_has_flag(name, OBJ_TYPE_IS_STR));
    ClassStatement statement = {.name = name, .written_bases = obj_tuple_from_array(bases, base_count)};
    if (!statement.written_bases)
        return NULL;
    ObjRef cls = execute(&statement, body, metaclass, keywords);
    obj_xdecref(statement.cell);
    obj_xdecref(statement.names);
    obj_xdecref(statement.metaclass);
    obj_xdecref(statement.keywords);
    bool is_replaced = statement.bases != statement.written_bases;
    obj_decref(statement.written_bases);
    if (is_replaced)
        obj_xdecref(statement.bases);
    return cls;
}

ObjRef obj_build_class(Obj *body, Obj *name, Obj *const *bases, ObjSize base_count, Obj *metaclass) {
    return build(body, name, bases, base_count, metaclass, NULL);
}

ObjRef obj_builtin_build_class(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    if (count < 2)
        return obj_raise(&obj_exc_TypeError, "__build_class__: not enough arguments");
    if (args[0]->type != &obj_function_type)
        return obj_raise(&obj_exc_TypeError, "__build_class__: func must be a function");
    if (!obj_is_str(args[1]))
        return obj_raise(&obj_exc_TypeError, "__build_class__: name is not a string");
    return build(args[0], args[1], args + 2, count - 2, NULL, keywords);
}
