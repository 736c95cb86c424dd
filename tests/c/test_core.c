/* The parts of the runtime's core that no script can reach. Every test must also leave the heap as it was. */
#include "core/gc.h"
#include "core/region.h"
#include "types/exceptions/exception.h"
#include "types/weakrefs/weakref.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum {
    FULL = OBJ_GENERATIONS - 1
};

/* ---- Types to test with ---- */

typedef struct Node {
    Obj head;
    ObjRef next;
    Obj *weaklist;
} Node;

static int finalizer_calls;
static bool resurrect_once;
static ObjRef resurrected;

static Node *as_node(Obj *object) {
    return (Node *)object;
}

static void node_finalize(Obj *self) {
    finalizer_calls++;
    if (resurrect_once)
        resurrected = obj_retain(self);
    resurrect_once = false;
}

static int node_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_node(self)->next);
    return 0;
}

static void node_clear(Obj *self) {
    obj_clear(&as_node(self)->next);
}

static void node_dealloc(Obj *self) {
    if (obj_finalizer_resurrects(self))
        return;
    obj_gc_untrack(self);
    obj_clear_weakrefs(self);
    node_clear(self);
    obj_free(self);
}

static ObjType node_type = {
    OBJ_TYPE_HEAD,
    .name = "test.Node",
    .basic_size = sizeof(Node),
    .weaklist_offset = offsetof(Node, weaklist),
    .flags = OBJ_TYPE_GC,
    .dealloc = node_dealloc,
    .finalize = node_finalize,
    .traverse = node_traverse,
    .clear = node_clear,
};

static ObjType uncollected_type = {
    OBJ_TYPE_HEAD,           .name = "test.Uncollected", .basic_size = sizeof(Node),
    .dealloc = node_dealloc, .finalize = node_finalize,
};

static ObjType row_type = {
    OBJ_TYPE_HEAD,       .name = "test.Row", .basic_size = sizeof(ObjVar), .item_size = sizeof(int64_t),
    .dealloc = obj_free,
};

static ObjRef new_node(ObjRef next) {
    ObjRef node = obj_generic_alloc(&node_type, 0);
    as_node(node)->next = next;
    return node;
}

static ObjRef new_loop(void) {
    ObjRef node = new_node(NULL);
    as_node(node)->next = obj_retain(node);
    return node;
}

static ObjRef new_uncollected(void) {
    return obj_generic_alloc(&uncollected_type, 0);
}

/* ---- Fixtures ---- */

static ObjSize objects_before, blocks_before;

static int start_runtime(void **state) {
    return obj_runtime_init() < 0 || obj_type_ready(&node_type) < 0 ||
           obj_type_ready(&uncollected_type) < 0 || obj_type_ready(&row_type) < 0;
}

static int set_up(void **state) {
    obj_gc_collect(FULL);
    objects_before = obj_live_count();
    blocks_before = obj_live_blocks();
    finalizer_calls = 0;
    return 0;
}

static int tear_down(void **state) {
    obj_host = (ObjHost){0};
    obj_gc_enable(true);
    obj_gc_set_threshold(0, 2000);
    obj_gc_set_threshold(1, 10);
    assert_false(obj_error_occurred());
    assert_int_equal(obj_live_count(), objects_before);
    assert_int_equal(obj_live_blocks(), blocks_before);
#ifdef OBJ_DEBUG
    const char *fault = obj_check_heap(NULL);
    if (fault)
        fail_msg("%s", fault);
#endif
    return 0;
}

static ObjSize objects_made(void) {
    return obj_live_count() - objects_before;
}

static void assert_raised(ObjType *type) {
    assert_true(obj_error_matches(type));
    obj_error_clear();
}

static void assert_contains(const char *text, const char *part) {
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" is not in \"%s\"", part, text ? text : "(nothing)");
}

/* Closes the stream. The text is valid until the next call. */
static const char *written_to(FILE *stream) {
    static char text[1024];
    rewind(stream);
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    fclose(stream);
    return text;
}

static bool refuse_allocation(size_t size) {
    return false;
}

