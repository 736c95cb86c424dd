/* Raising and catching. A pending exception is a finished instance, as it is in CPython since 3.12, but for
 * the AttributeError of a plain miss. That is mostly dropped unseen, so it is made only when it is taken. No
 * hook can tell, since whatever runs one while an exception is pending takes the exception first. */
#include "classes/type.h"
#include "types/exceptions/exception.h"

/* ---- Absent attributes ---- */

static ObjAttributeError stand_in = {.base.head = OBJ_STATIC_HEAD(&obj_exc_AttributeError)};

ObjRef obj_raise_absent(const ObjType *type, Obj *object, Obj *name) {
    obj_raise(&obj_exc_AttributeError, "'%.100s' object has no attribute '%U'", type->name, name);
    obj_attribute_error_set_context(object, name);
    return NULL;
}

ObjRef obj_raise_absent_lazily(Obj *object, Obj *name) {
    if (obj_thread.pending || obj_thread.handled)
        return obj_raise_absent(object->type, object, name);
    obj_thread.pending = &stand_in.base.head;
    obj_thread.absence = (ObjAbsence){.object = obj_retain(object), .name = obj_retain(name)};
    return NULL;
}

static ObjAbsence take_absence(void) {
    ObjAbsence absence = obj_thread.absence;
    obj_thread.absence = (ObjAbsence){0};
    return absence;
}

static void release_absence(ObjAbsence absence) {
    obj_decref(absence.object);
    obj_decref(absence.name);
}

/* Nothing was being handled when it was raised, so it gets no context. */
static OBJ_SLOW_PATH void make_pending_absence(void) {
    ObjAbsence absence = take_absence();
    ObjRef handled = obj_error_swap_handled(NULL);
    obj_thread.pending = NULL;
    obj_raise_absent(absence.object->type, absence.object, absence.name);
    obj_error_swap_handled(handled);
    release_absence(absence);
}

/* ---- The pending and the handled exception ---- */

bool obj_error_occurred(void) {
    return obj_thread.pending != NULL;
}

bool obj_error_matches(const ObjType *type) {
    return obj_thread.pending && obj_type_check(obj_thread.pending, type);
}

ObjRef obj_error_take(void) {
    if (OBJ_UNLIKELY(obj_thread.absence.object))
        make_pending_absence();
    ObjRef exception = obj_thread.pending;
    obj_thread.pending = NULL;
    return exception;
}

void obj_error_restore(ObjRef exception) {
    if (obj_thread.absence.object) {
        obj_thread.pending = exception;
        release_absence(take_absence());
    } else {
        obj_replace(&obj_thread.pending, exception);
    }
}

void obj_error_clear(void) {
    obj_error_restore(NULL);
}

ObjRef obj_error_swap_handled(ObjRef exception) {
    ObjRef previous = obj_thread.handled;
    obj_thread.handled = exception;
    return previous;
}

Obj *obj_error_handled(void) {
    return obj_thread.handled;
}

/* ---- Raising ---- */

static ObjRef *context_of(Obj *exception) {
    return &obj_as_exception(exception)->context;
}

/* Cuts the chain of contexts from `start` where it leads to `exception`. Assignment may have made a loop of
 * the chain, which a second walker at half the speed detects. */
static void cut_context_chain(Obj *start, Obj *exception) {
    OBJ_WORLD_STOPPED;
    Obj *slow = start;
    bool slow_moves = false;
    for (Obj *link = start, *next; (next = *context_of(link)); link = next) {
        if (next == exception) {
            obj_clear(context_of(link));
            return;
        }
        if (next == slow)
            return;
        if (slow_moves)
            slow = *context_of(slow);
        slow_moves = !slow_moves;
    }
}

ObjRef obj_raise_instance(ObjRef exception) {
    assert(obj_has_flag(exception, OBJ_TYPE_IS_EXCEPTION));
    Obj *handled = obj_thread.handled;
    if (handled && handled != exception) {
        if (!obj_is_unique(exception))
            cut_context_chain(handled, exception);
        obj_field_set(exception, context_of(exception), obj_retain(handled));
    }
    obj_error_restore(exception);
    return NULL;
}

/* A built-in is made without obj_call, whose stack check could be the very thing that is being reported. */
static ObjRef instantiate(ObjType *type, Obj *const *args, ObjSize count) {
    if (type->construct)
        return type->construct(type, args, count);
    ObjRef exception = obj_call(&type->head, args, count);
    if (!exception || obj_has_flag(exception, OBJ_TYPE_IS_EXCEPTION))
        return exception;
    obj_raise(&obj_exc_TypeError, "calling %R should have returned an instance of BaseException, not %s",
              &type->head, exception->type->name);
    obj_decref(exception);
    return NULL;
}

/* Amends the pending exception. What goes wrong meanwhile is dropped. */
static void note_failed_normalization(const ObjType *type, Obj *argument) {
    ObjRef failure = obj_error_take();
    ObjRef shown = obj_repr(argument);
    obj_error_clear();
    ObjRef note = shown ? obj_str_format("Normalization failed: type=%s args=%S", type->name, shown)
                        : obj_str_format("Normalization failed: type=%s args=<unknown>", type->name);
    obj_xdecref(shown);
    obj_error_clear();
    if (!note)
        note = obj_str_format("Normalization failed: type=%s", type->name);
    if (note)
        (void)obj_exception_add_note(failure, note);
    obj_xdecref(note);
    obj_error_restore(failure);
}

