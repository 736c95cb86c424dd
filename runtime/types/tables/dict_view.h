/* The views and iterators of dict. */
#ifndef OBJ_DICT_VIEW_H
#define OBJ_DICT_VIEW_H

#include "types/tables/dict_table.h"

typedef enum ObjDictPart {
    OBJ_DICT_KEYS,
    OBJ_DICT_VALUES,
    OBJ_DICT_ITEMS,
    OBJ_DICT_PARTS
} ObjDictPart;

typedef struct ObjDictView {
    Obj head;
    ObjRef dict;
    ObjDictPart part;
} ObjDictView;

typedef struct ObjDictIterator {
    Obj head;
    ObjRef dict; /* NULL once exhausted */
    ObjRef pair; /* an item iterator's result, refilled whenever nobody else holds it */
    ObjSize position;
    ObjSize expected_size; /* -1 once a change has been noticed */
    ObjSize remaining;
    ObjDictPart part;
} ObjDictIterator;

extern ObjType obj_dict_view_types[OBJ_DICT_PARTS];
extern ObjType obj_dict_iterator_types[OBJ_DICT_PARTS];
extern ObjType obj_dict_reverse_iterator_types[OBJ_DICT_PARTS];

ObjRef obj_dict_view_new(Obj *dict, ObjDictPart part);
ObjRef obj_dict_iterator_new(Obj *dict, ObjDictPart part);
ObjRef obj_dict_reverse_iterator_new(Obj *dict, ObjDictPart part);

#endif
