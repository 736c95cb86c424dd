/* OSError, which picks its own subclass by the error number. */
#include "protocols/arguments.h"
#include "types/exceptions/exception.h"

#include "protocols/keywords.h"
#include "types/sequences/tuple.h"
#include "types/tables/dict_table.h"
#include "types/text/writer.h"

#include <errno.h>

/* The positions of the arguments, when there are two to five. The fourth matters only on Windows. */
enum {
    NUMBER,
    DESCRIPTION,
    FILENAME,
    FILENAME2 = 4
};

static const struct {
    int number;
    ObjType *type;
} subclasses[] = {
    {EAGAIN, &obj_exc_BlockingIOError},
    {EALREADY, &obj_exc_BlockingIOError},
    {EINPROGRESS, &obj_exc_BlockingIOError},
    {EPIPE, &obj_exc_BrokenPipeError},
    {ESHUTDOWN, &obj_exc_BrokenPipeError},
    {ECHILD, &obj_exc_ChildProcessError},
    {ECONNABORTED, &obj_exc_ConnectionAbortedError},
    {ECONNREFUSED, &obj_exc_ConnectionRefusedError},
    {ECONNRESET, &obj_exc_ConnectionResetError},
    {EEXIST, &obj_exc_FileExistsError},
    {ENOENT, &obj_exc_FileNotFoundError},
    {EINTR, &obj_exc_InterruptedError},
    {EISDIR, &obj_exc_IsADirectoryError},
    {ENOTDIR, &obj_exc_NotADirectoryError},
    {EACCES, &obj_exc_PermissionError},
    {EPERM, &obj_exc_PermissionError},
    {ESRCH, &obj_exc_ProcessLookupError},
    {ETIMEDOUT, &obj_exc_TimeoutError},
};

/* CPython looks the number up in a dict, so a subclass of int is asked for its hash and then compared. */
static ObjType *subclass_for(Obj *number) {
    ObjHash hash = obj_dict_hash_key(number); /* CPython looks it up in a dict */
    if (hash == -1)
        return NULL;
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(subclasses); i++) {
        if (subclasses[i].number != hash)
            continue;
        ObjRef key = obj_int_new(hash);
        int equal = key ? obj_compare_bool(key, number, OBJ_EQ) : -1;
        obj_xdecref(key);
        if (equal != 0)
            return equal > 0 ? subclasses[i].type : NULL;
    }
    return &obj_exc_OSError;
}

static Obj *argument_at(Obj *const *args, ObjSize count, ObjSize position) {
    return count > DESCRIPTION && count <= FILENAME2 + 1 && position < count ? args[position] : NULL;
}

static bool is_given(const Obj *argument) {
    return argument && argument != OBJ_NONE;
}

static bool is_number(const Obj *object) {
    return object->type->index || object->type->to_int || object->type->to_float;
}

static ObjRef get_characters_written(Obj *self) {
    ObjSize written = ((ObjOSError *)self)->characters_written;
    return written == -1 ? obj_raise(&obj_exc_AttributeError, "characters_written") : obj_int_new(written);
}

static int set_characters_written(Obj *self, Obj *value) {
    ObjOSError *error = (ObjOSError *)self;
    if (!value && error->characters_written == -1) {
        obj_raise(&obj_exc_AttributeError, "characters_written");
        return -1;
    }
    ObjSize written = -1;
    if (value && obj_index_argument(value, &obj_exc_ValueError, &written) < 0)
        return -1;
    error->characters_written = written;
    return 0;
}