void obj_raise_as(ObjType *type, ObjRef exception) {
    int fits = obj_is_subclass(&exception->type->head, &type->head);
    ObjRef raised = fits > 0 ? obj_retain(exception) : fits == 0 ? instantiate(type, &exception, 1) : NULL;
    if (raised)
        obj_raise_instance(raised);
    else if (fits == 0)
        note_failed_normalization(type, exception);
    obj_decref(exception);
}

ObjRef obj_raise_with_args(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef replaced = obj_error_take(); /* it may be what keeps an argument alive */
    ObjRef exception = instantiate(type, args, count);
    if (exception)
        obj_raise_instance(exception);
    obj_xdecref(replaced);
    return NULL;
}

ObjRef obj_raise_with(ObjType *type, Obj *argument) {
    return obj_raise_with_args(type, &argument, argument != NULL);
}

ObjRef obj_raise(ObjType *type, const char *format, ...) {
    ObjRef replaced = obj_error_take();
    va_list arguments;
    va_start(arguments, format);
    ObjRef message = obj_str_vformat(format, arguments);
    va_end(arguments);
    obj_xdecref(replaced);
    if (message) {
        obj_raise_with(type, message);
        obj_decref(message);
    }
    return NULL;
}

ObjRef obj_raise_unsupported(const char *format, ...) {
    char feature[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(feature, sizeof feature, format, arguments);
    va_end(arguments);
    if (obj_host.unsupported)
        obj_host.unsupported(feature);
    return obj_raise(&obj_exc_NotImplementedError, "%s is not supported", feature);
}

int obj_check_arity(const char *name, ObjSize count, ObjSize minimum, ObjSize maximum) {
    if (OBJ_LIKELY(count >= minimum && count <= maximum))
        return 0;
    ObjSize bound = count < minimum ? minimum : maximum;
    const char *qualifier = minimum == maximum ? "" : count < minimum ? "at least " : "at most ";
    obj_raise(&obj_exc_TypeError, "%.200s expected %s%zd argument%s, got %zd", name, qualifier, bound,
              bound == 1 ? "" : "s", count);
    return -1;
}

/* ---- Amending the pending exception ---- */

void obj_error_add_note(const char *format, ...) {
    ObjRef exception = obj_error_take();
    va_list arguments;
    va_start(arguments, format);
    ObjRef note = obj_str_vformat(format, arguments);
    va_end(arguments);
    int status = note ? obj_exception_add_note(exception, note) : -1;
    obj_xdecref(note);
    if (status < 0) {
        ObjRef failure = obj_error_take();
        obj_field_set(failure, context_of(failure), exception);
        exception = failure;
    }
    obj_error_restore(exception);
}

/* ---- Exceptions that nobody can catch ---- */

static void print_str(Obj *object) {
    if (obj_print(object, stderr, true) < 0) {
        obj_error_clear();
        fputs("<str() failed>", stderr);
    }
}

static void print_unraisable(Obj *exception, Obj *where) {
    if (where) {
        print_str(where);
        fputs(":\n", stderr);
    }
    fprintf(stderr, "%s: ", obj_type_short_name(exception->type));
    print_str(exception);
    fputc('\n', stderr);
}

/* CPython asks once more whether the exception is of its own class, which a metaclass can deny or fail to
 * say. */
static ObjRef take_normalized(void) {
    enum {
        MOST_ATTEMPTS = 32
    };
    ObjRef exception = obj_error_take();
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        ObjRef type = obj_retain(&exception->type->head);
        int fits = obj_is_subclass(type, type);
        ObjRef replacement = fits == 0 ? instantiate((ObjType *)type, &exception, 1) : NULL;
        bool is_settled = fits > 0 || replacement;
        if (fits <= 0)
            obj_replace(&exception, replacement ? replacement : obj_error_take());
        obj_decref(type);
        if (is_settled)
            break;
    }
    return exception;
}

void obj_error_write_unraisable(const char *format, ...) {
    assert(obj_thread.pending);
    /* In CPython it dies last. */
    ObjRef traceback = obj_field_get(obj_thread.pending, obj_exception_traceback_field(obj_thread.pending));
    ObjRef exception = take_normalized();
    ObjRef own_traceback = obj_field_get(exception, obj_exception_traceback_field(exception));
    if (!own_traceback)
        obj_field_set(exception, obj_exception_traceback_field(exception), obj_xretain(traceback));
    obj_xdecref(own_traceback);
    va_list arguments;
    va_start(arguments, format);
    ObjRef where = format ? obj_str_vformat(format, arguments) : NULL;
    va_end(arguments);
    obj_error_clear();
    (obj_host.unraisable ? obj_host.unraisable : print_unraisable)(exception, where);
    obj_error_clear();
    obj_decref(exception);
    obj_xdecref(traceback);
    obj_xdecref(where);
}