/* ---- Birth ---- */

static void init_makes_an_object_of_a_block(void **state) {
    ObjRef row = obj_init(obj_memory_alloc(sizeof(ObjVar)), &row_type);
    assert_ptr_equal(row->type, &row_type);
    assert_int_equal(obj_refcount(row), 1);
    assert_int_equal(objects_made(), 1);
    assert_int_equal(obj_live_blocks(), blocks_before + 1);
    obj_decref(row);
}

static void new_leaves_the_object_untracked(void **state) {
    ObjRef node = obj_new(&node_type);
    as_node(node)->next = as_node(node)->weaklist = NULL;
    assert_false(obj_gc_is_tracked(node));
    obj_gc_track(node);
    assert_true(obj_gc_is_tracked(node));
    obj_gc_untrack(node);
    obj_gc_untrack(node);
    assert_false(obj_gc_is_tracked(node));
    obj_decref(node);
}

static void variable_size_objects_have_room_for_their_items(void **state) {
    ObjRef row = obj_new_var(&row_type, 3), zeroed = obj_generic_alloc(&row_type, 3);
    assert_int_equal(obj_var_size(row), 3);
    assert_int_equal(obj_var_size(zeroed), 3);
    memset((ObjVar *)row + 1, 0, 3 * sizeof(int64_t));
    assert_memory_equal((ObjVar *)row + 1, (ObjVar *)zeroed + 1, 3 * sizeof(int64_t));
    obj_decref(row);
    obj_decref(zeroed);
}

static void sizes_that_overflow_raise_memory_error(void **state) {
    assert_null(obj_new_var(&row_type, OBJ_SIZE_MAX / 4 + 1));
    assert_raised(&obj_exc_MemoryError);
    assert_null(obj_memory_calloc(SIZE_MAX / 2 + 1, 2));
    assert_raised(&obj_exc_MemoryError);
    assert_null(obj_init(obj_memory_alloc(SIZE_MAX), &row_type));
    assert_raised(&obj_exc_MemoryError);
}

static void a_failed_realloc_keeps_the_block(void **state) {
    char *block = obj_memory_realloc(NULL, 3);
    memcpy(block, "ab", 3);
    block = obj_memory_realloc(block, 5000);
    obj_host.allow_allocation = refuse_allocation;
    assert_null(obj_memory_realloc(block, 9000));
    assert_raised(&obj_exc_MemoryError);
    assert_string_equal(block, "ab");
    obj_memory_free(block);
    obj_memory_free(NULL);
}

/* ---- Running out of memory ---- */

static void a_plain_miss_needs_memory_only_when_it_is_taken(void **state) {
    ObjRef node = new_node(NULL);
    Obj *name = obj_static_name("absent");
    assert_int_equal(obj_has_attr(node, name), 0); /* which fills the cache */
    obj_host.allow_allocation = refuse_allocation;
    assert_null(obj_get_attr(node, name));
    assert_true(obj_error_matches(&obj_exc_AttributeError));
    assert_int_equal(obj_refcount(node), 2);
    obj_error_clear();

    assert_null(obj_get_attr(node, name));
    ObjRef error = obj_error_take();
    assert_ptr_equal(error->type, &obj_exc_MemoryError);
    obj_host.allow_allocation = NULL;

    assert_null(obj_get_attr(node, name));
    obj_error_swap_handled(error);
    error = obj_error_take();
    obj_decref(obj_error_swap_handled(NULL));
    assert_ptr_equal(((ObjAttributeError *)error)->object, node);
    assert_null(obj_as_exception(error)->context);
    obj_decref(error);
    obj_decref(node);
}

