/* Searching, comparing and showing a list or a tuple. */
#include "types/sequences/sequence.h"

#include "protocols/arguments.h"
#include "types/text/str.h"
#include "types/text/writer.h"

static bool is_tuple(const Obj *sequence) {
    return obj_has_flag(sequence, OBJ_TYPE_IS_TUPLE);
}

static const char *kind_of(const Obj *sequence) {
    return is_tuple(sequence) ? "tuple" : "list";
}

static ObjSize size_of(const Obj *sequence) {
    ObjSize size;
    obj_fast_items(sequence, &size);
    return size;
}

/* NULL past the end. */
static Obj *item_at(const Obj *sequence, ObjSize position) {
    ObjSize size;
    Obj *const *items = obj_fast_items(sequence, &size);
    return position < size ? items[position] : NULL;
}

void obj_retain_repeated(ObjRef *to, ObjSize total, Obj *const *from, ObjSize count) {
    for (ObjSize filled = 0; filled < total; filled += count)
        obj_retain_items(to + filled, from, count);
}

ObjSize obj_repeated_size(Obj *sequence, ObjSize times) {
    if (times <= 0)
        return 0;
    if (size_of(sequence) > OBJ_MAX_ITEMS / times) {
        obj_raise_no_memory();
        return -1;
    }
    return size_of(sequence) * times;
}

int obj_sequence_position(Obj *sequence, Obj *key, ObjSize *position) {
    if (!obj_has_index(key)) {
        obj_raise(&obj_exc_TypeError, "%s indices must be integers or slices, not %.200s", kind_of(sequence),
                  key->type->name);
        return -1;
    }
    if (obj_index_argument(key, &obj_exc_IndexError, position) < 0)
        return -1;
    if (*position < 0)
        *position += size_of(sequence);
    return 0;
}

int obj_sequence_traverse(Obj *self, ObjVisitor visit, void *context) {
    ObjSize size;
    Obj *const *items = obj_fast_items(self, &size);
    while (--size >= 0)
        OBJ_VISIT(items[size]);
    return 0;
}

/* A hook can take an item out of a list. A tuple's is safe as it is, and a reference too many would show in
 * the order of a collection that the hook runs. */
static ObjRef protect(const Obj *sequence, Obj *item) {
    return is_tuple(sequence) ? NULL : obj_retain(item);
}

static void write_items(ObjWriter *writer, Obj *sequence) {
    obj_writer_char(writer, is_tuple(sequence) ? '(' : '[');
    for (ObjSize i = 0; i < size_of(sequence); i++) {
        if (i > 0)
            obj_writer_ascii(writer, ", ");
        ObjRef held = protect(sequence, item_at(sequence, i));
        obj_writer_repr(writer, item_at(sequence, i));
        obj_xdecref(held);
    }
    obj_writer_ascii(writer, !is_tuple(sequence) ? "]" : size_of(sequence) == 1 ? ",)" : ")");
}

ObjRef obj_sequence_repr(Obj *self) {
    if (size_of(self) == 0)
        return obj_str_new(is_tuple(self) ? "()" : "[]");
    int entered = obj_repr_enter(self);
    if (entered != 0)
        return entered < 0 ? NULL : obj_str_new(is_tuple(self) ? "(...)" : "[...]");
    ObjWriter writer;
    obj_writer_init(&writer);
    write_items(&writer, self);
    obj_repr_leave(self);
    return obj_writer_finish(&writer);
}

/* Where the two first differ, or the shorter one ends. */
static ObjSize first_difference(Obj *left, Obj *right, ObjSize start) {
    for (ObjSize i = start;; i++) {
        Obj *left_item = item_at(left, i), *right_item = item_at(right, i);
        if (!left_item || !right_item)
            return i;
        if (left_item == right_item)
            continue;
        ObjRef held_left = protect(left, left_item), held_right = protect(right, right_item);
        int equal = obj_compare_bool(left_item, right_item, OBJ_EQ);
        obj_xdecref(held_left);
        obj_xdecref(held_right);
        if (equal <= 0)
            return equal < 0 ? -1 : i;
    }
}

static OBJ_SLOW_PATH ObjRef compare_from(Obj *self, Obj *other, ObjCompareOp op, ObjSize start) {
    ObjSize position = first_difference(self, other, start);
    if (position < 0)
        return NULL;
    Obj *left = item_at(self, position), *right = item_at(other, position);
    if (!left || !right)
        return obj_compare_by_sign((size_of(self) > size_of(other)) - (size_of(self) < size_of(other)), op);
    if (op == OBJ_EQ || op == OBJ_NE)
        return obj_bool(op == OBJ_NE);
    ObjRef held_left = protect(self, left), held_right = protect(other, right);
    ObjRef result = obj_compare(left, right, op);
    obj_xdecref(held_left);
    obj_xdecref(held_right);
    return result;
}

