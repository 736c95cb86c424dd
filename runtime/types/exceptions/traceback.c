/* traceback: the chain of frames that an exception has passed through, outermost first. It has no loops,
 * and changes only while the world is stopped. */
#include "types/callables/frame.h"
#include "types/exceptions/exception.h"

static ObjTraceback *as_traceback(Obj *object) {
    return (ObjTraceback *)object;
}

static void prepend(Obj *exception, ObjRef entry) {
    OBJ_LOCKED(exception);
    ObjRef *chain = obj_exception_traceback_field(exception);
    as_traceback(entry)->next = *chain;
    obj_gc_track(entry);
    *chain = entry;
}

/* Without memory, the MemoryError takes the exception's place. */
void obj_traceback_here(int line) {
    assert(obj_thread.frame && obj_error_occurred());
    ObjRef exception = obj_error_take();
    Obj *frame = obj_frame_object(obj_thread.frame);
    ObjRef entry = frame ? obj_new(&obj_traceback_type) : NULL;
    if (!entry) {
        obj_decref(exception);
        return;
    }
    as_traceback(entry)->frame = obj_retain(frame);
    as_traceback(entry)->line = line;
    prepend(exception, entry);
    obj_error_restore(exception);
}

int obj_traceback_line(Obj *exception) {
    OBJ_LOCKED(exception);
    int line = 0;
    for (Obj *entry = *obj_exception_traceback_field(exception); entry; entry = as_traceback(entry)->next)
        line = as_traceback(entry)->line;
    return line;
}

static ObjRef traceback_create(ObjType *type, Obj *const *args, ObjSize count) {
    return obj_raise_unsupported("making a traceback");
}

static ObjRef traceback_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                        const ObjKeywords *keywords) {
    return traceback_create(type, args, count);
}

static int traceback_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_traceback(self)->next);
    OBJ_VISIT(as_traceback(self)->frame);
    return 0;
}

static void traceback_clear(Obj *self) {
    obj_clear(&as_traceback(self)->next);
    obj_clear(&as_traceback(self)->frame);
}

static void traceback_dealloc(Obj *self) {
    obj_gc_untrack(self);
    traceback_clear(self);
    obj_free(self);
}

static ObjRef get_next(Obj *self) {
    return as_traceback(self)->next ? obj_retain(as_traceback(self)->next) : OBJ_NONE;
}

static bool leads_to(Obj *entry, const Obj *goal) {
    while (entry && entry != goal)
        entry = as_traceback(entry)->next;
    return entry != NULL;
}

static int set_next(Obj *self, Obj *value) {
    OBJ_WORLD_STOPPED;
    Obj *next = value == OBJ_NONE ? NULL : value;
    if (!value) {
        obj_raise(&obj_exc_TypeError, "can't delete tb_next attribute");
    } else if (next && next->type != &obj_traceback_type) {
        obj_raise(&obj_exc_TypeError, "expected traceback object, got '%s'", next->type->name);
    } else if (leads_to(next, self)) {
        obj_raise(&obj_exc_ValueError, "traceback loop detected");
    } else {
        obj_replace(&as_traceback(self)->next, obj_xretain(next));
        return 0;
    }
    return -1;
}

static ObjRef get_line(Obj *self) {
    return obj_int_new(as_traceback(self)->line);
}

static ObjRef traceback_dir(Obj *self, Obj *const *args, ObjSize count) {
    Obj *names[] = {OBJ_NAME(tb_frame), OBJ_NAME(tb_next), OBJ_NAME(tb_lasti), OBJ_NAME(tb_lineno)};
    return obj_list_from_array(names, OBJ_ARRAY_LENGTH(names));
}

static const ObjMethodDef traceback_methods[] = {
    {.name = "__dir__", .call = traceback_dir, .arity = OBJ_NO_ARGS},
    {0},
};

static const ObjGetSetDef traceback_getsets[] = {
    {.name = "tb_next", .get = get_next, .set = set_next},
    {.name = "tb_lineno", .get = get_line},
    {0},
};

ObjType obj_traceback_type = {
    OBJ_TYPE_HEAD,
    .name = "traceback",
    .basic_size = sizeof(ObjTraceback),
    .flags = OBJ_TYPE_GC,
    .dealloc = traceback_dealloc,
    .traverse = traceback_traverse,
    .clear = traceback_clear,
    .create = traceback_create,
    .create_keywords = traceback_create_keywords,
    .methods = traceback_methods,
    .getsets = traceback_getsets,
};