static void memory_error_needs_no_memory_and_keeps_no_state(void **state) {
    ObjRef cause = obj_call(&obj_exc_KeyError.head, NULL, 0);
    obj_host.allow_allocation = refuse_allocation;
    obj_error_swap_handled(obj_retain(cause));
    assert_null(obj_cell_new(NULL));
    obj_decref(obj_error_swap_handled(NULL));
    ObjRef error = obj_error_take();
    assert_ptr_equal(error->type, &obj_exc_MemoryError);
    assert_null(obj_as_exception(error)->context);
    obj_exception_set_cause(error, cause);

    assert_null(obj_cell_new(NULL)); /* while the first is still held */
    assert_raised(&obj_exc_MemoryError);
    obj_decref(error);
    assert_int_equal(objects_made(), 0);

    assert_null(obj_cell_new(NULL));
    error = obj_error_take();
    assert_null(obj_as_exception(error)->context);
    assert_null(obj_as_exception(error)->cause);
    assert_false(obj_as_exception(error)->suppress_context);
    obj_exception_set_cause(error, error);
    assert_int_equal(obj_gc_collect(FULL), 1);
}

static ObjType *unraisable_type;

static void note_unraisable(Obj *exception, Obj *where) {
    unraisable_type = exception->type;
}

static void weak_references_die_even_without_memory(void **state) {
    ObjRef node = new_node(NULL), reference = obj_weakref_new(node, obj_builtin("repr")), target;
    obj_host = (ObjHost){.allow_allocation = refuse_allocation, .unraisable = note_unraisable};
    obj_decref(node);
    assert_int_equal(obj_weakref_get(reference, &target), 0);
    assert_ptr_equal(unraisable_type, &obj_exc_MemoryError);
    obj_decref(reference);
}

/* ---- Counts and immortality ---- */

static void the_x_forms_take_null(void **state) {
    obj_xincref(NULL);
    obj_xdecref(NULL);
    assert_null(obj_xretain(NULL));
    ObjRef field = NULL;
    obj_clear(&field);
    obj_replace(&field, new_node(NULL));
    obj_xincref(field);
    assert_int_equal(obj_refcount(field), 2);
    obj_xdecref(field);
    obj_clear(&field);
    assert_null(field);
}

static void a_count_that_overflows_is_immortal(void **state) {
    ObjRef node = new_loop();
    obj_make_immortal(node);
    obj_make_mortal(node, OBJ_IMMORTAL_MINIMUM - 1);
    assert_false(obj_is_immortal(node));
    obj_incref(node);
    obj_decref(node);
    assert_int_equal(obj_refcount(node), OBJ_IMMORTAL_MINIMUM);
#ifdef OBJ_DEBUG
    assert_null(obj_check_heap(NULL));
#endif
    assert_int_equal(obj_gc_collect(FULL), 0);
    assert_false(obj_gc_is_tracked(node));

    obj_make_immortal(node);
    obj_make_mortal(node, 1);
    node_clear(node);
}

static void immortality_can_be_undone(void **state) {
    ObjRef node = new_loop();
    obj_make_immortal(node);
    obj_make_immortal(node);
    obj_decref(node);
    obj_incref(node);
    assert_int_equal(obj_refcount(node), OBJ_IMMORTAL_COUNT);
    assert_false(obj_gc_is_tracked(node));
    assert_int_equal(obj_gc_collect(FULL), 0);

    obj_make_mortal(node, 1);
    assert_true(obj_gc_is_tracked(node));
    assert_int_equal(obj_gc_collect(FULL), 1);
}

static void an_immortal_keeps_its_referents_alive(void **state) {
    ObjRef holder = new_node(new_loop());
    obj_make_immortal(holder);
    assert_int_equal(obj_gc_collect(FULL), 0);
#ifdef OBJ_DEBUG
    assert_null(obj_check_heap(NULL));
#endif
    obj_make_mortal(holder, 1);
    obj_decref(holder);
    assert_int_equal(obj_gc_collect(FULL), 1);
}

/* ---- Death ---- */

enum {
    SMALL_STACK = 256 << 10,
    LONG_CHAIN = 1000000,
    MAIN_STACK_BUDGET = 1 << 20
};

static void *release_on_small_stack(void *object) {
    obj_set_stack_budget(SMALL_STACK / 4);
    obj_decref(object);
    return NULL;
}

