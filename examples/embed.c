/* Embeds libobjrt and defines a collected type: a box that holds one object. It then puts a box inside
 * itself, and has the collector free it. */
#include <objrt.h>

#include <stdlib.h>

typedef struct Box {
    Obj head;
    ObjRef content;
    Obj *weaklist;
} Box;

static int box_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(((Box *)self)->content);
    return 0;
}

static void box_clear(Obj *self) {
    obj_clear(&((Box *)self)->content);
}

static void box_dealloc(Obj *self) {
    obj_gc_untrack(self); /* first, since what follows can run a collection */
    obj_clear_weakrefs(self);
    box_clear(self);
    obj_free(self);
}

static ObjRef box_repr(Obj *self) {
    int entered = obj_repr_enter(self);
    if (entered != 0)
        return entered > 0 ? obj_str_new("Box(...)") : NULL;
    ObjRef content = obj_xretain(((Box *)self)->content); /* held, since its repr can empty the box */
    ObjRef text = content ? obj_str_format("Box(%R)", content) : obj_str_new("Box()");
    obj_xdecref(content);
    obj_repr_leave(self);
    return text;
}

static const ObjMemberDef box_members[] = {
    {.name = "content", .offset = offsetof(Box, content), .unset_is_error = true},
    {0},
};

static ObjType box_type = {
    .head = OBJ_STATIC_HEAD(&obj_type_type),
    .name = "example.Box",
    .basic_size = sizeof(Box),
    .weaklist_offset = offsetof(Box, weaklist),
    .flags = OBJ_TYPE_GC,
    .dealloc = box_dealloc,
    .traverse = box_traverse,
    .clear = box_clear,
    .create = obj_generic_create,
    .repr = box_repr,
    .members = box_members,
};

static void check(bool succeeded) {
    if (succeeded)
        return;
    obj_error_write_unraisable("The example failed");
    exit(EXIT_FAILURE);
}

static ObjRef checked(ObjRef result) {
    check(result != NULL);
    return result;
}

static void show_target(Obj *reference) {
    ObjRef target = checked(obj_call(reference, NULL, 0));
    check(obj_print(target, stdout, false) == 0);
    putchar('\n');
    obj_decref(target);
}

int main(void) {
    if (obj_runtime_init() < 0 || obj_type_ready(&box_type) < 0)
        return EXIT_FAILURE;

    ObjRef box = checked(obj_call(&box_type.head, NULL, 0));
    ObjRef watch = checked(obj_weakref_new(box, NULL));
    ObjRef name = checked(obj_str_new("content"));
    check(obj_set_attr(box, name, box) == 0);
    obj_decref(name);
    obj_decref(box);

    show_target(watch);                                             /* Box(Box(...)) */
    printf("collected %td\n", obj_gc_collect(OBJ_GENERATIONS - 1)); /* collected 1 */
    show_target(watch);                                             /* None */
    obj_decref(watch);
    return EXIT_SUCCESS;
}
