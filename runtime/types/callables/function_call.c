/* Calling a function. The frame and its locals are on the C stack, and a plain call allocates nothing. */
#include "core/gc.h"
#include "core/pin.h"
#include "protocols/call.h"
#include "protocols/keywords.h"
#include "types/callables/frame.h"
#include "types/callables/function.h"
#include "types/sequences/sequence.h"

enum {
    MAX_CALL_DEPTH = 1000
};

/* Free-threaded CPython's frame counts a deferred function only if the caller handed its reference over. */
typedef enum FunctionHold {
    FUNCTION_RETAINED,
    FUNCTION_HANDED_OVER
} FunctionHold;

static OBJ_THREAD_LOCAL int call_depth;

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

/* Runs the body if the arguments could be bound, and then ends the frame. */
static OBJ_FAST_PATH ObjRef finish_call(ObjRef function, FunctionHold hold, ObjRef *locals, bool runs,
                                        ObjRef names) {
    const ObjCode *code = ((ObjFunction *)function)->code;
    ObjFrame frame = {.code = code, .function = function, .locals = locals, .names = names};
    ObjRef result = runs ? run_body(&frame) : NULL;
    if (OBJ_LIKELY(!frame.escaped) || !obj_frame_hand_over(&frame)) {
        ObjSize local_count = code->local_count;
        /* CPython's frame does not keep it from a collection now either. */
        if (runs && hold == FUNCTION_RETAINED && obj_gc_holds(function))
            obj_clear(&function);
        obj_release_items(locals, local_count);
        obj_xdecref(frame.names);
        obj_xdecref(function);
    }
    return result;
}

/* For a plain function, whose first locals hold as many of the `given` arguments as there are parameters. */
static OBJ_FAST_PATH ObjRef run_frame(ObjRef function, FunctionHold hold, ObjRef *locals, ObjSize given) {
    const ObjCode *code = ((ObjFunction *)function)->code;
    for (ObjSize i = given < code->parameter_count ? given : code->parameter_count; i < code->local_count;
         i++)
        locals[i] = NULL;
    bool runs = OBJ_LIKELY(given == code->parameter_count) ||
                obj_function_apply_defaults((ObjFunction *)function, locals, given) == 0;
    return finish_call(function, hold, locals, runs, NULL);
}

static bool is_plain(const Obj *function) {
    return OBJ_LIKELY(((const ObjFunction *)function)->is_plain);
}

/* One more than is needed, since an array cannot be empty. */
static ObjSize room_for_locals(const Obj *function) {
    return ((const ObjFunction *)function)->code->local_count + 1;
}

static ObjSize arguments_that_fit(const Obj *function, ObjSize given) {
    ObjSize wanted = ((const ObjFunction *)function)->code->parameter_count;
    return given < wanted ? given : wanted;
}

/* For any function and any call. It consumes the values of the keywords too. */
static OBJ_SLOW_PATH ObjRef bind_and_run(ObjRef function, FunctionHold hold, const ObjRef *args,
                                         ObjSize count, const ObjKeywords *keywords, ObjRef names) {
    ObjRef locals[room_for_locals(function)];
    for (ObjSize i = 0; i < room_for_locals(function); i++)
        locals[i] = NULL;
    ObjRef held = keywords ? obj_retain(keywords->names) : NULL; /* a hook may end the caller's hold */
    bool runs = obj_function_bind((ObjFunction *)function, locals, args, count, keywords) == 0;
    if (runs)
        obj_clear(&held);
    ObjRef result = finish_call(function, hold, locals, runs, names);
    obj_xdecref(held);
    return result;
}

static ObjRef call_with_names(Obj *function, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    obj_look_at_pins();
    for (ObjSize i = 0; i < count; i++)
        obj_incref(args[i]);
    Obj *name, *value;
    for (ObjSize position = 0; obj_keywords_next(keywords, &position, &name, &value);)
        obj_incref(value);
    return bind_and_run(obj_retain(function), FUNCTION_RETAINED, args, count, keywords, NULL);
}

ObjRef obj_function_call_keywords(Obj *function, Obj *const *args, ObjSize count,
                                  const ObjKeywords *keywords) {
    return obj_pass_as_names(call_with_names, function, args, count, keywords);
}

ObjRef obj_function_call_keywords_consuming(ObjRef function, ObjRef *args, ObjSize count, Obj *names) {
    return bind_and_run(function, FUNCTION_HANDED_OVER, args, count,
                        names ? obj_keywords_named(names, args + count, &(ObjKeywords){0}) : NULL, NULL);
}

ObjRef obj_function_call(Obj *function, Obj *const *args, ObjSize count) {
    if (!is_plain(function))
        return call_with_names(function, args, count, NULL);
    obj_look_at_pins();
    ObjRef locals[room_for_locals(function)];
    obj_retain_items(locals, args, arguments_that_fit(function, count));
    return run_frame(obj_retain(function), FUNCTION_RETAINED, locals, count);
}

ObjRef obj_function_call_with_self(Obj *function, Obj *self, Obj *const *args, ObjSize count) {
    if (!is_plain(function))
        return obj_call_general_with_self(function, self, args, count, NULL);
    obj_look_at_pins();
    ObjRef locals[room_for_locals(function)];
    ObjSize fitting = arguments_that_fit(function, count + 1);
    if (fitting > 0) {
        locals[0] = obj_retain(self);
        obj_retain_items(locals + 1, args, fitting - 1);
    }
    return run_frame(obj_retain(function), FUNCTION_RETAINED, locals, count + 1);
}

ObjRef obj_function_call_consuming(ObjRef function, ObjRef *args, ObjSize count) {
    if (!is_plain(function))
        return bind_and_run(function, FUNCTION_HANDED_OVER, args, count, NULL, NULL);
    ObjRef locals[room_for_locals(function)];
    ObjSize fitting = arguments_that_fit(function, count);
    for (ObjSize i = 0; i < fitting; i++)
        locals[i] = args[i];
    for (ObjSize i = fitting; i < count; i++)
        obj_decref(args[i]);
    return run_frame(function, FUNCTION_HANDED_OVER, locals, count);
}

ObjRef obj_function_call_class_body(Obj *function, Obj *names) {
    return bind_and_run(obj_retain(function), FUNCTION_RETAINED, NULL, 0, NULL, obj_retain(names));
}
