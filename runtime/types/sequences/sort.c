/* list.sort: a stable merge sort of natural runs, with powersort's order of merges. Hooks see every
 * comparison, so these are CPython's, in its order. Whatever the hooks answer, and wherever one fails, the
 * array ends up holding the items that it began with. */
#include "protocols/keywords.h"
#include "protocols/truth.h"
#include "types/sequences/sequence.h"

enum {
    MAX_PENDING_RUNS = 64, /* their powers rise strictly, and none exceeds the bits of a size */
    MAX_MINIMUM_RUN = 64,
    WORTHWHILE_GALLOP = 7,
};

typedef struct Run {
    ObjRef *items;
    ObjSize count;
    int power; /* of the boundary after it */
} Run;

/* A sort by a key function orders pointers to these in place of the items. */
typedef struct Keyed {
    ObjRef key;
    Obj *item;
} Keyed;

typedef struct Sort {
    ObjRef *items;
    ObjSize count;
    bool is_keyed;
    bool keys_are_tuples; /* all items are exact, non-empty tuples, and "key" means their first item */
    ObjRef (*key_compare)(Obj *, Obj *, ObjCompareOp); /* set if all keys have one type */
    ObjSize gallop_threshold;
    Run pending[MAX_PENDING_RUNS];
    int pending_count;
} Sort;

/* ---- Comparing ---- */

static Obj *compared(const Sort *sort, Obj *item) {
    return sort->is_keyed ? ((Keyed *)(void *)item)->key : item;
}

static bool is_filled_tuple(const Obj *item) {
    return item->type == &obj_tuple_type && obj_tuple_size(item) > 0;
}

static const ObjType *key_type(const Sort *sort, ObjSize index) {
    Obj *item = compared(sort, sort->items[index]);
    return (sort->keys_are_tuples ? obj_tuple_item(item, 0) : item)->type;
}

static void choose_comparison(Sort *sort) {
    sort->keys_are_tuples = is_filled_tuple(compared(sort, sort->items[0]));
    const ObjType *first_type = key_type(sort, 0);
    bool one_type = !(sort->keys_are_tuples && first_type == &obj_tuple_type);
    for (ObjSize i = 1; i < sort->count; i++) {
        if (sort->keys_are_tuples && !is_filled_tuple(compared(sort, sort->items[i]))) {
            sort->keys_are_tuples = false;
            return;
        }
        one_type = one_type && key_type(sort, i) == first_type;
    }
    if (one_type)
        sort->key_compare = first_type->compare;
}

/* A slot that declines here is asked again by the full comparison. */
static int key_less(const Sort *sort, Obj *left, Obj *right) {
    if (sort->key_compare && left->type->compare == sort->key_compare) {
        ObjRef result = sort->key_compare(left, right, OBJ_LT);
        if (result != OBJ_NOT_IMPLEMENTED)
            return obj_truth_of_result(result);
    }
    return obj_compare_bool(left, right, OBJ_LT);
}

static int tuple_less(const Sort *sort, Obj *left, Obj *right) {
    for (ObjSize i = 0; i < obj_tuple_size(left) && i < obj_tuple_size(right); i++) {
        Obj *left_item = obj_tuple_item(left, i), *right_item = obj_tuple_item(right, i);
        int equal = obj_compare_bool(left_item, right_item, OBJ_EQ);
        if (equal < 0)
            return -1;
        if (!equal)
            return i == 0 ? key_less(sort, left_item, right_item)
                          : obj_compare_bool(left_item, right_item, OBJ_LT);
    }
    return obj_tuple_size(left) < obj_tuple_size(right);
}

static int less(const Sort *sort, Obj *left, Obj *right) {
    left = compared(sort, left);
    right = compared(sort, right);
    return sort->keys_are_tuples ? tuple_less(sort, left, right) : key_less(sort, left, right);
}

/* ---- Searching a sorted array ---- */

typedef enum Ties {
    BEFORE_EQUALS,
    AFTER_EQUALS
} Ties;

static int goes_after(const Sort *sort, Obj *key, Obj *item, Ties ties) {
    if (ties == BEFORE_EQUALS)
        return less(sort, item, key);
    int before = less(sort, key, item);
    return before < 0 ? -1 : !before;
}