static int fill(Obj *self, Obj *const *args, ObjSize count) {
    ObjOSError *error = (ObjOSError *)self;
    Obj *filename = argument_at(args, count, FILENAME), *filename2 = argument_at(args, count, FILENAME2);
    ObjSize kept = count;
    if (is_given(filename) && self->type == &obj_exc_BlockingIOError && is_number(filename)) {
        if (set_characters_written(self, filename) < 0)
            return -1;
    } else if (is_given(filename)) {
        obj_replace(&error->filename, obj_retain(filename));
        if (is_given(filename2))
            obj_replace(&error->filename2, obj_retain(filename2));
        kept = FILENAME;
    }
    obj_replace(&error->number, obj_xretain(argument_at(args, count, NUMBER)));
    obj_replace(&error->description, obj_xretain(argument_at(args, count, DESCRIPTION)));
    return obj_exception_init(self, args, kept);
}

/* `__new__` does the work, unless a class overrides `__init__` alone and so may take other arguments. */
static bool fills_in_init(const ObjType *type) {
    return type->init != obj_exc_OSError.init && type->create == obj_exc_OSError.create;
}

static ObjRef os_error_create(ObjType *type, Obj *const *args, ObjSize count) {
    Obj *number = argument_at(args, count, NUMBER);
    if (type == &obj_exc_OSError && number && obj_is_int(number) && !(type = subclass_for(number)))
        return NULL;
    ObjRef self = obj_exception_create(type, args, fills_in_init(type) ? 0 : count);
    if (!self)
        return NULL;
    ((ObjOSError *)self)->characters_written = -1;
    if (!fills_in_init(type) && fill(self, args, count) < 0)
        obj_clear(&self);
    return self;
}

static int os_error_init(Obj *self, Obj *const *args, ObjSize count) {
    return fills_in_init(self->type) ? fill(self, args, count) : 0;
}

static ObjRef os_error_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                       const ObjKeywords *keywords) {
    return fills_in_init(type) ? os_error_create(type, args, count) : obj_refuse_keywords(type->name);
}

static int os_error_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    if (!fills_in_init(self->type))
        return 0;
    obj_refuse_keywords(self->type->name);
    return -1;
}

static ObjRef os_error_str(Obj *self) {
    ObjOSError *error = (ObjOSError *)self;
    if (!error->filename && !(error->number && error->description))
        return obj_exception_str(self);
    static const char *const formats[] = {"[Errno %S]", " %S", ": %R", " -> %R"};
    Obj *parts[] = {error->number ? error->number : OBJ_NONE,
                    error->description ? error->description : OBJ_NONE, error->filename, error->filename2};
    int count = !error->filename ? 2 : !error->filename2 ? 3 : 4;
    /* Showing one of them can assign to a later one. */
    ObjPin pins[OBJ_ARRAY_LENGTH(parts)];
    for (int i = count; i--;)
        obj_pin(&pins[i], parts[i], "exception_field_freed_during_str");
    ObjWriter writer;
    obj_writer_init(&writer);
    for (int i = 0; i < count; i++) {
        bool is_orphaned = obj_refcount(parts[i]) == 1;
        if (is_orphaned)
            obj_pin_is_last_hold(&pins[i]);
        pins[i].defect = is_orphaned ? NULL : obj_exception_part_defect(parts[i]);
        obj_writer_format(&writer, formats[i], parts[i]);
        obj_unpin(&pins[i]);
    }
    return obj_writer_finish(&writer);
}

static const ObjMemberDef members[] = {
    {.name = "errno", .offset = offsetof(ObjOSError, number)},
    {.name = "strerror", .offset = offsetof(ObjOSError, description)},
    {.name = "filename", .offset = offsetof(ObjOSError, filename)},
    {.name = "filename2", .offset = offsetof(ObjOSError, filename2)},
    {0},
};

static const ObjGetSetDef getsets[] = {
    {.name = "characters_written", .get = get_characters_written, .set = set_characters_written},
    {0},
};

ObjType obj_exc_OSError = {
    OBJ_EXCEPTION_HEAD("OSError", &obj_exc_Exception),
    .basic_size = sizeof(ObjOSError),
    .create = os_error_create,
    .init = os_error_init,
    .create_keywords = os_error_create_keywords,
    .init_keywords = os_error_init_keywords,
    .str = os_error_str,
    .members = members,
    .getsets = getsets,
};
