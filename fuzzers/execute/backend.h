/* The executor is written against the names of objrt.h, which oracle/backend.h gives CPython as well. Each
 * backend also defines these, after it has defined Obj and ObjType:
 *
 *   Kind backend_kind(const Obj *)               the built-in that its type derives from
 *   ObjType *backend_type(const Obj *)
 *   bool backend_is_class(const ObjType *)       made at run time
 *   const char *backend_type_name(const ObjType *)
 *   Obj *backend_import(const char *path)        any module's attribute, or NULL with no exception
 *   const Obj *backend_running_function(const ObjFrame *)
 *   void backend_traverse(Obj *, ObjVisitor, void *) */
#ifndef OBJFUZZ_BACKEND_H
#define OBJFUZZ_BACKEND_H

typedef enum Kind {
    KIND_OTHER,
    KIND_INT,
    KIND_FLOAT,
    KIND_STR,
    KIND_BYTES,
    KIND_TYPE,
    /* From here on, the program made every mortal one, but for weak references to built-ins. */
    KIND_TUPLE,
    KIND_LIST,
    KIND_DICT,
    KIND_SET, /* or frozenset */
    KIND_EXCEPTION,
    KIND_WEAKREF,
    KIND_CELL,
    KIND_FUNCTION,
    KIND_METHOD,
} Kind;

#endif
