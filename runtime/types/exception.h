/* The built-in exceptions, and what the rest of the runtime needs from them. */
#ifndef OBJ_TYPES_EXCEPTION_H
#define OBJ_TYPES_EXCEPTION_H

#include "core/core.h"

typedef struct ObjException {
    Obj head;
    ObjRef dict;
    ObjRef args;
    ObjRef traceback;
    ObjRef context;
    ObjRef cause;
    bool suppress_context;
} ObjException;

/* Every exception but BaseException, after its base: X(name, base, family). A family is a layout with its
 * slots, in exception_families.h; the members of INHERITED add nothing to their base. */
#define OBJ_EXCEPTIONS(X)                                                                                    \
    X(BaseExceptionGroup, BaseException, GROUP)                                                              \
    X(Exception, BaseException, INHERITED)                                                                   \
    X(GeneratorExit, BaseException, INHERITED)                                                               \
    X(KeyboardInterrupt, BaseException, INHERITED)                                                           \
    X(SystemExit, BaseException, SYSTEM_EXIT)                                                                \
    X(ArithmeticError, Exception, INHERITED)                                                                 \
    X(AssertionError, Exception, INHERITED)                                                                  \
    X(AttributeError, Exception, ATTRIBUTE)                                                                  \
    X(BufferError, Exception, INHERITED)                                                                     \
    X(EOFError, Exception, INHERITED)                                                                        \
    X(ImportError, Exception, IMPORT)                                                                        \
    X(LookupError, Exception, INHERITED)                                                                     \
    X(MemoryError, Exception, INHERITED)                                                                     \
    X(NameError, Exception, NAME)                                                                            \
    X(OSError, Exception, OS)                                                                                \
    X(ReferenceError, Exception, INHERITED)                                                                  \
    X(RuntimeError, Exception, INHERITED)                                                                    \
    X(StopAsyncIteration, Exception, INHERITED)                                                              \
    X(StopIteration, Exception, STOP_ITERATION)                                                              \
    X(SyntaxError, Exception, SYNTAX)                                                                        \
    X(SystemError, Exception, INHERITED)                                                                     \
    X(TypeError, Exception, INHERITED)                                                                       \
    X(ValueError, Exception, INHERITED)                                                                      \
    X(Warning, Exception, INHERITED)                                                                         \
    X(FloatingPointError, ArithmeticError, INHERITED)                                                        \
    X(OverflowError, ArithmeticError, INHERITED)                                                             \
    X(ZeroDivisionError, ArithmeticError, INHERITED)                                                         \
    X(BytesWarning, Warning, INHERITED)                                                                      \
    X(DeprecationWarning, Warning, INHERITED)                                                                \
    X(EncodingWarning, Warning, INHERITED)                                                                   \
    X(FutureWarning, Warning, INHERITED)                                                                     \
    X(ImportWarning, Warning, INHERITED)                                                                     \
    X(PendingDeprecationWarning, Warning, INHERITED)                                                         \
    X(ResourceWarning, Warning, INHERITED)                                                                   \
    X(RuntimeWarning, Warning, INHERITED)                                                                    \
    X(SyntaxWarning, Warning, INHERITED)                                                                     \
    X(UnicodeWarning, Warning, INHERITED)                                                                    \
    X(UserWarning, Warning, INHERITED)                                                                       \
    X(BlockingIOError, OSError, INHERITED)                                                                   \
    X(ChildProcessError, OSError, INHERITED)                                                                 \
    X(ConnectionError, OSError, INHERITED)                                                                   \
    X(FileExistsError, OSError, INHERITED)                                                                   \
    X(FileNotFoundError, OSError, INHERITED)                                                                 \
    X(InterruptedError, OSError, INHERITED)                                                                  \
    X(IsADirectoryError, OSError, INHERITED)                                                                 \
    X(NotADirectoryError, OSError, INHERITED)                                                                \
    X(PermissionError, OSError, INHERITED)                                                                   \
    X(ProcessLookupError, OSError, INHERITED)                                                                \
    X(TimeoutError, OSError, INHERITED)                                                                      \
    X(BrokenPipeError, ConnectionError, INHERITED)                                                           \
    X(ConnectionAbortedError, ConnectionError, INHERITED)                                                    \
    X(ConnectionRefusedError, ConnectionError, INHERITED)                                                    \
    X(ConnectionResetError, ConnectionError, INHERITED)                                                      \
    X(IndentationError, SyntaxError, INHERITED)                                                              \
    X(TabError, IndentationError, INHERITED)                                                                 \
    X(IndexError, LookupError, INHERITED)                                                                    \
    X(KeyError, LookupError, KEY)                                                                            \
    X(ModuleNotFoundError, ImportError, INHERITED)                                                           \
    X(NotImplementedError, RuntimeError, INHERITED)                                                          \
    X(PythonFinalizationError, RuntimeError, INHERITED)                                                      \
    X(RecursionError, RuntimeError, INHERITED)                                                               \
    X(UnboundLocalError, NameError, INHERITED)                                                               \
    X(UnicodeError, ValueError, INHERITED)                                                                   \
    X(UnicodeDecodeError, UnicodeError, UNICODE_DECODE)                                                      \
    X(UnicodeEncodeError, UnicodeError, UNICODE_ENCODE)                                                      \
    X(UnicodeTranslateError, UnicodeError, UNICODE_TRANSLATE)

#define OBJ_DECLARE_EXCEPTION(name, base, family) extern ObjType obj_exc_##name;
OBJ_EXCEPTIONS(OBJ_DECLARE_EXCEPTION)
#undef OBJ_DECLARE_EXCEPTION

/* By its name in builtins, aliases such as IOError included. NULL if there is none. */
ObjType *obj_exception_by_name(const char *name);

static inline ObjRef *obj_exception_traceback(Obj *exception) {
    return &((ObjException *)exception)->traceback;
}

/* Fills `obj` and `name` of a pending AttributeError that has neither. Any other exception is left alone. */
void obj_attribute_error_set_context(Obj *object, Obj *name);
/* Adds a note to the pending exception. The format is obj_str_format's. */
void obj_error_add_note(const char *format, ...);
/* Raises UnicodeEncodeError for a str or UnicodeDecodeError for bytes. Returns NULL. */
ObjRef obj_raise_unicode_error(ObjType *type, const char *encoding, Obj *object, ObjSize start, ObjSize end,
                               const char *reason);

#endif
