/* The exceptions that keep a few objects beside their arguments. */
#include "protocols/call.h"
#include "protocols/keywords.h"
#include "types/exceptions/exception.h"

/* ---- SystemExit ---- */

static int system_exit_init(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_exception_init(self, args, count) < 0)
        return -1;
    if (count == 0)
        return 0;
    ObjRef code = count == 1 ? obj_retain(args[0]) : obj_arguments_as_tuple(args, count);
    if (!code)
        return -1;
    obj_replace(&((ObjSystemExit *)self)->code, code);
    return 0;
}

static const ObjMemberDef system_exit_members[] = {
    {.name = "code", .offset = offsetof(ObjSystemExit, code)},
    {0},
};

ObjType obj_exc_SystemExit = {
    OBJ_EXCEPTION_HEAD("SystemExit", &obj_exc_BaseException),
    .basic_size = sizeof(ObjSystemExit),
    .init = system_exit_init,
    .members = system_exit_members,
};

/* ---- StopIteration ---- */

static int stop_iteration_init(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_exception_init(self, args, count) < 0)
        return -1;
    ObjRef *value = &((ObjStopIteration *)self)->value;
    obj_clear(value);
    if (*value && !obj_is_immortal(*value))
        obj_note_defect("stop_iteration_value_set_by_finalizer_leaks");
    obj_replace(value, count > 0 ? obj_retain(args[0]) : OBJ_NONE);
    return 0;
}

static const ObjMemberDef stop_iteration_members[] = {
    {.name = "value", .offset = offsetof(ObjStopIteration, value)},
    {0},
};

ObjType obj_exc_StopIteration = {
    OBJ_EXCEPTION_HEAD("StopIteration", &obj_exc_Exception),
    .basic_size = sizeof(ObjStopIteration),
    .init = stop_iteration_init,
    .members = stop_iteration_members,
};

/* ---- AttributeError ---- */

static int attribute_error_init_keywords(Obj *self, Obj *const *args, ObjSize count,
                                         const ObjKeywords *keywords) {
    ObjSignature signature = {"AttributeError", .names = {OBJ_NAME(name), OBJ_NAME(obj)},
                              .is_old_style = true};
    Obj *given[2];
    if (obj_exception_init(self, args, count) < 0 ||
        obj_parse_arguments(&signature, NULL, 0, keywords, given) < 0)
        return -1;
    obj_replace(&((ObjAttributeError *)self)->name, obj_xretain(given[0]));
    obj_replace(&((ObjAttributeError *)self)->object, obj_xretain(given[1]));
    return 0;
}

static int attribute_error_init(Obj *self, Obj *const *args, ObjSize count) {
    return attribute_error_init_keywords(self, args, count, NULL);
}

void obj_attribute_error_set_context(Obj *object, Obj *name) {
    if (obj_thread.absence.object || !obj_error_matches(&obj_exc_AttributeError))
        return;
    ObjRef exception = obj_error_take();
    OBJ_LOCKED_AND_HELD(exception);
    ObjAttributeError *error = (ObjAttributeError *)exception;
    if (error->name || error->object) {
        obj_error_restore(exception);
    } else if (exception->type == &obj_exc_AttributeError) {
        error->name = obj_retain(name);
        error->object = obj_retain(object);
        obj_error_restore(exception);
    } else if (obj_set_attr(exception, OBJ_NAME(name), name) == 0 &&
               obj_set_attr(exception, OBJ_NAME(obj), object) == 0) {
        obj_error_restore(exception);
    } else {
        obj_note_defect("attribute_error_refusing_context_leaks");
        obj_decref(exception);
    }
}

static const ObjMemberDef attribute_error_members[] = {
    {.name = "obj", .offset = offsetof(ObjAttributeError, object)},
    {.name = "name", .offset = offsetof(ObjAttributeError, name)},
    {0},
};

ObjType obj_exc_AttributeError = {
    OBJ_EXCEPTION_HEAD("AttributeError", &obj_exc_Exception),
    .basic_size = sizeof(ObjAttributeError),
    .init = attribute_error_init,
    .init_keywords = attribute_error_init_keywords,
    .members = attribute_error_members,
};

/* ---- NameError ---- */

static int name_error_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"NameError", .names = {OBJ_NAME(name)}, .is_old_style = true};
    Obj *given[1];
    if (obj_exception_init(self, args, count) < 0 ||
        obj_parse_arguments(&signature, NULL, 0, keywords, given) < 0)
        return -1;
    obj_replace(&((ObjNameError *)self)->name, obj_xretain(given[0]));
    return 0;
}

static int name_error_init(Obj *self, Obj *const *args, ObjSize count) {
    return name_error_init_keywords(self, args, count, NULL);
}

static const ObjMemberDef name_error_members[] = {
    {.name = "name", .offset = offsetof(ObjNameError, name)},
    {0},
};

ObjType obj_exc_NameError = {
    OBJ_EXCEPTION_HEAD("NameError", &obj_exc_Exception),
    .basic_size = sizeof(ObjNameError),
    .init = name_error_init,
    .init_keywords = name_error_init_keywords,
    .members = name_error_members,
};

/* ---- ImportError ---- */

static int import_error_init_keywords(Obj *self, Obj *const *args, ObjSize count,
                                      const ObjKeywords *keywords) {
    ObjSignature signature = {"ImportError", .names = {OBJ_NAME(name), OBJ_NAME(path), OBJ_NAME(name_from)},
                              .is_old_style = true};
    Obj *given[3];
    if (obj_exception_init(self, args, count) < 0 ||
        obj_parse_arguments(&signature, NULL, 0, keywords, given) < 0)
        return -1;
    ObjImportError *error = (ObjImportError *)self;
    obj_replace(&error->name, obj_xretain(given[0]));
    obj_replace(&error->path, obj_xretain(given[1]));
    obj_replace(&error->name_from, obj_xretain(given[2]));
    obj_replace(&error->message, count == 1 ? obj_retain(args[0]) : NULL);
    return 0;
}

static int import_error_init(Obj *self, Obj *const *args, ObjSize count) {
    return import_error_init_keywords(self, args, count, NULL);
}

static ObjRef import_error_str(Obj *self) {
    Obj *message = ((ObjImportError *)self)->message;
    return message && message->type == &obj_str_type ? obj_retain(message) : obj_exception_str(self);
}

static const ObjMemberDef import_error_members[] = {
    {.name = "msg", .offset = offsetof(ObjImportError, message)},
    {.name = "name", .offset = offsetof(ObjImportError, name)},
    {.name = "path", .offset = offsetof(ObjImportError, path)},
    {.name = "name_from", .offset = offsetof(ObjImportError, name_from)},
    {0},
};

ObjType obj_exc_ImportError = {
    OBJ_EXCEPTION_HEAD("ImportError", &obj_exc_Exception),
    .basic_size = sizeof(ObjImportError),
    .init = import_error_init,
    .init_keywords = import_error_init_keywords,
    .str = import_error_str,
    .members = import_error_members,
};
