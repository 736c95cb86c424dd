/* The free-threaded build: each row of the table of transitions, then locks and stops under real contention.
 * Every test must also leave the heap as it was. */
#include "objrt.h"

#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>

#include <cmocka.h>

/* ---- An object that records its death ---- */

typedef struct Node {
    Obj head;
    ObjRef next;
    Obj *weaklist;
} Node;

static struct Record {
    int finalized, freed;
    uintptr_t finalizing_thread;
    void (*in_finalizer)(Obj *self); /* called once */
} record;

static ObjRef kept;

static void node_finalize(Obj *self) {
    void (*action)(Obj *) = record.in_finalizer;
    record.in_finalizer = NULL;
    record.finalized++;
    record.finalizing_thread = obj_thread_id();
    if (action)
        action(self);
}

static int node_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(((Node *)self)->next);
    return 0;
}

static void node_clear(Obj *self) {
    obj_clear(&((Node *)self)->next);
}

static void node_dealloc(Obj *self) {
    if (obj_finalizer_resurrects(self))
        return;
    obj_gc_untrack(self);
    obj_clear_weakrefs(self);
    node_clear(self);
    obj_free(self);
    record.freed++;
}

static ObjType node_type = {
    .head = OBJ_STATIC_HEAD(&obj_type_type),
    .name = "test.Node",
    .basic_size = sizeof(Node),
    .weaklist_offset = offsetof(Node, weaklist),
    .flags = OBJ_TYPE_GC,
    .dealloc = node_dealloc,
    .finalize = node_finalize,
    .traverse = node_traverse,
    .clear = node_clear,
};

static ObjRef new_node(void) {
    return obj_generic_alloc(&node_type, 0);
}

static void keep(Obj *object) {
    kept = obj_retain(object);
}

static void keep_new_node(Obj *unused) {
    kept = new_node();
}

static void keep_target(Obj *reference) {
    obj_weakref_get(reference, &kept);
}

static void collect(Obj *unused) {
    obj_gc_collect(0);
}

static void reach_safepoint(Obj *unused) {
    obj_thread_safepoint();
}

/* ---- A second thread, which does one thing at a time and is detached in between ---- */

static struct {
    pthread_t thread;
    sem_t asked, answered;
    void (*action)(Obj *); /* NULL to exit */
    Obj *argument;
    uintptr_t id;
    bool is_running;
} other;

static void wait_detached(sem_t *semaphore) {
    obj_thread_detach();
    sem_wait(semaphore);
    obj_thread_attach();
}

static void join_detached(pthread_t thread) {
    obj_thread_detach();
    pthread_join(thread, NULL);
    obj_thread_attach();
}

static void *serve(void *unused) {
    obj_thread_enter();
    other.id = obj_thread_id();
    for (wait_detached(&other.asked); other.action; wait_detached(&other.asked)) {
        other.action(other.argument);
        sem_post(&other.answered);
    }
    obj_thread_exit();
    return NULL;
}

static void on_other(void (*action)(Obj *), Obj *argument) {
    if (!other.is_running)
        pthread_create(&other.thread, NULL, serve, NULL);
    other.is_running = true;
    other.action = action;
    other.argument = argument;
    sem_post(&other.asked);
    wait_detached(&other.answered);
}

static void end_other(void) {
    other.action = NULL;
    sem_post(&other.asked);
    join_detached(other.thread);
    other.is_running = false;
}

