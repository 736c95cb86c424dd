/* BaseException, whose slots serve every built-in exception. */
#include "types/exceptions/exception.h"

#include "classes/class.h"
#include "protocols/arguments.h"
#include "protocols/call.h"
#include "types/callables/frame.h"
#include "types/sequences/list.h"
#include "types/tables/instance.h"

/* ---- Life ---- */

ObjRef obj_exception_create(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef tuple = obj_arguments_as_tuple(args, count);
    ObjRef self = tuple ? obj_generic_alloc(type, 0) : NULL;
    if (self)
        obj_as_exception(self)->args = tuple;
    else
        obj_xdecref(tuple);
    return self;
}

/* CPython calls the plain built-ins, MemoryError aside, with an array, and makes their tuple second. */
ObjRef obj_exception_construct(ObjType *type, Obj *const *args, ObjSize count) {
    if (!obj_exception_type_is_plain(type) || type == &obj_exc_MemoryError) {
        OBJ_PACKED(args, count);
        return obj_create_and_init(type, args, count, NULL);
    }
    ObjRef self = obj_generic_alloc(type, 0);
    if (self && !(obj_as_exception(self)->args = obj_tuple_from_array(args, count)))
        obj_clear(&self);
    return self;
}

int obj_exception_init(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef tuple = obj_arguments_as_tuple(args, count);
    if (!tuple)
        return -1;
    obj_replace(&obj_as_exception(self)->args, tuple);
    return 0;
}

/* The rows that describe the fields after the ObjException. There are never two built-ins with fields in
 * one line of bases. */
static const ObjMemberDef *extra_fields(const Obj *self) {
    static const ObjMemberDef none = {0};
    for (const ObjType *type = self->type; type->basic_size > (ObjSize)sizeof(ObjException);
         type = type->base)
        if (type->members && type->traverse == obj_exception_traverse)
            return type->members;
    return &none;
}

static ObjRef *field_of(Obj *self, const ObjMemberDef *member) {
    return (ObjRef *)((char *)self + member->offset);
}

int obj_exception_traverse(Obj *self, ObjVisitor visit, void *context) {
    for (const ObjMemberDef *member = extra_fields(self); member->name; member++)
        OBJ_VISIT(*field_of(self, member));
    ObjException *exception = obj_as_exception(self);
    OBJ_VISIT(exception->dict);
    OBJ_VISIT(exception->args);
    OBJ_VISIT(exception->traceback);
    OBJ_VISIT(exception->cause);
    OBJ_VISIT(exception->context);
    return 0;
}

void obj_exception_clear(Obj *self) {
    for (const ObjMemberDef *member = extra_fields(self); member->name; member++)
        obj_clear(field_of(self, member));
    ObjException *exception = obj_as_exception(self);
    obj_clear(&exception->dict);
    obj_clear(&exception->args);
    obj_clear(&exception->traceback);
    obj_clear(&exception->cause);
    obj_clear(&exception->context);
}

void obj_exception_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_exception_clear(self);
    obj_free(self);
}

int obj_exception_check_arity(ObjSize count, ObjSize minimum, ObjSize maximum) {
    if (count >= minimum && count <= maximum)
        return 0;
    const char *qualifier = minimum == maximum ? "exactly" : count < minimum ? "at least" : "at most";
    obj_raise(&obj_exc_TypeError, "function takes %s %zd arguments (%zd given)", qualifier,
              count < minimum ? minimum : maximum, count);
    return -1;
}

/* ---- Text ---- */

static Obj *args_or_empty(Obj *self) {
    return obj_exception_args(self) ? obj_exception_args(self) : OBJ_EMPTY_TUPLE;
}

const char *obj_exception_part_defect(const Obj *part) {
    return obj_has_flag(part, OBJ_TYPE_HEAP) ? "exception_args_freed_while_shown" : NULL;
}

Obj *obj_exception_pin_part(ObjPin *pin, Obj *part) {
    return obj_pin(pin, part, obj_exception_part_defect(part));
}

/* What is shown is the only argument, or else the tuple. */
static Obj *pin_shown(ObjPin *pin, Obj *args) {
    return obj_exception_pin_part(pin, obj_tuple_size(args) == 1 ? obj_tuple_item(args, 0) : args);
}

static ObjRef show_args(Obj *self, ObjRef (*show_only_argument)(Obj *)) {
    ObjSize count = obj_tuple_size(args_or_empty(self));
    ObjPin pin;
    Obj *shown = pin_shown(&pin, args_or_empty(self));
    ObjRef text = count == 0 ? OBJ_EMPTY_STR : count == 1 ? show_only_argument(shown) : obj_str(shown);
    obj_unpin(&pin);
    return text;
}

ObjRef obj_exception_str(Obj *self) {
    return show_args(self, obj_str);
}

static ObjRef key_error_str(Obj *self) {
    return show_args(self, obj_repr);
}

static ObjRef exception_repr(Obj *self) {
    const char *format = obj_tuple_size(args_or_empty(self)) == 1 ? "%s(%R)" : "%s%R";
    ObjPin pin;
    ObjRef text =
        obj_str_format(format, obj_type_short_name(self->type), pin_shown(&pin, args_or_empty(self)));
    obj_unpin(&pin);
    return text;
}

/* ---- Attributes ---- */

static int refuse(const char *message) {
    obj_raise(&obj_exc_TypeError, "%s", message);
    return -1;
}

Obj *obj_exception_args(Obj *exception) {
    return obj_as_exception(exception)->args;
}

