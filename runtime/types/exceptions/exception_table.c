/* The hierarchy of the built-in exceptions, and finding one by name. */
#include "types/exceptions/exception.h"

#define DEFINE(name, base, has_new)                                                                          \
    ObjType obj_exc_##name = {OBJ_EXCEPTION_HEAD(#name, &obj_exc_##base),                                    \
                              .create = (has_new) ? obj_exception_create : NULL};
OBJ_PLAIN_EXCEPTIONS(DEFINE)

#define ADDRESS(name, base, has_new) &obj_exc_##name,
ObjType *const obj_exception_types[] = {
    &obj_exc_BaseException,      &obj_exc_MemoryError,
    &obj_exc_BaseExceptionGroup, &obj_exc_SystemExit,
    &obj_exc_AttributeError,     &obj_exc_ImportError,
    &obj_exc_NameError,          &obj_exc_OSError,
    &obj_exc_StopIteration,      &obj_exc_SyntaxError,
    &obj_exc_KeyError,           &obj_exc_UnicodeDecodeError,
    &obj_exc_UnicodeEncodeError, &obj_exc_UnicodeTranslateError,
    &obj_exc_ExceptionGroup,     OBJ_PLAIN_EXCEPTIONS(ADDRESS) NULL,
};

ObjType *obj_exception_by_name(const char *name) {
    if (strcmp(name, "IOError") == 0 || strcmp(name, "EnvironmentError") == 0)
        return &obj_exc_OSError;
    ObjType *const *type = obj_exception_types;
    while (*type && strcmp((*type)->name, name) != 0)
        type++;
    return *type;
}
