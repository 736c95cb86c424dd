/* super: attribute look-up that starts after a given type in an object's MRO. */
#include "classes/super.h"
#include "classes/class.h"
#include "core/pin.h"
#include "protocols/arguments.h"
#include "types/callables/frame.h"

static ObjSuper *as_super(Obj *object) {
    return (ObjSuper *)object;
}

/* The object itself if it is a subclass, else its type, else the class that it claims to have. */
static ObjRef type_to_search(ObjType *type, Obj *object) {
    if (obj_is_type(object) && obj_type_is_subtype((ObjType *)object, type))
        return obj_retain(object);
    if (obj_type_is_subtype(object->type, type))
        return obj_retain(&object->type->head);
    ObjRef claimed;
    int found = obj_get_optional_attr(object, OBJ_NAME(__class__), &claimed);
    if (found < 0 || (found && obj_is_type(claimed) && claimed != &object->type->head &&
                      obj_type_is_subtype((ObjType *)claimed, type)))
        return claimed;
    obj_xdecref(claimed);
    bool is_type = obj_is_type(object);
    return obj_raise(&obj_exc_TypeError,
                     "super(type, obj): obj (%s %.200s) is not an instance or subtype of type (%.200s).",
                     is_type ? "type" : "instance of", (is_type ? (ObjType *)object : object->type)->name,
                     type->name);
}

/* The finalizer of an old value sees the fields that have changed so far, and the rest as they were. */
static void fill(Obj *self, ObjRef type, ObjRef object, ObjRef object_type) {
    obj_replace(&as_super(self)->type, type);
    obj_replace(&as_super(self)->object, object);
    obj_replace(&as_super(self)->object_type, object_type);
}

static int bind_to(Obj *self, Obj *type, Obj *object) {
    obj_incref(type);
    obj_xincref(object);
    ObjRef object_type = NULL;
    if (object && !(object_type = type_to_search((ObjType *)type, object))) {
        obj_decref(type);
        obj_decref(object);
        return -1;
    }
    fill(self, type, object, object_type);
    return 0;
}

/* The embedding program turns a bare `super()` in a method into the form with two arguments. */
static int raise_no_arguments(void) {
    if (obj_thread.frame && obj_thread.frame->code->parameter_count > 0)
        obj_raise_unsupported("super() without arguments, other than by that name in a method");
    else
        obj_raise(&obj_exc_RuntimeError, "super(): no arguments");
    return -1;
}

static int super_init(Obj *self, Obj *const *args, ObjSize count) {
    if (count == 0)
        return raise_no_arguments();
    if (count > 2)
        obj_raise(&obj_exc_TypeError, "super() takes at most 2 arguments (%zd given)", count);
    else if (!obj_is_type(args[0]) ||
             !obj_type_check(args[0], &obj_type_type)) /* an MRO may leave type out */
        obj_raise(&obj_exc_TypeError, "super() argument 1 must be type, not %.50s",
                  obj_argument_type_name(args[0]));
    else
        return bind_to(self, args[0], count == 2 && args[1] != OBJ_NONE ? args[1] : NULL);
    return -1;
}

/* A direct call words its errors differently. */
static ObjRef super_construct(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("super()", count, 0, 2) < 0)
        return NULL;
    if (count > 0 && !obj_is_type(args[0]))
        return obj_raise(&obj_exc_TypeError, "super() argument 1 must be a type, not %.200s",
                         args[0]->type->name);
    ObjRef self = obj_generic_alloc(&obj_super_type, 0);
    if (self && super_init(self, args, count) < 0)
        obj_clear(&self);
    return self;
}

static int find_after(Obj *type, ObjType *object_type, Obj *name, ObjRef *attribute) {
    if (!object_type->mro)
        return 0;
    ObjRef mro = obj_retain(object_type->mro);
    ObjSize index = 0;
    while (index < obj_tuple_size(mro) && obj_tuple_item(mro, index) != type)
        index++;
    int found = 0;
    while (found == 0 && ++index < obj_tuple_size(mro))
        found = obj_dict_get(obj_type_at(mro, index)->dict, name, attribute);
    obj_decref(mro);
    return found;
}