static ObjRef get_args(Obj *self) {
    return obj_exception_field(obj_exception_args(self));
}

static int set_args(Obj *self, Obj *value) {
    if (!value)
        return refuse("args may not be deleted");
    ObjRef args = obj_tuple_from_iterable(value);
    if (!args)
        return -1;
    obj_replace(&obj_as_exception(self)->args, args);
    return 0;
}

static ObjRef retain_unless_none(Obj *value) {
    return value == OBJ_NONE ? NULL : obj_retain(value);
}

static ObjRef get_traceback(Obj *self) {
    return obj_exception_field(obj_as_exception(self)->traceback);
}

static int set_traceback(Obj *self, Obj *value) {
    if (!value)
        return refuse("__traceback__ may not be deleted");
    if (value != OBJ_NONE && value->type != &obj_traceback_type)
        return refuse("__traceback__ must be a traceback or None");
    obj_replace(&obj_as_exception(self)->traceback, retain_unless_none(value));
    return 0;
}

/* `role` is "context" or "cause". */
static int check_link(Obj *value, const char *role) {
    if (value && (value == OBJ_NONE || obj_has_flag(value, OBJ_TYPE_IS_EXCEPTION)))
        return 0;
    obj_raise(&obj_exc_TypeError,
              value ? "exception %s must be None or derive from BaseException" : "__%s__ may not be deleted",
              role);
    return -1;
}

static ObjRef get_context(Obj *self) {
    return obj_exception_field(obj_as_exception(self)->context);
}

static int set_context(Obj *self, Obj *value) {
    if (check_link(value, "context") < 0)
        return -1;
    obj_replace(&obj_as_exception(self)->context, retain_unless_none(value));
    return 0;
}

ObjRef obj_exception_traceback(Obj *exception) {
    return obj_field_get(exception, obj_exception_traceback_field(exception));
}

void obj_exception_set_cause(Obj *exception, ObjRef cause) {
    OBJ_LOCKED(exception);
    obj_as_exception(exception)->suppress_context = true;
    obj_replace(&obj_as_exception(exception)->cause, cause);
}

static ObjRef get_cause(Obj *self) {
    return obj_exception_field(obj_as_exception(self)->cause);
}

static int set_cause(Obj *self, Obj *value) {
    if (check_link(value, "cause") < 0)
        return -1;
    obj_exception_set_cause(self, retain_unless_none(value));
    return 0;
}

static ObjRef get_suppress_context(Obj *self) {
    return obj_bool(obj_as_exception(self)->suppress_context);
}

static int set_suppress_context(Obj *self, Obj *value) {
    if (!value)
        return refuse("can't delete numeric/char attribute");
    if (value->type != &obj_bool_type)
        return refuse("attribute value type must be bool");
    obj_as_exception(self)->suppress_context = value == OBJ_TRUE;
    return 0;
}

/* ---- Methods ---- */

static ObjRef with_traceback(Obj *self, Obj *const *args, ObjSize count) {
    return set_traceback(self, args[0]) < 0 ? NULL : obj_retain(self);
}

static ObjRef notes_of(Obj *self) {
    ObjRef notes;
    if (obj_get_optional_attr(self, OBJ_NAME(__notes__), &notes) != 0)
        return notes;
    notes = obj_list_new();
    if (notes && obj_set_attr(self, OBJ_NAME(__notes__), notes) < 0)
        obj_clear(&notes);
    return notes;
}

int obj_exception_add_note(Obj *self, Obj *note) {
    ObjRef notes = notes_of(self);
    if (!notes)
        return -1;
    int status = obj_has_flag(notes, OBJ_TYPE_IS_LIST) ? obj_list_append(notes, note)
                                                       : refuse("Cannot add note: __notes__ is not a list");
    obj_decref(notes);
    return status;
}

static ObjRef add_note(Obj *self, Obj *const *args, ObjSize count) {
    if (!obj_is_str(args[0]))
        return obj_raise(&obj_exc_TypeError, "add_note() argument must be str, not %.50s",
                         obj_argument_type_name(args[0]));
    return obj_exception_add_note(self, args[0]) < 0 ? NULL : OBJ_NONE;
}

static const ObjMethodDef methods[] = {
    {.name = "with_traceback", .call = with_traceback, .arity = OBJ_ONE_ARG},
    {.name = "add_note", .call = add_note, .arity = OBJ_ONE_ARG},
    {0},
};

static const ObjGetSetDef getsets[] = {
    {.name = "__suppress_context__", .get = get_suppress_context, .set = set_suppress_context},
    {.name = "__dict__", .get = obj_instance_dict, .set = obj_generic_set_dict},
    {.name = "args", .get = get_args, .set = set_args},
    {.name = "__traceback__", .get = get_traceback, .set = set_traceback},
    {.name = "__context__", .get = get_context, .set = set_context},
    {.name = "__cause__", .get = get_cause, .set = set_cause},
    {0},
};

ObjType obj_exc_BaseException = {
    OBJ_EXCEPTION_HEAD("BaseException", NULL),
    .basic_size = sizeof(ObjException),
    .dict_offset = offsetof(ObjException, dict),
    .dealloc = obj_exception_dealloc,
    .create = obj_exception_create,
    .init = obj_exception_init,
    .repr = exception_repr,
    .str = obj_exception_str,
    .methods = methods,
    .getsets = getsets,
};

ObjType obj_exc_KeyError = {
    OBJ_EXCEPTION_HEAD("KeyError", &obj_exc_LookupError),
    .str = key_error_str,
};
