/* "Did you mean": the name that is nearest to a wrong keyword, by the edit distance of their UTF-8. */
#include "protocols/keywords.h"
#include "types/text/str.h"
#include "types/text/unicode.h"

enum {
    EDIT_COST = 2,
    CASE_COST = 1,
    MAX_COMPARED = 40, /* bytes, once the common ends are left out */
    MAX_CANDIDATES = 749,
};

static ObjSize least(ObjSize a, ObjSize b) {
    return a < b ? a : b;
}

static ObjSize distance(const char *a, ObjSize a_size, const char *b, ObjSize b_size) {
    for (; a_size > 0 && b_size > 0 && *a == *b; a_size--, b_size--)
        a++, b++;
    for (; a_size > 0 && b_size > 0 && a[a_size - 1] == b[b_size - 1]; a_size--)
        b_size--;
    if (a_size == 0 || b_size == 0)
        return (a_size + b_size) * EDIT_COST;
    if (a_size > MAX_COMPARED || b_size > MAX_COMPARED)
        return OBJ_SIZE_MAX;
    ObjSize row[MAX_COMPARED + 1] = {0}; /* from the part of `a` so far to each prefix of `b` */
    for (ObjSize j = 0; j <= b_size; j++)
        row[j] = j * EDIT_COST;
    for (ObjSize i = 0; i < a_size; i++) {
        ObjSize diagonal = row[0];
        row[0] += EDIT_COST;
        for (ObjSize j = 0; j < b_size; j++) {
            int change = a[i] == b[j]                                     ? 0
                         : obj_ascii_lower(a[i]) == obj_ascii_lower(b[j]) ? CASE_COST
                                                                          : EDIT_COST;
            ObjSize best = least(diagonal + change, least(row[j], row[j + 1]) + EDIT_COST);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[b_size];
}

/* A name is near if about a third of the text changes at most. NULL if none is, and on failure. */
static Obj *nearest(Obj *keyword, Obj *const *names, ObjSize count) {
    ObjSize size, name_size, shortest = OBJ_SIZE_MAX;
    const char *text = count <= MAX_CANDIDATES ? obj_str_utf8(keyword, &size) : NULL;
    Obj *best = NULL;
    for (ObjSize i = 0; text && i < count; i++) {
        const char *name = obj_str_utf8(names[i], &name_size);
        if (!name)
            return NULL;
        ObjSize cost = distance(text, size, name, name_size);
        if (cost > 0 && cost < shortest && cost <= (size + name_size + 3) * EDIT_COST / 6) {
            shortest = cost;
            best = names[i];
        }
    }
    return best;
}

void obj_raise_unexpected_keyword(Obj *function_name, Obj *keyword, Obj *const *names, ObjSize count) {
    Obj *suggestion = nearest(keyword, names, count);
    obj_error_clear();
    obj_raise(&obj_exc_TypeError,
              suggestion ? "%U() got an unexpected keyword argument '%S'. Did you mean '%U'?"
                         : "%U() got an unexpected keyword argument '%S'",
              function_name, keyword, suggestion);
}
