/* Calls with keywords. As in CPython, some callables take them as names and others in a dict, and each change
 * of form holds references and hashes the names, which hooks can see. Everywhere, NULL means no keywords. */
#ifndef OBJ_PROTOCOLS_KEYWORDS_H
#define OBJ_PROTOCOLS_KEYWORDS_H

#include "core/core.h"

ObjSize obj_keywords_count(const ObjKeywords *keywords);

/* Fills `storage` and returns it, or NULL if the dict is NULL or empty. */
static inline const ObjKeywords *obj_keywords_in(Obj *dict, ObjKeywords *storage) {
    *storage = (ObjKeywords){.dict = dict};
    return dict && obj_dict_size(dict) > 0 ? storage : NULL;
}

/* The same for a tuple of names. */
const ObjKeywords *obj_keywords_named(Obj *names, Obj *const *values, ObjKeywords *storage);
/* A new dict. */
ObjRef obj_keywords_to_dict(const ObjKeywords *keywords);

/* These two call the function with the keywords in one form. */
ObjRef obj_pass_as_dict(ObjKeywordCallFn function, Obj *self, Obj *const *args, ObjSize count,
                        const ObjKeywords *keywords);
ObjRef obj_pass_as_names(ObjKeywordCallFn function, Obj *self, Obj *const *args, ObjSize count,
                         const ObjKeywords *keywords);

int obj_check_keywords_are_strs(const ObjKeywords *keywords);
/* Raises "NAME() takes no keyword arguments". Returns NULL. */
ObjRef obj_refuse_keywords(const char *name);
/* Raises "FUNCTION() got an unexpected keyword argument", suggesting one of the names if it is close. */
void obj_raise_unexpected_keyword(Obj *function_name, Obj *keyword, Obj *const *names, ObjSize count);

/* ---- The parameters of a built-in ---- */

enum {
    OBJ_MAX_NAMED_PARAMETERS = 6
};

typedef struct ObjSignature {
    const char *function;
    int unnamed;                              /* so many come first, and are positional only */
    Obj *names[OBJ_MAX_NAMED_PARAMETERS + 1]; /* of the rest, then NULL */
    int required;
    int positional;    /* the most that may be given by position */
    bool is_old_style; /* CPython's older parser, which tells an unknown keyword by its text and runs no
                          `__eq__` */
} ObjSignature;

/* Stores a borrowed value for each parameter, or NULL for one that is left out. */
int obj_parse_arguments(const ObjSignature *signature, Obj *const *args, ObjSize count,
                        const ObjKeywords *keywords, Obj **values);

#endif
