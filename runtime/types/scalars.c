/* The types that hold no references, and their iterators, for obj_runtime_init to ready. */
#include "types/text/bytes.h"
#include "types/text/str.h"

ObjType *const obj_scalars_types[] = {
    &obj_none_type,
    &obj_not_implemented_type,
    &obj_int_type,
    &obj_bool_type,
    &obj_float_type,
    &obj_str_type,
    &obj_str_ascii_iterator_type,
    &obj_str_iterator_type,
    &obj_bytes_type,
    &obj_bytes_iterator_type,
    NULL,
};
