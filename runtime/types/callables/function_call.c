/* Calling a function. The frame and its locals are on the C stack, and a call allocates nothing. */
#include "core/gc.h"
#include "core/pin.h"
#include "types/callables/frame.h"
#include "types/callables/function.h"
#include "types/sequences/sequence.h"
#include "types/text/writer.h"

enum {
    MAX_CALL_DEPTH = 1000
};

static OBJ_THREAD_LOCAL int call_depth;

static ObjSize default_count(const ObjFunction *function) {
    return function->defaults ? obj_tuple_size(function->defaults) : 0;
}

static void raise_too_many(const ObjFunction *function, ObjSize given) {
    ObjSize most = function->code->parameter_count;
    const char *verb = given == 1 ? "was" : "were";
    if (default_count(function) > 0)
        obj_raise(&obj_exc_TypeError, "%U() takes from %zd to %zd positional arguments but %zd %s given",
                  function->qualname, most - default_count(function), most, given, verb);
    else
        obj_raise(&obj_exc_TypeError, "%U() takes %zd positional argument%s but %zd %s given",
                  function->qualname, most, most == 1 ? "" : "s", given, verb);
}

/* 'a', 'b', and 'c' */
static ObjRef join_names(Obj *const *names, ObjSize count) {
    ObjWriter writer;
    obj_writer_init(&writer);
    for (ObjSize i = 0; i < count; i++) {
        obj_writer_ascii(&writer, i == 0 ? "" : i < count - 1 ? ", " : count == 2 ? " and " : ", and ");
        obj_writer_repr(&writer, names[i]);
    }
    return obj_writer_finish(&writer);
}

static void raise_missing(const ObjFunction *function, ObjSize given, ObjSize missing) {
    ObjRef names = join_names(function->code->parameter_names + given, missing);
    if (!names)
        return;
    obj_raise(&obj_exc_TypeError, "%U() missing %zd required positional argument%s: %U", function->qualname,
              missing, missing == 1 ? "" : "s", names);
    obj_decref(names);
}

/* For a call whose number of arguments is not that of the parameters. */
static int apply_defaults(const ObjFunction *function, ObjRef *locals, ObjSize given) {
    OBJ_LOCKED(function);
    ObjSize wanted = function->code->parameter_count, required = wanted - default_count(function);
    if (given > wanted) {
        raise_too_many(function, given);
        return -1;
    }
    if (given < required) {
        raise_missing(function, given, required - given);
        return -1;
    }
    obj_retain_items(locals + given, obj_tuple_slots(function->defaults) + (given - required),
                     wanted - given);
    return 0;
}

static inline ObjRef run_body(ObjFrame *frame) {
    if (obj_check_stack("") < 0)
        return NULL;
    if (OBJ_UNLIKELY(call_depth >= MAX_CALL_DEPTH))
        return obj_raise(&obj_exc_RecursionError, "maximum recursion depth exceeded");
    Obj *closure = ((ObjFunction *)frame->function)->closure;
    if (closure)
        obj_retain_items(frame->locals + frame->code->local_count - obj_tuple_size(closure),
                         obj_tuple_slots(closure), obj_tuple_size(closure));
    call_depth++;
    frame->caller = obj_thread.frame;
    obj_thread.frame = frame;
    ObjPin pin; /* CPython's frame does not count a deferred function, and its collector overlooks it there */
    bool is_pinned = obj_gc_holds(frame->function);
    if (is_pinned)
        obj_pin_held(&pin, frame->function, "running_function_collected");
    obj_loan_end();
    obj_thread_safepoint();
    obj_gc_run_if_due();
    ObjRef result = frame->code->run(frame);
    if (is_pinned)
        obj_unpin_held(&pin);
    obj_thread.frame = frame->caller;
    call_depth--;
    return result;
}

/* Runs a frame whose first locals hold as many of the `given` arguments as there are parameters. */
static ObjRef run_frame(ObjRef function, ObjRef *locals, ObjSize given, ObjRef names) {
    const ObjCode *code = ((ObjFunction *)function)->code;
    ObjFrame frame = {.code = code, .function = function, .locals = locals, .names = names};
    for (ObjSize i = given < code->parameter_count ? given : code->parameter_count; i < code->local_count;
         i++)
        locals[i] = NULL;
    bool runs = OBJ_LIKELY(given == code->parameter_count) ||
                apply_defaults((ObjFunction *)function, locals, given) == 0;
    ObjRef result = runs ? run_body(&frame) : NULL;
    if (OBJ_LIKELY(!frame.escaped) || !obj_frame_hand_over(&frame)) {
        ObjSize local_count = code->local_count;
        if (runs &&
            obj_gc_holds(function)) /* CPython's frame does not keep it from a collection now either */
            obj_clear(&function);
        obj_release_items(locals, local_count);
        obj_xdecref(frame.names);
        obj_xdecref(function);
    }
    return result;
}

/* One more than is needed, since an array cannot be empty. */
static ObjSize room_for_locals(const Obj *function) {
    return ((const ObjFunction *)function)->code->local_count + 1;
}

static ObjSize arguments_that_fit(const Obj *function, ObjSize given) {
    ObjSize wanted = ((const ObjFunction *)function)->code->parameter_count;
    return given < wanted ? given : wanted;
}

ObjRef obj_function_call(Obj *function, Obj *const *args, ObjSize count) {
    obj_look_at_pins();
    ObjRef locals[room_for_locals(function)];
    obj_retain_items(locals, args, arguments_that_fit(function, count));
    return run_frame(obj_retain(function), locals, count, NULL);
}

ObjRef obj_function_call_with_self(Obj *function, Obj *self, Obj *const *args, ObjSize count) {
    obj_look_at_pins();
    ObjRef locals[room_for_locals(function)];
    ObjSize fitting = arguments_that_fit(function, count + 1);
    if (fitting > 0) {
        locals[0] = obj_retain(self);
        obj_retain_items(locals + 1, args, fitting - 1);
    }
    return run_frame(obj_retain(function), locals, count + 1, NULL);
}

ObjRef obj_function_call_consuming(ObjRef function, ObjRef *args, ObjSize count) {
    ObjRef locals[room_for_locals(function)];
    ObjSize fitting = arguments_that_fit(function, count);
    for (ObjSize i = 0; i < fitting; i++)
        locals[i] = args[i];
    for (ObjSize i = fitting; i < count; i++)
        obj_decref(args[i]);
    return run_frame(function, locals, count, NULL);
}

ObjRef obj_function_call_class_body(Obj *function, Obj *names) {
    ObjRef locals[room_for_locals(function)];
    return run_frame(obj_retain(function), locals, 0, obj_retain(names));
}
