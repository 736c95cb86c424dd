/* The sequence, iterator and function types, for start-up to ready. */
#include "types/callables/frame.h"
#include "types/sequences/adapter.h"
#include "types/sequences/iterator.h"
#include "types/sequences/range.h"

ObjType *const obj_sequences_types[] = {
    &obj_tuple_type,
    &obj_list_type,
    &obj_slice_type,
    &obj_range_type,
    &obj_tuple_iterator_type,
    &obj_list_iterator_type,
    &obj_list_reverse_iterator_type,
    &obj_range_iterator_type,
    &obj_sequence_iterator_type,
    &obj_callable_iterator_type,
    &obj_reversed_type,
    &obj_enumerate_type,
    &obj_zip_type,
    &obj_map_type,
    &obj_filter_type,
    &obj_function_type,
    &obj_method_type,
    &obj_frame_type,
    &obj_traceback_type,
    NULL,
};
