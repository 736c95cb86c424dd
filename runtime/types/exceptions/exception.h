/* The built-in exceptions, and what the rest of the runtime needs from them. */
#ifndef OBJ_TYPES_EXCEPTION_H
#define OBJ_TYPES_EXCEPTION_H

#include "core/pin.h"

typedef struct ObjException {
    Obj head;
    ObjRef dict;
    ObjRef args;
    ObjRef traceback;
    ObjRef context;
    ObjRef cause;
    bool suppress_context;
} ObjException;

typedef struct ObjSystemExit {
    ObjException base;
    ObjRef code;
} ObjSystemExit;

typedef struct ObjStopIteration {
    ObjException base;
    ObjRef value;
} ObjStopIteration;

typedef struct ObjAttributeError {
    ObjException base;
    ObjRef object, name;
} ObjAttributeError;

typedef struct ObjNameError {
    ObjException base;
    ObjRef name;
} ObjNameError;

typedef struct ObjImportError {
    ObjException base;
    ObjRef message, name, path, name_from;
} ObjImportError;

typedef struct ObjOSError {
    ObjException base;
    ObjRef number, description, filename, filename2;
    ObjSize characters_written; /* -1 while unset */
} ObjOSError;

typedef struct ObjSyntaxError {
    ObjException base;
    ObjRef message, filename, line, offset, end_line, end_offset, text, print_file_and_line, metadata;
} ObjSyntaxError;

typedef struct ObjUnicodeError {
    ObjException base;
    ObjRef encoding, object, reason;
    ObjSize start, end;
} ObjUnicodeError;

/* The exceptions that add only a name: X(name, base, has a `__new__` of its own). */
#define OBJ_PLAIN_EXCEPTIONS(X)                                                                              \
    X(Exception, BaseException, true)                                                                        \
    X(GeneratorExit, BaseException, true)                                                                    \
    X(KeyboardInterrupt, BaseException, true)                                                                \
    X(ArithmeticError, Exception, true)                                                                      \
    X(AssertionError, Exception, true)                                                                       \
    X(BufferError, Exception, true)                                                                          \
    X(EOFError, Exception, true)                                                                             \
    X(LookupError, Exception, true)                                                                          \
    X(ReferenceError, Exception, true)                                                                       \
    X(RuntimeError, Exception, true)                                                                         \
    X(StopAsyncIteration, Exception, true)                                                                   \
    X(SystemError, Exception, true)                                                                          \
    X(TypeError, Exception, true)                                                                            \
    X(ValueError, Exception, true)                                                                           \
    X(Warning, Exception, true)                                                                              \
    X(FloatingPointError, ArithmeticError, true)                                                             \
    X(OverflowError, ArithmeticError, true)                                                                  \
    X(ZeroDivisionError, ArithmeticError, true)                                                              \
    X(BytesWarning, Warning, true)                                                                           \
    X(DeprecationWarning, Warning, true)                                                                     \
    X(EncodingWarning, Warning, true)                                                                        \
    X(FutureWarning, Warning, true)                                                                          \
    X(ImportWarning, Warning, true)                                                                          \
    X(PendingDeprecationWarning, Warning, true)                                                              \
    X(ResourceWarning, Warning, true)                                                                        \
    X(RuntimeWarning, Warning, true)                                                                         \
    X(SyntaxWarning, Warning, true)                                                                          \
    X(UnicodeWarning, Warning, true)                                                                         \
    X(UserWarning, Warning, true)                                                                            \
    X(BlockingIOError, OSError, false)                                                                       \
    X(ChildProcessError, OSError, false)                                                                     \
    X(ConnectionError, OSError, false)                                                                       \
    X(FileExistsError, OSError, false)                                                                       \
    X(FileNotFoundError, OSError, false)                                                                     \
    X(InterruptedError, OSError, false)                                                                      \
    X(IsADirectoryError, OSError, false)                                                                     \
    X(NotADirectoryError, OSError, false)                                                                    \
    X(PermissionError, OSError, false)                                                                       \
    X(ProcessLookupError, OSError, false)                                                                    \
    X(TimeoutError, OSError, false)                                                                          \
    X(BrokenPipeError, ConnectionError, false)                                                               \
    X(ConnectionAbortedError, ConnectionError, false)                                                        \
    X(ConnectionRefusedError, ConnectionError, false)                                                        \
    X(ConnectionResetError, ConnectionError, false)                                                          \
    X(IndentationError, SyntaxError, false)                                                                  \
    X(TabError, IndentationError, false)                                                                     \
    X(IndexError, LookupError, true)                                                                         \
    X(ModuleNotFoundError, ImportError, false)                                                               \
    X(NotImplementedError, RuntimeError, true)                                                               \
    X(PythonFinalizationError, RuntimeError, true)                                                           \
    X(RecursionError, RuntimeError, true)                                                                    \
    X(UnboundLocalError, NameError, false)                                                                   \
    X(UnicodeError, ValueError, true)

