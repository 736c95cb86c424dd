/* The inspectors of cells, weak references and exceptions. */
#include "check/inspect.h"

#ifdef OBJ_DEBUG

#include "types/callables/cell.h"
#include "types/callables/frame.h"
#include "types/exceptions/exception.h"
#include "types/weakrefs/weakref.h"

/* The order of the list is checked once, from its target. */
static void inspect_weakref(const ObjWeakref *reference, ObjInspector *inspector) {
    obj_inspect_reference(inspector, reference->callback);
    obj_inspect_require(inspector, reference->callback != OBJ_NONE, "a callback of None is stored as none");
    if (!reference->target) {
        obj_inspect_require(inspector, !reference->previous && !reference->next,
                            "a dead reference has no links");
        return;
    }
    if (!obj_inspect_require(inspector, !obj_is_freed(reference->target), "a reference dies with its target"))
        return;
    const ObjWeakref *linked =
        reference->previous ? reference->previous->next : obj_weakref_first(reference->target);
    obj_inspect_require(inspector, linked == reference, "a live reference is in its target's list");
}

static void report_all(ObjInspector *inspector, Obj *const *referents, ObjSize count) {
    for (ObjSize i = 0; i < count; i++)
        obj_inspect_reference(inspector, referents[i]);
}

#define REPORT(inspector, ...)                                                                               \
    report_all(inspector, (Obj *[]){__VA_ARGS__}, sizeof((Obj *[]){__VA_ARGS__}) / sizeof(Obj *))

/* `layout` is the built-in that brought the last of the fields. Returns false if it is none of ours. */
static bool inspect_exception_fields(const void *self, const ObjType *layout, ObjInspector *inspector) {
    if (layout == &obj_exc_SystemExit) {
        REPORT(inspector, ((const ObjSystemExit *)self)->code);
    } else if (layout == &obj_exc_StopIteration) {
        REPORT(inspector, ((const ObjStopIteration *)self)->value);
    } else if (layout == &obj_exc_NameError) {
        REPORT(inspector, ((const ObjNameError *)self)->name);
    } else if (layout == &obj_exc_AttributeError) {
        const ObjAttributeError *error = self;
        REPORT(inspector, error->name, error->object);
    } else if (layout == &obj_exc_ImportError) {
        const ObjImportError *error = self;
        REPORT(inspector, error->message, error->name, error->path, error->name_from);
    } else if (layout == &obj_exc_OSError) {
        const ObjOSError *error = self;
        REPORT(inspector, error->number, error->description, error->filename, error->filename2);
    } else if (layout == &obj_exc_SyntaxError) {
        const ObjSyntaxError *error = self;
        REPORT(inspector, error->message, error->filename, error->line, error->offset, error->end_line,
               error->end_offset, error->text, error->print_file_and_line, error->metadata);
    } else if (layout == &obj_exc_UnicodeEncodeError || layout == &obj_exc_UnicodeDecodeError ||
               layout == &obj_exc_UnicodeTranslateError) {
        const ObjUnicodeError *error = self;
        REPORT(inspector, error->encoding, error->object, error->reason);
    } else {
        return layout == &obj_exc_BaseException;
    }
    return true;
}

static bool is_absent_or(const Obj *field, uint32_t type_flag) {
    return !field || obj_has_flag(field, type_flag);
}

static bool inspect_exception(const ObjException *self, const ObjType *builtin, ObjInspector *inspector) {
    const ObjType *layout = builtin;
    while (layout->basic_size == layout->base->basic_size)
        layout = layout->base;
    if (!inspect_exception_fields(self, layout, inspector))
        return false;
    REPORT(inspector, self->dict, self->args, self->traceback, self->context, self->cause);
    obj_inspect_require(inspector, is_absent_or(self->dict, OBJ_TYPE_IS_DICT), "__dict__ is a dict");
    obj_inspect_require(inspector, is_absent_or(self->args, OBJ_TYPE_IS_TUPLE), "args is a tuple");
    obj_inspect_require(inspector,
                        is_absent_or(self->context, OBJ_TYPE_IS_EXCEPTION) &&
                            is_absent_or(self->cause, OBJ_TYPE_IS_EXCEPTION),
                        "the context and the cause are exceptions");
    obj_inspect_require(inspector, !self->traceback || self->traceback->type == &obj_traceback_type,
                        "__traceback__ is a traceback");
    return true;
}

bool obj_inspect_core(Obj *object, const ObjType *builtin, ObjInspector *inspector) {
    if (builtin->flags & OBJ_TYPE_IS_EXCEPTION)
        return inspect_exception(obj_as_exception(object), builtin, inspector);
    if (builtin == &obj_weakref_type || obj_is_proxy(object))
        inspect_weakref((ObjWeakref *)object, inspector);
    else if (builtin == &obj_cell_type)
        obj_inspect_reference(inspector, ((ObjCell *)object)->value);
    else
        return false;
    return true;
}

#endif
