/* What the backend needs of CPython for keywords, unpacking and names from any module. */
#ifndef OBJFUZZ_ORACLE_CALLS_H
#define OBJFUZZ_ORACLE_CALLS_H

#include "oracle/interpreter.h"

/* "bytearray", "xml.dom.Node". It imports the module. NULL, with no exception, if there is no such thing. */
Obj *oracle_import(const char *path);
int oracle_unpack(Obj *iterable, int before, int after, ObjRef *items);
ObjRef oracle_call_keywords_consuming(ObjRef function, ObjRef *args, ObjSize count, Obj *names);

#endif
