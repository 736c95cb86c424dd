/* The static types of dicts, sets and descriptors, for start-up to ready. */
#include "types/callables/builtin_function.h"
#include "types/descriptors/descriptor.h"
#include "types/tables/dict_view.h"
#include "types/tables/mappingproxy.h"
#include "types/tables/set_table.h"

ObjType *const obj_tables_types[] = {
    &obj_dict_type,
    &obj_dict_view_types[OBJ_DICT_KEYS],
    &obj_dict_view_types[OBJ_DICT_VALUES],
    &obj_dict_view_types[OBJ_DICT_ITEMS],
    &obj_dict_iterator_types[OBJ_DICT_KEYS],
    &obj_dict_iterator_types[OBJ_DICT_VALUES],
    &obj_dict_iterator_types[OBJ_DICT_ITEMS],
    &obj_dict_reverse_iterator_types[OBJ_DICT_KEYS],
    &obj_dict_reverse_iterator_types[OBJ_DICT_VALUES],
    &obj_dict_reverse_iterator_types[OBJ_DICT_ITEMS],
    &obj_mappingproxy_type,
    &obj_set_type,
    &obj_frozenset_type,
    &obj_set_iterator_type,
    &obj_method_descriptor_type,
    &obj_classmethod_descriptor_type,
    &obj_member_descriptor_type,
    &obj_getset_descriptor_type,
    &obj_builtin_function_type,
    &obj_property_type,
    &obj_staticmethod_type,
    &obj_classmethod_type,
    NULL,
};
