/* Joins the live objects to what is known of them. objfuzz_describe.py answers each question once a process.
 */
#ifndef OBJFUZZ_CATALOGUE_H
#define OBJFUZZ_CATALOGUE_H

#include "oracle/interpreter.h"

#include "fuzzers/module/breed/knowledge.h"

/* The Subject of objfuzz_describe.py. */
extern Obj *described_subject;

/* Describes what the paths name. */
void catalogue_start(Obj *subject, Obj *paths);
/* The nearest of the subject's types that the class is or derives from, or NULL. Unless it `may_ask`, it runs
 * no Python code and knows only the types that it has met. */
Type *catalogue_type(PyTypeObject *class, bool may_ask);
/* Whether what the path names has the attribute, and whether that can be called. */
bool catalogue_has_method(const char *path, const char *name);
/* False for the interpreter's code, unless the subject is a part of it. */
bool catalogue_owns_code(const void *address);
/* The path of one of the subject's constants, or NULL if it has none. */
const char *catalogue_constant(Random *random);
/* A name that the files of the entry's module hold, and that may be a keyword or an option. */
const char *catalogue_word(const Entry *entry, Random *random);
/* For Python: the file that holds the code of a type or function, or None. */
ObjRef library_of(Obj *module, Obj *value);

#endif