#define assert_counts(object, expected_owner, expected_local, expected_shared, expected_state)               \
    do {                                                                                                     \
        ObjCounts counts = obj_counts(object);                                                               \
        assert_int_equal(counts.owner, expected_owner);                                                      \
        assert_int_equal(counts.local, expected_local);                                                      \
        assert_int_equal(counts.shared, expected_shared);                                                    \
        assert_int_equal(counts.state, OBJ_COUNT_##expected_state);                                          \
    } while (0)

#define ME obj_thread_id()

/* ---- The transitions ---- */

static void the_creator_owns_counts_locally_and_frees(void **state) {
    ObjRef node = new_node();
    assert_counts(node, ME, 1, 0, INIT);
    obj_incref(node);
    assert_counts(node, ME, 2, 0, INIT);
    obj_decref(node);
    assert_counts(node, ME, 1, 0, INIT);
    obj_decref(node);
    assert_int_equal(record.freed, 1);
}

static void another_thread_counts_in_the_shared_field(void **state) {
    ObjRef node = new_node();
    on_other(obj_incref, node);
    assert_counts(node, ME, 1, 1, INIT);
    assert_int_equal(obj_refcount(node), 2);
    on_other(obj_decref, node);
    assert_counts(node, ME, 1, 0, INIT);
    obj_decref(node);
}

static void a_weak_reference_changes_the_state_for_good(void **state) {
    ObjRef node = new_node();
    obj_decref(obj_weakref_new(node, NULL));
    assert_counts(node, ME, 1, 0, MAYBE_WEAKREF);
    obj_decref(node);
    assert_int_equal(record.freed, 1);
}

static void a_local_count_of_zero_merges_and_ownership_does_not_return(void **state) {
    ObjRef node = new_node();
    on_other(obj_incref, node);
    obj_decref(node);
    assert_counts(node, 0, 0, 1, MERGED);
    obj_incref(node);
    assert_counts(node, 0, 0, 2, MERGED);
    obj_decref(node);
    on_other(obj_decref, node);
    assert_int_equal(record.freed, 1);
    assert_int_equal(record.finalizing_thread, other.id);
}

static void the_last_release_elsewhere_waits_for_the_owner(void **state) {
    ObjRef node = new_node();
    on_other(obj_decref, node);
    assert_counts(node, ME, 1, 0, QUEUED);
    assert_null(obj_check_heap(NULL));
    on_other(reach_safepoint, NULL);
    assert_int_equal(record.finalized, 0);
    obj_thread_safepoint();
    assert_int_equal(record.freed, 1);
    assert_int_equal(record.finalizing_thread, ME);
}

static void a_queued_count_goes_negative_and_merges_alive(void **state) {
    ObjRef node = new_node();
    obj_decref(obj_weakref_new(node, NULL));
    obj_incref(node);
    obj_incref(node);
    on_other(obj_decref, node);
    assert_counts(node, ME, 3, 0, QUEUED);
    on_other(obj_decref, node);
    assert_counts(node, ME, 3, -1, QUEUED);
    obj_thread_safepoint();
    assert_counts(node, 0, 0, 1, MERGED);
    obj_decref(node);
    assert_int_equal(record.freed, 1);
}

static void the_queue_keeps_its_reference_when_the_local_count_ends(void **state) {
    ObjRef node = new_node(), reference = obj_weakref_new(node, NULL);
    on_other(obj_decref, node);
    on_other(keep_target, reference);
    obj_clear(&kept);
    assert_counts(node, 0, 0, 1, MERGED);
    obj_thread_safepoint();
    assert_int_equal(record.freed, 1);
    obj_decref(reference);
}

static void an_exited_owners_object_merges_on_the_spot(void **state) {
    on_other(keep_new_node, NULL);
    on_other(obj_incref, kept);
    end_other();
    assert_counts(kept, other.id, 2, 0, INIT);
    obj_decref(kept);
    assert_counts(kept, 0, 0, 1, MERGED);
    obj_clear(&kept);
    assert_int_equal(record.finalizing_thread, ME);
}

static void a_thread_merges_its_queue_as_it_exits(void **state) {
    on_other(keep_new_node, NULL);
    obj_clear(&kept);
    end_other();
    assert_int_equal(record.freed, 1);
    assert_int_equal(record.finalizing_thread, other.id);
}

static void any_thread_that_collects_merges_every_queue(void **state) {
    ObjRef dying = new_node(), living = obj_retain(new_node());
    on_other(obj_decref, dying);
    on_other(obj_decref, living);
    on_other(collect, NULL);
    assert_int_equal(record.freed, 1);
    assert_int_equal(record.finalizing_thread, other.id);
    assert_counts(living, 0, 0, 1, MERGED);
    obj_decref(living);
}

static void a_collection_merges_what_an_exited_thread_owns(void **state) {
    on_other(keep_new_node, NULL);
    end_other();
    obj_gc_collect(0);
    assert_counts(kept, 0, 0, 1, MERGED);
    obj_clear(&kept);
}

static void resurrection_in_deallocation_merges(void **state) {
    record.in_finalizer = keep;
    obj_decref(new_node());
    assert_counts(kept, 0, 0, 1, MERGED);
    obj_clear(&kept);
    assert_int_equal(record.finalized, 1);
}

static void have_other_keep(Obj *object) {
    on_other(keep, object);
}

static void resurrection_by_another_thread_merges(void **state) {
    record.in_finalizer = have_other_keep;
    obj_decref(new_node());
    assert_counts(kept, 0, 0, 1, MERGED);
    obj_clear(&kept);
}

static void resurrection_in_a_collection_merges(void **state) {
    ObjRef node = new_node();
    ((Node *)node)->next = node;
    record.in_finalizer = have_other_keep; /* which also shows that the world runs meanwhile */
    assert_int_equal(obj_gc_collect(0), 0);
    assert_counts(kept, 0, 0, 2, MERGED);
    obj_clear(&kept);
    assert_int_equal(obj_gc_collect(0), 1);
}

static void an_immortal_object_leaves_its_queue_and_is_not_counted(void **state) {
    ObjRef node = obj_retain(new_node());
    on_other(obj_decref, node);
    obj_make_immortal(node);
    on_other(obj_decref, node);
    assert_true(obj_is_immortal(node));
    obj_make_mortal(node, 1);
    obj_thread_safepoint();
    assert_counts(node, 0, 0, 1, MERGED);
    obj_decref(node);
}

/* ---- The collector ---- */

static void garbage_is_held_while_a_finalizer_breaks_its_cycle(void **state) {
    ObjRef first = new_node(), second = new_node();
    ((Node *)first)->next = second;
    ((Node *)second)->next = first;
    record.in_finalizer = node_clear;
    assert_int_equal(obj_gc_collect(0), 2);
    assert_int_equal(record.freed, 2);
}

static ObjRef new_class(void) {
    ObjRef parts[] = {obj_str_new("Shared"), obj_tuple_from_array(NULL, 0), obj_dict_new()};
    ObjRef cls = obj_call(&obj_type_type.head, parts, 3);
    obj_decref(parts[0]);
    obj_decref(parts[2]);
    return cls;
}

static void a_static_method_dies_only_in_a_collection(void **state) {
    ObjRef node = new_node();
    obj_decref(obj_call(&obj_staticmethod_type.head, &node, 1));
    obj_decref(node);
    assert_int_equal(record.freed, 0);
    obj_gc_collect(0);
    assert_int_equal(record.freed, 1);
}

/* ---- Locks ---- */

static void append_none(Obj *list) {
    obj_list_append(list, OBJ_NONE);
}

static void a_detached_thread_holds_neither_a_section_nor_a_stop(void **state) {
    ObjRef list = obj_list_from_array(NULL, 0);
    ObjSection section;
    obj_world_stop();
    obj_section_begin(&section, list);
    on_other(append_none, list);
    assert_int_not_equal(list->lock, 0);
    obj_section_end(&section);
    obj_world_start();
    assert_int_equal(obj_length(list), 1);
    obj_decref(list);
}

enum {
    RACERS = 4,
    ROUNDS = 300
};

static struct { ObjRef lists[2], dict, set, cell, cls, instance, references; } arena;

static void discard(ObjRef result) {
    obj_xdecref(result);
    obj_error_clear();
}

static void race_once(int racer, int round) {
    ObjRef key = obj_str_format("key%d", round % 40), value = obj_call(arena.cls, NULL, 0);
    obj_str_intern(&key);
    obj_list_append(arena.lists[racer % 2], OBJ_NONE);
    discard(obj_compare(arena.lists[racer % 2], arena.lists[!(racer % 2)], OBJ_LT));
    obj_dict_set(arena.dict, key, value);
    obj_set_add(arena.set, key);
    discard(obj_repr(round % 2 ? arena.dict : arena.set));
    discard(obj_call_method(round % 2 ? arena.dict : arena.set, obj_static_name("clear"), NULL, 0));
    obj_set_attr(round % 2 ? arena.instance : arena.cls, key, value);
    discard(obj_get_attr(arena.instance, round % 50 ? key : obj_static_name("__dict__")));
    obj_set_attr(arena.cls, obj_static_name("__bool__"), round % 7 ? NULL : OBJ_NONE);
    obj_error_clear();
    obj_cell_set(arena.cell, value);
    ObjRef reference = obj_cell_get(arena.references);
    discard(reference ? obj_call(reference, NULL, 0) : NULL);
    obj_replace(&reference, obj_weakref_new(value, NULL));
    obj_cell_set(arena.references, reference);
    obj_decref(reference);
    obj_decref(value);
    obj_decref(key);
    if (round % 32 == racer)
        obj_gc_collect(0);
}

static void *race(void *racer) {
    obj_thread_enter();
    for (int round = 0; round < ROUNDS; round++) {
        race_once(*(int *)racer, round);
        obj_thread_safepoint();
    }
    obj_thread_exit();
    return NULL;
}

static void racing_threads_lose_no_update_and_never_deadlock(void **state) {
    ObjRef all[] = {
        arena.lists[0] = obj_list_from_array(NULL, 0),
        arena.lists[1] = obj_list_from_array(NULL, 0),
        arena.dict = obj_dict_new(),
        arena.set = obj_set_new(NULL),
        arena.cell = obj_cell_new(NULL),
        arena.references = obj_cell_new(NULL),
        arena.cls = new_class(),
    };
    arena.instance = obj_call(arena.cls, NULL, 0);
    pthread_t threads[RACERS];
    int racers[RACERS];
    for (int i = 0; i < RACERS; i++) {
        racers[i] = i;
        pthread_create(&threads[i], NULL, race, &racers[i]);
    }
    for (int i = 0; i < RACERS; i++)
        join_detached(threads[i]);
    assert_int_equal(obj_length(arena.lists[0]) + obj_length(arena.lists[1]), RACERS * ROUNDS);
    obj_decref(arena.instance);
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        obj_decref(all[i]);
}

/* ---- The heap checker ---- */

static int visit_kept(ObjVisitor visit, void *context) {
    return visit(kept, context);
}

static void the_checker_sees_a_state_that_no_queue_backs(void **state) {
    kept = new_node();
    assert_null(obj_check_heap(visit_kept));
    kept->shared = OBJ_COUNT_QUEUED;
    assert_non_null(obj_check_heap(visit_kept));
    kept->shared = OBJ_COUNT_INIT;
    obj_clear(&kept);
}

/* ---- Running them ---- */

static ObjSize blocks_before;

static int set_up(void **state) {
    record = (struct Record){0};
    blocks_before = obj_live_blocks();
    return 0;
}

static int tear_down(void **state) {
    if (other.is_running)
        end_other();
    obj_gc_collect(0);
    obj_gc_collect(0);
    const char *fault = obj_check_heap(NULL);
    if (fault)
        fail_msg("%s", fault);
    assert_int_equal(obj_live_blocks(), blocks_before);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_creator_owns_counts_locally_and_frees),
        TEST(another_thread_counts_in_the_shared_field),
        TEST(a_weak_reference_changes_the_state_for_good),
        TEST(a_local_count_of_zero_merges_and_ownership_does_not_return),
        TEST(the_last_release_elsewhere_waits_for_the_owner),
        TEST(a_queued_count_goes_negative_and_merges_alive),
        TEST(the_queue_keeps_its_reference_when_the_local_count_ends),
        TEST(an_exited_owners_object_merges_on_the_spot),
        TEST(a_thread_merges_its_queue_as_it_exits),
        TEST(any_thread_that_collects_merges_every_queue),
        TEST(a_collection_merges_what_an_exited_thread_owns),
        TEST(resurrection_in_deallocation_merges),
        TEST(resurrection_by_another_thread_merges),
        TEST(resurrection_in_a_collection_merges),
        TEST(an_immortal_object_leaves_its_queue_and_is_not_counted),
        TEST(garbage_is_held_while_a_finalizer_breaks_its_cycle),
        TEST(a_static_method_dies_only_in_a_collection),
        TEST(a_detached_thread_holds_neither_a_section_nor_a_stop),
        TEST(racing_threads_lose_no_update_and_never_deadlock),
        TEST(the_checker_sees_a_state_that_no_queue_backs),
    };
    sem_init(&other.asked, 0, 0);
    sem_init(&other.answered, 0, 0);
    if (obj_runtime_init() < 0 || obj_type_ready(&node_type) < 0)
        return 1;
    obj_gc_collect(0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
