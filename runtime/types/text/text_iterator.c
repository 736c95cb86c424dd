/* The iterators over str and bytes. As in CPython, an exact ASCII str has an iterator type of its own. */
#include "types/sequences/iterator.h"
#include "types/text/text.h"

static ObjSize items_left(const ObjIndexIterator *iterator) {
    const Obj *text = iterator->sequence;
    if (!text)
        return 0;
    return (obj_is_str(text) ? obj_as_str(text)->length : obj_var_size(text)) - iterator->index;
}

static ObjRef text_iterator_next(Obj *self) {
    OBJ_LOCKED(self);
    ObjIndexIterator *iterator = (ObjIndexIterator *)self;
    if (items_left(iterator) == 0) {
        obj_clear(&iterator->sequence);
        return NULL;
    }
    ObjSize index = iterator->index++;
    if (self->type == &obj_bytes_iterator_type)
        return obj_int_new((uint8_t)obj_bytes_buffer(iterator->sequence)[index]);
    return obj_str_from_char(obj_str_char(iterator->sequence, index));
}

static ObjRef text_iterator_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    return obj_int_new(items_left((ObjIndexIterator *)self));
}

static const ObjMethodDef text_iterator_methods[] = {
    {.name = "__length_hint__", .call = text_iterator_length_hint, .arity = OBJ_NO_ARGS},
    {0},
};

#define TEXT_ITERATOR_TYPE(type_name)                                                                        \
    {                                                                                                        \
        OBJ_TYPE_HEAD, .name = (type_name), .basic_size = sizeof(ObjIndexIterator), .flags = OBJ_TYPE_GC,    \
                       .dealloc = obj_index_iterator_dealloc, .traverse = obj_index_iterator_traverse,       \
                       .iter = obj_self_iter, .next = text_iterator_next, .methods = text_iterator_methods,  \
    }

ObjType obj_str_ascii_iterator_type = TEXT_ITERATOR_TYPE("str_ascii_iterator");
ObjType obj_str_iterator_type = TEXT_ITERATOR_TYPE("str_iterator");
ObjType obj_bytes_iterator_type = TEXT_ITERATOR_TYPE("bytes_iterator");

ObjRef obj_str_iter(Obj *self) {
    bool is_ascii = self->type == &obj_str_type && obj_as_str(self)->is_ascii;
    return obj_index_iterator_new(is_ascii ? &obj_str_ascii_iterator_type : &obj_str_iterator_type, self);
}

ObjRef obj_bytes_iter(Obj *self) {
    return obj_index_iterator_new(&obj_bytes_iterator_type, self);
}