ObjRef obj_sequence_compare(Obj *self, Obj *other, ObjCompareOp op) {
    return compare_from(self, other, op, 0);
}

static OBJ_FAST_PATH bool are_plainly_equal(const Obj *left, const Obj *right) {
    if (left == right || left->type != right->type)
        return left == right;
    return left->type == &obj_str_type ? obj_str_equal(left, right)
                                       : left->type == &obj_int_type && obj_int_order(left, right) == 0;
}

ObjRef obj_tuples_compare(Obj *self, Obj *other, ObjCompareOp op) {
    ObjSize size = obj_tuple_size(self), other_size = obj_tuple_size(other);
    for (ObjSize i = 0; i < size && i < other_size; i++)
        if (!are_plainly_equal(obj_tuple_item(self, i), obj_tuple_item(other, i)))
            return compare_from(self, other, op, i);
    return obj_bool(obj_order_holds(size < other_size, size == other_size, op));
}

static OBJ_SLOW_PATH int equals_item(const Obj *sequence, Obj *item, Obj *value) {
    ObjRef held = protect(sequence, item);
    int equal = obj_compare_bool(item, value, OBJ_EQ);
    obj_xdecref(held);
    return equal;
}

static OBJ_FAST_PATH int holds_at(const Obj *sequence, ObjSize position, Obj *value) {
    Obj *item = item_at(sequence, position);
    if (OBJ_THREADED && obj_has_flag(sequence, OBJ_TYPE_IS_LIST))
        obj_note_unlocked_read(item);
    return item == value ? 1 : equals_item(sequence, item, value);
}

int obj_sequence_find(Obj *sequence, Obj *value, ObjSize start, ObjSize stop, ObjSize *position) {
    for (ObjSize i = start; i < stop && i < size_of(sequence); i++) {
        int equal = holds_at(sequence, i, value);
        if (equal != 0) {
            *position = i;
            return equal;
        }
    }
    return 0;
}

int obj_sequence_contains(Obj *self, Obj *value) {
    OBJ_LOCKED(self);
    ObjSize position;
    return obj_sequence_find(self, value, 0, OBJ_SIZE_MAX, &position);
}

static int convert_search_bound(Obj *argument, ObjSize *bound) {
    if (obj_has_index(argument))
        return obj_index_argument(argument, NULL, bound);
    obj_raise(&obj_exc_TypeError, "slice indices must be integers or have an __index__ method");
    return -1;
}

static ObjSize from_start(ObjSize bound, ObjSize size) {
    return bound >= 0 ? bound : bound + size < 0 ? 0 : bound + size;
}

ObjRef obj_sequence_index(Obj *self, Obj *const *args, ObjSize count) {
    ObjSize start = 0, stop = OBJ_SIZE_MAX, position;
    if (obj_check_arity("index", count, 1, 3) < 0 ||
        (count > 1 && convert_search_bound(args[1], &start) < 0) ||
        (count > 2 && convert_search_bound(args[2], &stop) < 0))
        return NULL;
    ObjSize size = size_of(self);
    int found = obj_sequence_find(self, args[0], from_start(start, size), from_start(stop, size), &position);
    if (found == 0)
        return obj_raise(&obj_exc_ValueError, "%s.index(x): x not in %s", kind_of(self), kind_of(self));
    return found < 0 ? NULL : obj_int_new(position);
}

ObjRef obj_sequence_count(Obj *self, Obj *const *args, ObjSize count) {
    ObjSize matches = 0;
    for (ObjSize i = 0; i < size_of(self); i++) {
        int equal = holds_at(self, i, args[0]);
        if (equal < 0)
            return NULL;
        matches += equal;
    }
    return obj_int_new(matches);
}

ObjRef obj_sequence_fast(Obj *object, const char *message) {
    if (object->type == &obj_list_type || object->type == &obj_tuple_type)
        return obj_retain(object);
    ObjRef iterator = obj_iter(object);
    if (!iterator)
        return obj_error_matches(&obj_exc_TypeError) ? obj_raise(&obj_exc_TypeError, "%s", message) : NULL;
    ObjRef list = obj_list_from_iterable(iterator);
    obj_decref(iterator);
    return list;
}