/* NULL with nothing pending if no later type has the name. */
static ObjRef get_inherited(Obj *type, Obj *object, Obj *object_type, Obj *name) {
    ObjRef attribute;
    if (find_after(type, (ObjType *)object_type, name, &attribute) <= 0)
        return NULL;
    return obj_bind(attribute, object == object_type ? NULL : object, (ObjType *)object_type);
}

static ObjRef super_get_attr(Obj *self, Obj *name) {
    OBJ_LOCKED(self);
    ObjSuper *super = as_super(self);
    if (super->object_type && !(obj_is_str(name) && obj_str_equal(name, OBJ_NAME(__class__)))) {
        /* A hook may initialise it anew. */
        ObjPin object, object_type;
        obj_pin(&object, super->object ? super->object : super->object_type, NULL);
        obj_pin(&object_type, super->object_type, NULL);
        ObjRef value = get_inherited(super->type, object.object, object_type.object, name);
        obj_unpin(&object_type);
        obj_unpin(&object);
        if (value || obj_error_occurred())
            return value;
    }
    return obj_generic_get_attr(self, name);
}

/* It has the type that the unbound one has once the hooks have run. */
static ObjRef bind_exact(const ObjSuper *unbound, Obj *instance) {
    ObjPin pin;
    ObjRef object_type = type_to_search((ObjType *)obj_pin(&pin, unbound->type, NULL), instance);
    obj_unpin(&pin);
    ObjRef bound = object_type ? obj_generic_alloc(&obj_super_type, 0) : NULL;
    if (bound)
        fill(bound, obj_retain(unbound->type), obj_retain(instance), object_type);
    else
        obj_xdecref(object_type);
    return bound;
}

static ObjRef super_descr_get(Obj *self, Obj *instance, Obj *owner) {
    OBJ_LOCKED(self);
    ObjSuper *super = as_super(self);
    if (!instance || instance == OBJ_NONE || super->object)
        return obj_retain(self);
    if (self->type == &obj_super_type) {
        if (super->type)
            return bind_exact(super, instance);
        obj_note_defect("super_bound_before_init");
        return obj_raise(&obj_exc_TypeError, "super object is not initialized");
    }
    ObjPin pin;
    ObjRef bound = obj_call(obj_pin(&pin, &self->type->head, NULL), (Obj *[]){super->type, instance},
                            super->type ? 2 : 0);
    obj_unpin(&pin);
    return bound;
}

static ObjRef super_repr(Obj *self) {
    const ObjSuper *super = as_super(self);
    const char *name = super->type ? ((ObjType *)super->type)->name : "NULL";
    if (!super->object_type)
        return obj_str_format("<super: <class '%s'>, NULL>", name);
    return obj_str_format("<super: <class '%s'>, <%s object>>", name, ((ObjType *)super->object_type)->name);
}

static void super_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_xdecref(as_super(self)->object);
    obj_xdecref(as_super(self)->type);
    obj_xdecref(as_super(self)->object_type);
    obj_free(self);
}

static int super_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_super(self)->object);
    OBJ_VISIT(as_super(self)->type);
    OBJ_VISIT(as_super(self)->object_type);
    return 0;
}

/* CPython clears no super, yet a second `__init__` can close a cycle in which nothing else can be cleared. */
static void super_sever(Obj *self) {
    obj_note_defect("super_rebound_to_itself_leaks");
    fill(self, obj_xretain(as_super(self)->type), NULL, NULL);
}

static const ObjMemberDef super_members[] = {
    {.name = "__thisclass__", .offset = offsetof(ObjSuper, type), .read_only = true},
    {.name = "__self__", .offset = offsetof(ObjSuper, object), .read_only = true},
    {.name = "__self_class__", .offset = offsetof(ObjSuper, object_type), .read_only = true},
    {0},
};

ObjType obj_super_type = {
    OBJ_TYPE_HEAD,
    .name = "super",
    .basic_size = sizeof(ObjSuper),
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC,
    .dealloc = super_dealloc,
    .traverse = super_traverse,
    .sever = super_sever,
    .create = obj_generic_create,
    .init = super_init,
    .construct = super_construct,
    .repr = super_repr,
    .get_attr = super_get_attr,
    .descr_get = super_descr_get,
    .members = super_members,
};