static void a_long_chain_dies_on_a_small_stack(void **state) {
    ObjRef chain = NULL;
    for (int i = 0; i < LONG_CHAIN; i++)
        chain = new_node(chain);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    assert_int_equal(pthread_create(&thread, &attributes, release_on_small_stack, chain), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    obj_set_stack_budget(MAIN_STACK_BUDGET);
    assert_int_equal(finalizer_calls, LONG_CHAIN);
}

static void a_spent_stack_raises_recursion_error(void **state) {
    obj_set_stack_budget(0);
    obj_stack_limit += 4096;
    int status = obj_check_stack(" in a test");
    obj_set_stack_budget(MAIN_STACK_BUDGET);
    assert_int_equal(status, -1);
    assert_raised(&obj_exc_RecursionError);
    assert_int_equal(obj_check_stack(" in a test"), 0);
}

static int finalizer_calls_over_two_deaths(ObjRef object) {
    resurrect_once = true;
    obj_decref(object);
    assert_int_equal(obj_refcount(resurrected), 1);
    obj_clear(&resurrected);
    return finalizer_calls;
}

static void a_collected_object_is_finalized_once(void **state) {
    assert_int_equal(finalizer_calls_over_two_deaths(new_node(NULL)), 1);
}

static void an_uncollected_object_is_finalized_at_each_death(void **state) {
    assert_int_equal(finalizer_calls_over_two_deaths(new_uncollected()), 2);
}

static void a_finalizer_called_early_is_not_called_again(void **state) {
    ObjRef node = new_node(NULL);
    assert_false(obj_gc_is_finalized(node));
    obj_call_finalizer(node);
    assert_true(obj_gc_is_finalized(node));
    obj_decref(node);
    assert_int_equal(finalizer_calls, 1);
}

static void weak_references_to_a_live_object_can_be_killed(void **state) {
    ObjRef node = new_node(NULL), proxy = obj_proxy_new(node, NULL), target;
    assert_int_equal(obj_weakref_get(proxy, &target), 1);
    assert_ptr_equal(target, node);
    obj_decref(target);
    obj_clear_weakrefs_no_callbacks(node);
    assert_int_equal(obj_weakref_get(proxy, &target), 0);
    assert_int_equal(obj_weakref_get(node, &target), -1);
    assert_raised(&obj_exc_TypeError);
    obj_decref(proxy);
    obj_decref(node);
}

/* ---- The collector ---- */

static void survivors_move_up_one_generation(void **state) {
    for (int generation = 0; generation < FULL; generation++) {
        ObjRef loop = new_loop();
        assert_int_equal(obj_gc_collect(generation), 0);
        obj_decref(loop);
        assert_int_equal(obj_gc_collect(generation), 0);
        assert_int_equal(obj_gc_collect(generation + 1), 1);
    }
}

static void a_collection_is_due_past_the_threshold(void **state) {
    obj_gc_set_threshold(0, 2);
    for (int made = 1; made <= 3; made++) {
        obj_decref(new_loop());
        assert_int_equal(objects_made(), made);
        obj_gc_run_if_due();
    }
    assert_int_equal(objects_made(), 0);
}

static void an_older_generation_is_due_past_its_own_threshold(void **state) {
    obj_gc_set_threshold(0, 1);
    obj_gc_set_threshold(1, 2);
    ObjRef old = new_loop();
    obj_gc_collect(0);
    obj_decref(old);
    for (int round = 1; round <= 3; round++) {
        assert_int_equal(objects_made(), 1);
        obj_decref(new_loop());
        obj_decref(new_loop());
        assert_int_equal(obj_check_signals(), 0);
    }
    assert_int_equal(objects_made(), 0);
}

static void nothing_is_due_while_disabled_or_at_threshold_zero(void **state) {
    obj_decref(new_loop());
    obj_decref(new_loop());
    obj_gc_set_threshold(0, 0);
    obj_gc_run_if_due();
    obj_gc_set_threshold(0, 1);
    obj_gc_enable(false);
    obj_gc_run_if_due();
    assert_false(obj_gc_is_enabled());
    assert_int_equal(obj_gc_collect(0), 2);
}

static void a_collection_keeps_the_pending_exception(void **state) {
    obj_decref(new_loop());
    obj_raise_with(&obj_exc_KeyError, NULL);
    assert_int_equal(obj_gc_collect(FULL), 1);
    assert_raised(&obj_exc_KeyError);
}

static int is_sought(Obj *object, void *sought) {
    return object == sought;
}

static void only_tracked_objects_are_visited(void **state) {
    ObjRef node = new_node(NULL);
    assert_int_equal(obj_gc_visit_tracked(is_sought, node), 1);
    obj_gc_untrack(node);
    assert_int_equal(obj_gc_visit_tracked(is_sought, node), 0);
    assert_int_equal(obj_gc_visit_tracked(is_sought, obj_object_type.dict), 0);
    obj_decref(node);
}

/* ---- Printing ---- */

static void print_writes_the_repr_or_the_str(void **state) {
    ObjRef text = obj_str_new("a");
    FILE *stream = tmpfile();
    assert_int_equal(obj_print(text, stream, false), 0);
    assert_int_equal(obj_print(text, stream, true), 0);
    assert_int_equal(obj_print(NULL, stream, true), 0);
    obj_replace(&text, obj_str_new("\xed\xa0\x80"));
    assert_int_equal(obj_print(text, stream, true), 0);
    assert_string_equal(written_to(stream), "'a'a<nil>\\ud800");
    obj_decref(text);
}

static void print_raises_when_the_stream_fails(void **state) {
    char buffer[1];
    FILE *read_only = fmemopen(buffer, sizeof buffer, "r");
    assert_int_equal(obj_print(OBJ_NONE, read_only, false), -1);
    assert_raised(&obj_exc_OSError);
    fclose(read_only);
}

static void dump_keeps_the_pending_exception(void **state) {
    ObjRef number = obj_float_new(1.5);
    FILE *stream = tmpfile();
    obj_raise_with(&obj_exc_KeyError, NULL);
    obj_dump(NULL, stream);
    obj_dump(number, stream);
    obj_host.allow_allocation = refuse_allocation;
    obj_dump(number, stream);
    assert_raised(&obj_exc_KeyError);
    const char *text = written_to(stream);
    assert_contains(text, "<object at NULL>\n");
    assert_contains(text, "object refcount : 1\nobject type name: float\nobject repr     : 1.5\n");
    assert_contains(text, "<repr failed>");
    obj_decref(number);
}

/* Runs the action in a child process. Returns what it wrote to standard error, and its wait status. */
static const char *stderr_of(void (*action)(void), int *status) {
    FILE *stream = tmpfile();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(stream), STDERR_FILENO);
        signal(SIGABRT, SIG_DFL);
        action();
        _exit(EXIT_SUCCESS);
    }
    waitpid(child, status, 0);
    return written_to(stream);
}

