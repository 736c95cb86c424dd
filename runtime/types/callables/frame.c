/* Frame objects. They exist to keep a call's references alive exactly as long as CPython's frames do. */
#include "types/callables/frame.h"

static ObjFrameObject *as_frame(Obj *object) {
    return (ObjFrameObject *)object;
}

Obj *obj_frame_object(ObjFrame *frame) {
    if (frame->escaped)
        return frame->escaped;
    ObjFrameObject *object = as_frame(obj_new_var(&obj_frame_type, frame->code->local_count));
    if (!object)
        return NULL;
    object->running = true;
    object->back = object->function = object->names = NULL;
    memset(object->locals, 0, (size_t)frame->code->local_count * sizeof(ObjRef));
    return frame->escaped = &object->head.head;
}

/* A returning call cannot fail, so without memory the link is left out. */
static ObjRef link_to_caller(ObjFrame *caller) {
    ObjRef pending = obj_error_take();
    ObjRef back = obj_xretain(obj_frame_object(caller));
    obj_error_restore(pending);
    return back;
}

bool obj_frame_hand_over(ObjFrame *frame) {
    bool outlives_call = obj_refcount(frame->escaped) > 1;
    if (outlives_call) {
        ObjFrameObject *object = as_frame(frame->escaped);
        object->back = frame->caller ? link_to_caller(frame->caller) : NULL;
        object->running = false;
        object->function = frame->function;
        object->names = frame->names;
        memcpy(object->locals, frame->locals, (size_t)frame->code->local_count * sizeof(ObjRef));
        obj_gc_track(frame->escaped);
    }
    obj_clear(&frame->escaped);
    return outlives_call;
}

static int frame_traverse(Obj *self, ObjVisitor visit, void *context) {
    const ObjFrameObject *frame = as_frame(self);
    OBJ_VISIT(frame->back);
    OBJ_VISIT(frame->names);
    OBJ_VISIT(frame->function);
    for (ObjSize i = 0; i < obj_var_size(self); i++)
        OBJ_VISIT(frame->locals[i]);
    return 0;
}

static void clear_locals(Obj *self) {
    for (ObjSize i = obj_var_size(self) - 1; i >= 0; i--)
        obj_clear(&as_frame(self)->locals[i]);
}

static void frame_clear(Obj *self) {
    clear_locals(self);
    obj_clear(&as_frame(self)->names);
}

/* Unlike a return, this releases the function first. */
static void frame_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_xdecref(as_frame(self)->function);
    obj_xdecref(as_frame(self)->names);
    clear_locals(self);
    obj_xdecref(as_frame(self)->back);
    obj_free(self);
}

ObjType obj_frame_type = {
    OBJ_TYPE_HEAD,
    .name = "frame",
    .basic_size = sizeof(ObjFrameObject),
    .item_size = sizeof(ObjRef),
    .flags = OBJ_TYPE_GC,
    .dealloc = frame_dealloc,
    .traverse = frame_traverse,
    .clear = frame_clear,
};
