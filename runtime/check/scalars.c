/* The heap checker's view of the scalar types. None holds a reference, so there are only invariants. */
#include "check/inspect.h"
#include "types/numbers/hash.h"
#include "types/numbers/int.h"
#include "types/text/text.h"

#ifdef OBJ_DEBUG

static void inspect_int(const Obj *object, ObjInspector *inspector) {
    const ObjInt *integer = (const ObjInt *)object;
    ObjSize size = integer->head.size;
    if (size == 0) {
        obj_inspect_require(inspector,
                            object->type != &obj_int_type || integer->value < -5 || integer->value > 256,
                            "a small int is the shared one");
        return;
    }
    obj_inspect_require(inspector, integer->value == INT64_MIN || integer->value == INT64_MAX,
                        "an int with limbs has a clamped value");
    ObjLimb largest_unneeded = size > 1 ? 0 : (ObjLimb)INT64_MAX + (integer->value < 0);
    obj_inspect_require(inspector, integer->limbs[size - 1] > largest_unneeded,
                        "an int has no limb that it does not need");
}

static void inspect_hash(ObjHash cached, const void *data, ObjSize size, ObjInspector *inspector) {
    obj_inspect_require(inspector, cached == -1 || cached == obj_hash_bytes(data, (size_t)size),
                        "a cached hash is that of the contents");
}

static void inspect_str(Obj *object, ObjInspector *inspector) {
    const ObjStr *str = obj_as_str(object);
    bool is_exact = object->type == &obj_str_type;
    uint32_t largest = 0;
    for (ObjSize i = 0; i < str->length; i++) {
        uint32_t code_point = obj_str_char(object, i);
        largest = code_point > largest ? code_point : largest;
    }
    obj_inspect_require(inspector, largest <= OBJ_MAX_CHAR, "a str holds only code points");
    obj_inspect_require(inspector,
                        str->width == (largest <= 0xFF     ? 1
                                       : largest <= 0xFFFF ? 2
                                                           : 4),
                        "a str has the narrowest width");
    obj_inspect_require(inspector, str->is_ascii == (largest < 0x80), "a str knows whether it is ASCII");
    obj_inspect_require(inspector, obj_str_char(object, str->length) == 0, "a str ends with a zero");
    obj_inspect_require(inspector, !is_exact || (str->length > 0 && str->data == str + 1),
                        "an exact str has text, right after its fields");
    inspect_hash(str->hash, str->data, str->length * str->width, inspector);
    obj_inspect_require(inspector,
                        str->intern_id == 0 || (is_exact && obj_str_find_interned(object) == object),
                        "an interned str is exact and in the table");
}

static void inspect_bytes(const Obj *object, ObjInspector *inspector) {
    const ObjBytes *bytes = (const ObjBytes *)object;
    obj_inspect_require(inspector, bytes->data[bytes->head.size] == '\0', "bytes end with a NUL");
    inspect_hash(bytes->hash, bytes->data, bytes->head.size, inspector);
}

bool obj_inspect_scalars(Obj *object, const ObjType *builtin, ObjInspector *inspector) {
    if (builtin == &obj_int_type)
        inspect_int(object, inspector);
    else if (builtin == &obj_str_type)
        inspect_str(object, inspector);
    else if (builtin == &obj_bytes_type)
        inspect_bytes(object, inspector);
    else
        return builtin == &obj_float_type;
    return true;
}

#endif
