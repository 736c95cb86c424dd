/* The dict that a display makes. Its table is sized for all the keys before any is hashed. */
#include "types/tables/dict_table.h"

enum {
    MAXIMUM_PRESIZED_SLOTS = 1 << 17
};

static int presize(ObjDict *dict, Obj *const *pairs, ObjSize count) {
    if (count <= obj_keys_capacity(OBJ_DICT_MINIMUM_SLOTS))
        return 0;
    bool only_str = true;
    for (ObjSize index = 0; only_str && index < count; index++)
        only_str = pairs[2 * index]->type == &obj_str_type;
    ObjSize limit = obj_keys_capacity(MAXIMUM_PRESIZED_SLOTS);
    return obj_dict_resize(dict, obj_keys_slots_for(count < limit ? count : limit), only_str);
}

ObjRef obj_dict_from_pairs(Obj *const *pairs, ObjSize count) {
    ObjRef dict = obj_dict_new();
    if (!dict)
        return NULL;
    int status = presize(obj_as_dict(dict), pairs, count);
    for (ObjSize index = 0; status == 0 && index < count; index++)
        status = obj_dict_set(dict, pairs[2 * index], pairs[2 * index + 1]);
    return obj_table_keep_if_built(dict, status);
}