static void lose_an_exception(void) {
    obj_raise(&obj_exc_ValueError, "lost %d", 7);
    obj_error_write_unraisable("Exception ignored in %s", "a test");
}

static void an_unraisable_exception_goes_to_standard_error(void **state) {
    int status;
    assert_string_equal(stderr_of(lose_an_exception, &status),
                        "Exception ignored in a test:\nValueError: lost 7\n");
    assert_int_equal(status, 0);
}

#ifdef OBJ_DEBUG

/* ---- Debug checks ---- */

static int shift_in(Obj *object, void *context) {
    Obj **last_two = context;
    last_two[0] = last_two[1];
    last_two[1] = object;
    return 0;
}

static void the_live_table_lists_oldest_first(void **state) {
    ObjSize total = obj_total_refcount;
    ObjRef first = new_uncollected(), between = new_node(NULL), last = new_loop();
    obj_decref(between);
    Obj *last_two[2] = {NULL, NULL};
    obj_visit_live(shift_in, last_two);
    assert_ptr_equal(last_two[0], first);
    assert_ptr_equal(last_two[1], last);
    assert_int_equal(obj_visit_live(is_sought, first), 1);
    assert_int_equal(obj_total_refcount, total + 3);
    node_clear(last);
    obj_decref(last);
    obj_decref(first);
}