#define OBJ_DECLARE_EXCEPTION(name, base, has_new) extern ObjType obj_exc_##name;
OBJ_PLAIN_EXCEPTIONS(OBJ_DECLARE_EXCEPTION)
#undef OBJ_DECLARE_EXCEPTION

extern ObjType obj_exc_BaseExceptionGroup, obj_exc_ImportError, obj_exc_OSError, obj_exc_SyntaxError,
    obj_exc_UnicodeDecodeError, obj_exc_UnicodeEncodeError, obj_exc_UnicodeTranslateError,
    obj_exc_ExceptionGroup;

/* All of them, then NULL. */
extern ObjType *const obj_exception_types[];
/* For start-up, once they are ready: ExceptionGroup is the one built-in with a second base. */
int obj_exception_group_add_base(void);

/* By its name in builtins, aliases such as IOError included. NULL if there is none. */
ObjType *obj_exception_by_name(const char *name);

static inline ObjException *obj_as_exception(const Obj *exception) {
    return (ObjException *)exception;
}

static inline ObjRef *obj_exception_traceback_field(Obj *exception) {
    return &obj_as_exception(exception)->traceback;
}

/* Raises `type(*args)`. Returns NULL. */
ObjRef obj_raise_with_args(ObjType *type, Obj *const *args, ObjSize count);
/* Raises "'TYPE' object has no attribute 'NAME'", with `obj` and `name` filled. Returns NULL. */
ObjRef obj_raise_absent(const ObjType *type, Obj *object, Obj *name);
/* The same for the object's own type and an exact str, but puts off the work. */
ObjRef obj_raise_absent_lazily(Obj *object, Obj *name);
/* Fills `obj` and `name` of a pending AttributeError that has neither. Any other exception is left alone. */
void obj_attribute_error_set_context(Obj *object, Obj *name);
/* Adds a note to the pending exception. The format is obj_str_format's. */
void obj_error_add_note(const char *format, ...);
/* Raises UnicodeEncodeError for a str or UnicodeDecodeError for bytes. Returns NULL. */
ObjRef obj_raise_unicode_error(ObjType *type, const char *encoding, Obj *object, ObjSize start, ObjSize end,
                               const char *reason);

/* ---- For the files that define exceptions ---- */

/* How each type starts. Its `members` must be all of its own references, in the order of their release: the
 * slots below find the fields by them. */
#define OBJ_EXCEPTION_HEAD(type_name, base_type)                                                             \
    OBJ_TYPE_HEAD, .name = (type_name), .base = (base_type),                                                 \
                   .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC | OBJ_TYPE_IS_EXCEPTION,                     \
                   .traverse = obj_exception_traverse, .clear = obj_exception_clear,                         \
                   .construct = obj_exception_construct

int obj_exception_traverse(Obj *self, ObjVisitor visit, void *context);
void obj_exception_clear(Obj *self);
void obj_exception_dealloc(Obj *self);
ObjRef obj_exception_construct(ObjType *type, Obj *const *args, ObjSize count);
ObjRef obj_exception_create(ObjType *type, Obj *const *args, ObjSize count);
int obj_exception_init(Obj *self, Obj *const *args, ObjSize count);

static inline bool obj_exception_type_is_plain(const ObjType *type) {
    return type->create == obj_exception_create && type->init == obj_exception_init;
}

ObjRef obj_exception_str(Obj *self);
/* Pins an argument or a field while it is shown, since its own hooks may replace it. */
Obj *obj_exception_pin_part(ObjPin *pin, Obj *part);
/* The defect of such a pin, or NULL. */
const char *obj_exception_part_defect(const Obj *part);
int obj_exception_add_note(Obj *self, Obj *note);
/* Raises "function takes at least 4 arguments (1 given)" and its kin. */
int obj_exception_check_arity(ObjSize count, ObjSize minimum, ObjSize maximum);

/* A field's value as its attribute shows it. */
static inline ObjRef obj_exception_field(Obj *field) {
    return field ? obj_retain(field) : OBJ_NONE;
}

#endif
