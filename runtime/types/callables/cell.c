/* Cells, which hold the variables that closures share. */
#include "types/callables/cell.h"

static ObjRef *value_of(Obj *cell) {
    assert(cell->type == &obj_cell_type);
    return &((ObjCell *)cell)->value;
}

ObjRef obj_cell_new(Obj *value) {
    ObjRef cell = obj_new_collected(&obj_cell_type, sizeof(ObjCell));
    if (!cell)
        return NULL;
    *value_of(cell) = obj_xretain(value);
    obj_gc_track(cell);
    return cell;
}

ObjRef obj_cell_get(Obj *cell) {
    ObjRef value = obj_field_get(cell, value_of(cell));
    if (value)
        obj_note_locked_read(value);
    return value;
}

void obj_cell_set(Obj *cell, Obj *value) {
    obj_field_set(cell, value_of(cell), obj_xretain(value));
}

static ObjRef cell_create(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("cell", count, 0, 1) < 0)
        return NULL;
    return obj_cell_new(count ? args[0] : NULL);
}

static int cell_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(*value_of(self));
    return 0;
}

static void cell_clear(Obj *self) {
    obj_clear(value_of(self));
}

static void cell_dealloc(Obj *self) {
    obj_gc_untrack(self);
    cell_clear(self);
    obj_free(self);
}

static ObjRef cell_repr(Obj *self) {
    Obj *value = *value_of(self);
    if (!value)
        return obj_str_format("<cell at %p: empty>", self);
    return obj_str_format("<cell at %p: %.80s object at %p>", self, value->type->name, value);
}

/* By contents, with no shortcut for identity. An empty cell sorts first. */
static ObjRef cell_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (other->type != &obj_cell_type)
        return OBJ_NOT_IMPLEMENTED;
    ObjRef left = obj_cell_get(self), right = obj_cell_get(other);
    ObjRef result = left && right ? obj_compare(left, right, op)
                                  : obj_compare_by_sign((left != NULL) - (right != NULL), op);
    obj_xdecref(left);
    obj_xdecref(right);
    return result;
}

static ObjRef get_contents(Obj *self) {
    ObjRef value = obj_cell_get(self);
    return value ? value : obj_raise(&obj_exc_ValueError, "Cell is empty");
}

static int set_contents(Obj *self, Obj *value) {
    obj_cell_set(self, value);
    return 0;
}

static const ObjGetSetDef getsets[] = {
    {.name = "cell_contents", .get = get_contents, .set = set_contents},
    {0},
};

ObjType obj_cell_type = {
    OBJ_TYPE_HEAD,
    .name = "cell",
    .basic_size = sizeof(ObjCell),
    .flags = OBJ_TYPE_GC,
    .dealloc = cell_dealloc,
    .traverse = cell_traverse,
    .clear = cell_clear,
    .create = cell_create,
    .repr = cell_repr,
    .hash = obj_hash_not_implemented,
    .compare = cell_compare,
    .getsets = getsets,
};