static void a_freed_object_is_recognised(void **state) {
    ObjRef node = new_node(NULL);
    FILE *stream = tmpfile();
    assert_false(obj_is_freed(node));
    obj_decref(node);
    assert_true(obj_is_freed(node));
    obj_dump(node, stream);
    assert_contains(written_to(stream), "is freed>");
}

static void release_at_zero(void) {
    ObjRef node = new_node(NULL);
    node->refcount = 0;
    obj_decref(node);
}

static void a_negative_count_aborts(void **state) {
    int status;
    const char *text = stderr_of(release_at_zero, &status);
    assert_contains(text, "already zero");
    assert_contains(text, "test.Node");
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

#ifdef OBJ_HAS_REGION
static bool is_poisoned(const char *start, ObjSize size) {
    while (size > 0 && __asan_address_is_poisoned(start + size - 1))
        size--;
    return size == 0;
}

static void misuse_the_region(void) {
    obj_use_region();
    char *kept = obj_memory_alloc(1), *last = kept;
    for (ObjSize size = 1; size < 600; size += 7) {
        char *block = obj_memory_alloc((size_t)size);
        bool is_guarded = block > last && !__asan_region_is_poisoned(block, (size_t)size) &&
                          is_poisoned(block - 16, 16) && is_poisoned(block + size, size < 100 ? 16 : 64) &&
                          block[size - 1] == (char)0xbe;
        block[0] = 1;
        last = obj_memory_realloc(block, 2);
        is_guarded &= is_poisoned(block, size) && last[0] == 1;
        obj_memory_free(last);
        if (!is_guarded || !is_poisoned(last, 2))
            _exit(1);
    }
    obj_memory_free(kept);
    /* No block is live after each of these. */
    size_t distance = 0;
    for (char *block; (block = obj_memory_alloc(1)) != kept; distance++) {
        if (!is_poisoned(kept, 1) || distance > 1 << 20)
            _exit(1);
        obj_memory_free(block);
    }
    if (distance > 1000 && kept[0] == (char)0xbe)
        obj_memory_free(last);
}

static void the_region_guards_blocks_and_refuses_a_second_free(void **state) {
    int status;
    assert_contains(stderr_of(misuse_the_region, &status), "AddressSanitizer: attempting free");
}
#endif

/* ---- The heap check. Each test plants a fault, and repairs it for the fixture's own check. ---- */

static ObjRef held[4];

static int visit_held(ObjVisitor visit, void *context) {
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(held); i++)
        OBJ_VISIT(held[i]);
    return 0;
}

static void release_held(void) {
    assert_null(obj_check_heap(visit_held));
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(held); i++)
        obj_clear(&held[i]);
}

static void assert_fault(const char *part) {
    assert_contains(obj_check_heap(visit_held), part);
}

static void the_check_finds_a_wrong_count(void **state) {
    held[0] = obj_float_new(1.5);
    obj_incref(held[0]);
    assert_fault("'float' object: its count is 2, but 1 references");
    held[1] = held[2] = held[0];
    assert_fault("its count is 2, but 3 references");
    held[2] = NULL;
    obj_total_refcount++;
    assert_fault("add up to their total");
    obj_total_refcount--;
    release_held();
}

static void the_check_finds_a_freed_referent(void **state) {
    held[0] = new_node(new_node(NULL));
    obj_decref(as_node(held[0])->next);
    assert_fault("a referent is not freed");
    as_node(held[0])->next = NULL;
    release_held();
}

static int traverse_nothing(Obj *self, ObjVisitor visit, void *context) {
    return 0;
}

static int traverse_self(Obj *self, ObjVisitor visit, void *context) {
    return visit(self, context);
}

static void the_check_finds_a_wrong_traverse(void **state) {
    held[0] = new_node(NULL);
    held[1] = obj_cell_new(held[0]);
    ObjType sound = obj_cell_type;
    obj_cell_type.traverse = traverse_nothing;
    assert_fault("'cell' object: traverse visits 0 collected referents, but it holds 1");
    obj_cell_type.traverse = traverse_self;
    assert_fault("traverse visits other referents");
    obj_cell_type.traverse = sound.traverse;
    release_held();
}