/* Where the key belongs, given that this is in [low, high]. */
static ObjSize bisect(const Sort *sort, Obj *key, Obj *const *items, ObjSize low, ObjSize high, Ties ties) {
    while (low < high) {
        ObjSize middle = low + (high - low) / 2;
        int after = goes_after(sort, key, items[middle], ties);
        if (after < 0)
            return -1;
        if (after)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Where the key belongs, found by probing ever further from the hint. */
static ObjSize gallop(const Sort *sort, Obj *key, const Run *run, ObjSize hint, Ties ties) {
    int rightwards = goes_after(sort, key, run->items[hint], ties);
    if (rightwards < 0)
        return -1;
    ObjSize limit = rightwards ? run->count - hint : hint + 1, near = 0, far = 1;
    for (; far < limit; near = far, far = 2 * far + 1) {
        int after = goes_after(sort, key, run->items[rightwards ? hint + far : hint - far], ties);
        if (after < 0)
            return -1;
        if (after != rightwards)
            break;
    }
    if (far > limit)
        far = limit;
    return rightwards ? bisect(sort, key, run->items, hint + near + 1, hint + far, ties)
                      : bisect(sort, key, run->items, hint - far + 1, hint - near, ties);
}

/* ---- Making runs ---- */

static ObjSize ascending_end(const Sort *sort, Obj *const *items, ObjSize end, ObjSize count) {
    for (; end < count; end++) {
        int falls = less(sort, items[end], items[end - 1]);
        if (falls != 0)
            return falls < 0 ? -1 : end;
    }
    return end;
}

/* Reverses each stretch of equal items on the way, so that reversing the whole keeps them in order. */
static ObjSize descending_end(const Sort *sort, ObjRef *items, ObjSize end, ObjSize count) {
    ObjSize equal_from = end - 1;
    for (; end < count; end++) {
        int falls = less(sort, items[end], items[end - 1]);
        int rises = falls != 0 ? 0 : less(sort, items[end - 1], items[end]);
        if (falls < 0 || rises < 0)
            return -1;
        if (rises)
            break;
        if (falls) {
            obj_reverse_items(items + equal_from, end - equal_from);
            equal_from = end;
        }
    }
    obj_reverse_items(items + equal_from, end - equal_from);
    return end;
}

/* The length of the run that starts the array, which this leaves ascending. */
static ObjSize find_run(const Sort *sort, ObjRef *items, ObjSize count) {
    ObjSize end = ascending_end(sort, items, 1, count);
    if (end < 0 || end == count)
        return end;
    if (end > 1) {
        int rose = less(sort, items[0], items[end - 1]);
        if (rose != 0)
            return rose < 0 ? -1 : end;
        obj_reverse_items(items, end); /* all equal: the first stretch of a descent */
    }
    end = descending_end(sort, items, end + 1, count);
    if (end < 0)
        return -1;
    obj_reverse_items(items, end);
    return ascending_end(sort, items, end, count);
}

static int extend_by_insertion(const Sort *sort, Run *run, ObjSize wanted) {
    for (; run->count < wanted; run->count++) {
        ObjRef item = run->items[run->count];
        ObjSize place = bisect(sort, item, run->items, 0, run->count, AFTER_EQUALS);
        if (place < 0)
            return -1;
        memmove(run->items + place + 1, run->items + place, (size_t)(run->count - place) * sizeof(ObjRef));
        run->items[place] = item;
    }
    return 0;
}

/* Chosen so that the number of runs is a power of two, or just under one. */
static ObjSize minimum_run(ObjSize count) {
    ObjSize remainder = 0;
    for (; count >= MAX_MINIMUM_RUN; count >>= 1)
        remainder |= count & 1;
    return count + remainder;
}

/* ---- Merging two runs ---- */

/* The shorter run moves to a buffer, and the merge fills the gap: forwards if that run was the left one,
 * else backwards. The runs have been trimmed, so the first item to place is that of the run which stayed,
 * and the last is that of the buffered run. */
typedef struct Merge {
    Sort *sort;
    Run left, right; /* what remains of them */
    Run *buffered, *stayed;
    bool forwards;
    ObjRef *edge; /* of the merged part */
} Merge;

static ObjSize next_index(const Merge *merge, const Run *run) {
    return merge->forwards ? 0 : run->count - 1;
}

static Obj *next_item(const Merge *merge, const Run *run) {
    return run->items[next_index(merge, run)];
}

/* Places a run's next items. Returns whether the order of the rest is still open. */
static bool place(Merge *merge, Run *run, ObjSize count) {
    run->count -= count;
    if (merge->forwards) {
        memmove(merge->edge, run->items, (size_t)count * sizeof(ObjRef));
        merge->edge += count;
        run->items += count;
    } else {
        merge->edge -= count;
        memmove(merge->edge, run->items + run->count, (size_t)count * sizeof(ObjRef));
    }
    return merge->buffered->count > 1 && merge->stayed->count > 0;
}

/* The next three return 1 if the merge must go on, 0 if it is decided, or -1. */

/* Until one run wins often enough in a row. */
static int merge_singly(Merge *merge) {
    const Run *last_winner = NULL;
    for (ObjSize streak = 0; streak < merge->sort->gallop_threshold;) {
        int right_is_less =
            less(merge->sort, next_item(merge, &merge->right), next_item(merge, &merge->left));
        if (right_is_less < 0)
            return -1;
        Run *winner = right_is_less ? merge->stayed : merge->buffered;
        if (!place(merge, winner, 1))
            return 0;
        streak = winner == last_winner ? streak + 1 : 1;
        last_winner = winner;
    }
    return 1;
}

/* Places the `*streak` items of a run that come before the other run's next, and then that one. */
static int merge_streak(Merge *merge, Run *run, Run *other, ObjSize *streak) {
    Ties ties = run == &merge->left ? AFTER_EQUALS : BEFORE_EQUALS;
    ObjSize position = gallop(merge->sort, next_item(merge, other), run, next_index(merge, run), ties);
    if (position < 0)
        return -1;
    *streak = merge->forwards ? position : run->count - position;
    return place(merge, run, *streak) && place(merge, other, 1);
}

/* While the streaks are long. The threshold falls as galloping pays, and rises when it stops paying. */
static int merge_galloping(Merge *merge) {
    ObjSize *threshold = &merge->sort->gallop_threshold, left_streak, right_streak;
    ++*threshold;
    do {
        *threshold -= *threshold > 1;
        int status = merge_streak(merge, &merge->left, &merge->right, &left_streak);
        if (status > 0)
            status = merge_streak(merge, &merge->right, &merge->left, &right_streak);
        if (status <= 0)
            return status;
    } while (left_streak >= WORTHWHILE_GALLOP || right_streak >= WORTHWHILE_GALLOP);
    ++*threshold;
    return 1;
}

static int merge_trimmed(Sort *sort, Run left, Run right) {
    Merge merge = {.sort = sort, .left = left, .right = right, .forwards = left.count <= right.count};
    merge.buffered = merge.forwards ? &merge.left : &merge.right;
    merge.stayed = merge.forwards ? &merge.right : &merge.left;
    merge.edge = merge.forwards ? left.items : right.items + right.count;
    size_t buffer_size = (size_t)merge.buffered->count * sizeof(ObjRef);
    ObjRef *buffer = obj_memory_alloc(buffer_size);
    if (!buffer)
        return -1;
    merge.buffered->items = memcpy(buffer, merge.buffered->items, buffer_size);

    int status = place(&merge, merge.stayed, 1);
    while (status > 0 && (status = merge_singly(&merge)) > 0)
        status = merge_galloping(&merge);
    if (status == 0)
        place(&merge, merge.stayed, merge.stayed->count);
    place(&merge, merge.buffered, merge.buffered->count);
    obj_memory_free(buffer);
    return status;
}

/* Merges a pending run with the next one, leaving out the ends that are already in place. */
static int merge_pending(Sort *sort, int index) {
    Run left = sort->pending[index], right = sort->pending[index + 1];
    sort->pending[index].count += right.count;
    sort->pending[index + 1] = sort->pending[--sort->pending_count];

    ObjSize settled = gallop(sort, right.items[0], &left, 0, AFTER_EQUALS);
    if (settled < 0 || settled == left.count)
        return settled < 0 ? -1 : 0;
    left.items += settled;
    left.count -= settled;
    right.count = gallop(sort, left.items[left.count - 1], &right, right.count - 1, BEFORE_EQUALS);
    return right.count <= 0 ? (int)right.count : merge_trimmed(sort, left, right);
}

/* ---- The order of merges ---- */

/* The first binary place where the two runs' midpoints differ, as fractions of the whole array. */
static int boundary_power(const Sort *sort, const Run *left, const Run *right) {
    ObjSize a = 2 * (left->items - sort->items) + left->count, b = a + left->count + right->count;
    for (int power = 1;; power++, a *= 2, b *= 2) {
        if (a >= sort->count) {
            a -= sort->count;
            b -= sort->count;
        } else if (b >= sort->count) {
            return power;
        }
    }
}

static int push_run(Sort *sort, Run run) {
    if (sort->pending_count > 0) {
        int power = boundary_power(sort, &sort->pending[sort->pending_count - 1], &run);
        while (sort->pending_count > 1 && sort->pending[sort->pending_count - 2].power > power) {
            if (merge_pending(sort, sort->pending_count - 2) < 0)
                return -1;
        }
        sort->pending[sort->pending_count - 1].power = power;
    }
    assert(sort->pending_count < MAX_PENDING_RUNS);
    sort->pending[sort->pending_count++] = run;
    return 0;
}

static int merge_all_pending(Sort *sort) {
    while (sort->pending_count > 1) {
        int index = sort->pending_count - 2;
        if (index > 0 && sort->pending[index - 1].count < sort->pending[index + 1].count)
            index--;
        if (merge_pending(sort, index) < 0)
            return -1;
    }
    return 0;
}

static int sort_items(ObjRef *items, ObjSize count, bool is_keyed) {
    if (count < 2)
        return 0;
    Sort sort = {.items = items, .count = count, .is_keyed = is_keyed, .gallop_threshold = WORTHWHILE_GALLOP};
    choose_comparison(&sort);
    ObjSize minimum = minimum_run(count);
    while (count > 0) {
        Run run = {.items = items, .count = find_run(&sort, items, count)};
        if (run.count < 0 || extend_by_insertion(&sort, &run, count < minimum ? count : minimum) < 0 ||
            push_run(&sort, run) < 0)
            return -1;
        items += run.count;
        count -= run.count;
    }
    return merge_all_pending(&sort);
}

/* ---- Keys and direction ---- */

/* Reversing before and after keeps equal items in their order. */
static int sort_in_direction(ObjRef *items, ObjSize count, Keyed *keyed, bool descending) {
    if (descending)
        obj_reverse_items(items, count);
    int status = sort_items(items, count, keyed != NULL);
    for (ObjSize i = 0; keyed && i < count; i++) {
        const Keyed *entry = (Keyed *)(void *)items[i];
        items[i] = entry->item;
        obj_decref(entry->key);
    }
    if (descending)
        obj_reverse_items(items, count);
    return status;
}

static int sort_by_key(ObjRef *items, ObjSize count, Obj *function, bool descending) {
    Keyed *keyed = obj_memory_calloc((size_t)count, sizeof(Keyed));
    if (!keyed)
        return -1;
    ObjSize made = 0;
    while (made < count && (keyed[made].key = obj_call(function, &items[made], 1)))
        made++;
    int status = -1;
    if (made == count) {
        for (ObjSize i = 0; i < count; i++) {
            keyed[i].item = items[i];
            items[i] = (Obj *)(void *)&keyed[i];
        }
        status = sort_in_direction(items, count, keyed, descending);
    } else {
        while (made > 0)
            obj_decref(keyed[--made].key);
    }
    obj_memory_free(keyed);
    return status;
}

static void copy_contents(ObjList *to, const ObjList *from) {
    to->size = from->size;
    to->items = from->items;
    to->capacity = from->capacity;
}

static void swap_contents(ObjList *list, ObjList *other) {
    ObjList before;
    copy_contents(&before, list);
    copy_contents(list, other);
    copy_contents(other, &before);
}

/* Hooks find the list empty, and whatever they put in it is dropped. */
static int sort_list(Obj *self, Obj *key, bool descending) {
    OBJ_LOCKED(self);
    ObjList *list = (ObjList *)self, aside = {.capacity = -1};
    swap_contents(list, &aside);
    int status = key && aside.size > 0 ? sort_by_key(aside.items, aside.size, key, descending)
                                       : sort_in_direction(aside.items, aside.size, NULL, descending);
    if (status == 0 && list->capacity != -1) {
        obj_raise(&obj_exc_ValueError, "list modified during sort");
        status = -1;
    }
    swap_contents(list, &aside);
    obj_release_items(aside.items, aside.size);
    obj_memory_free(aside.items);
    return status;
}

int obj_list_sort(Obj *self) {
    return sort_list(self, NULL, false);
}

ObjRef obj_list_sort_method(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"sort", .names = {OBJ_NAME(key), OBJ_NAME(reverse)}};
    Obj *given[2];
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0)
        return NULL;
    int descending = given[1] ? obj_is_true(given[1]) : 0;
    return descending < 0 || sort_list(self, given[0] == OBJ_NONE ? NULL : given[0], descending) < 0
               ? NULL
               : OBJ_NONE;
}