static void assert_finds_broken_weak_list(Obj *target) {
    held[1] = obj_weakref_new(target, NULL);
    held[2] = obj_proxy_new(target, NULL);
    held[3] = obj_weakref_new(target, obj_builtin("repr"));
    ObjWeakref *ref = (ObjWeakref *)held[1], *proxy = (ObjWeakref *)held[2], *last = (ObjWeakref *)held[3];

    last->previous = ref;
    assert_fault("both ways");
    last->previous = proxy;

    proxy->next = NULL;
    assert_fault("is in its target's list");
    proxy->next = last;

    ObjRef callback = last->callback;
    last->callback = NULL;
    assert_fault("the shared ref heads the weak list");
    last->callback = callback;

    ref->callback = callback;
    assert_fault("only the shared ref comes before the shared proxy");
    ref->callback = NULL;
    release_held();
}

static void the_check_finds_a_broken_weak_list(void **state) {
    held[0] = new_node(NULL);
    assert_finds_broken_weak_list(held[0]);
    assert_finds_broken_weak_list(&obj_int_type.head);
}

static void the_check_finds_a_broken_generation(void **state) {
    held[0] = new_node(NULL);
    ObjGcHead *node = obj_gc_head(held[0]), *previous = node->previous;
    node->previous = node;
    assert_fault("a generation is linked both ways");
    node->previous = previous;
    obj_gc_list_remove(node);
    assert_fault("the generations hold just the tracked objects");
    obj_gc_list_append(&obj_generations[0].objects, node);
    release_held();
}

#endif

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(init_makes_an_object_of_a_block),
        TEST(new_leaves_the_object_untracked),
        TEST(variable_size_objects_have_room_for_their_items),
        TEST(sizes_that_overflow_raise_memory_error),
        TEST(a_failed_realloc_keeps_the_block),
        TEST(a_plain_miss_needs_memory_only_when_it_is_taken),
        TEST(memory_error_needs_no_memory_and_keeps_no_state),
        TEST(weak_references_die_even_without_memory),
        TEST(the_x_forms_take_null),
        TEST(a_count_that_overflows_is_immortal),
        TEST(immortality_can_be_undone),
        TEST(an_immortal_keeps_its_referents_alive),
        TEST(a_long_chain_dies_on_a_small_stack),
        TEST(a_spent_stack_raises_recursion_error),
        TEST(a_collected_object_is_finalized_once),
        TEST(an_uncollected_object_is_finalized_at_each_death),
        TEST(a_finalizer_called_early_is_not_called_again),
        TEST(weak_references_to_a_live_object_can_be_killed),
        TEST(survivors_move_up_one_generation),
        TEST(a_collection_is_due_past_the_threshold),
        TEST(an_older_generation_is_due_past_its_own_threshold),
        TEST(nothing_is_due_while_disabled_or_at_threshold_zero),
        TEST(a_collection_keeps_the_pending_exception),
        TEST(only_tracked_objects_are_visited),
        TEST(print_writes_the_repr_or_the_str),
        TEST(print_raises_when_the_stream_fails),
        TEST(dump_keeps_the_pending_exception),
        TEST(an_unraisable_exception_goes_to_standard_error),
#ifdef OBJ_DEBUG
        TEST(the_live_table_lists_oldest_first),
        TEST(a_freed_object_is_recognised),
        TEST(a_negative_count_aborts),
#ifdef OBJ_HAS_REGION
        TEST(the_region_guards_blocks_and_refuses_a_second_free),
#endif
        TEST(the_check_finds_a_wrong_count),
        TEST(the_check_finds_a_freed_referent),
        TEST(the_check_finds_a_wrong_traverse),
        TEST(the_check_finds_a_broken_weak_list),
        TEST(the_check_finds_a_broken_generation),
#endif
    };
    return cmocka_run_group_tests(tests, start_runtime, NULL);
}
