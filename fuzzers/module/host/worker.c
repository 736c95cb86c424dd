/* The worker of `--module`, under any engine.
 *
 * Only the server knows the subject, so it breeds the programs. An input that the engine gives for the first
 * time is just replayed. One that it picks again starts a round, and the programs of the round that did
 * something new are offered to the engine, which keeps the corpus. */
#include "fuzzers/targets/worker.h"

#include "fuzzers/generate/random.h"
#include "fuzzers/module/host/host.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/program/text.h"
#include "fuzzers/targets/statistics.h"

#include <jansson.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_WAITING_OFFERS = 256,
    CONFIRMATIONS_A_KEY = 12
};

static uint8_t *features, features_of_input[FEATURE_COUNT], met[1 << 18];
static Random chance;
static json_t *hits, *sent, *cuts;
static time_t saved;
static Input offers[MOST_WAITING_OFFERS];
static unsigned offer_count;

static const char *needed(const char *variable) {
    const char *value = getenv(variable);
    if (!value) {
        fprintf(stderr, "objfuzz: a worker needs %s\n", variable);
        exit(2);
    }
    return value;
}

static const char *joined(Buffer *path, const char *variable, const char *name) {
    path->size = 0;
    buffer_printf(path, "%s/%s", needed(variable), name);
    return buffer_string(path);
}

/* Not before the first input, since AFL++ forks until then. */
static void start_host(void) {
    static Buffer scratch, knowledge;
    const char *name = getenv("OBJFUZZ_KNOWLEDGE");
    mkdir(joined(&scratch, "OBJFUZZ_WORK", "scratch"), 0700);
    host_start(buffer_string(&scratch), name ? joined(&knowledge, "OBJFUZZ_STATE", name) : NULL, NULL);
}

void worker_start(uint8_t *engine_features) {
    const char *seed = getenv("OBJFUZZ_SEED");
    features = engine_features;
    chance.state = seed ? strtoull(seed, NULL, 10) : 0;
    hits = json_object();
    sent = json_object();
    cuts = json_object();
}

/* A runner limits its programs, and the host limits the runner. */
void worker_watch_for_hangs(void) {}

bool worker_has_hung(void) {
    return false;
}

/* ---- Totals ---- */

static json_int_t tally(json_t *counts, const char *key) {
    json_int_t count = json_integer_value(json_object_get(counts, key)) + 1;
    json_object_set_new(counts, key, json_integer(count));
    return count;
}

/* Only its own failure ends this worker, so there are no totals to go on from. */
void statistics_resume(void) {}

void statistics_save(void) {
    const char *path = getenv("OBJFUZZ_STATS");
    saved = time(NULL);
    if (!path || !channel)
        return;
    json_t *families = json_object();
    json_int_t ops = 0;
    for (int family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
        ops += (json_int_t)channel->ops[family];
        json_object_set_new(families, family_names[family], json_pack("{s:I}", "ops", channel->ops[family]));
    }
    json_t *totals =
        json_pack("{s:I, s:I, s:I, s:o, s:O, s:O}", "programs", channel->programs, "ops", ops, "wasted_ops",
                  channel->wasted_ops, "families", families, "cuts", cuts, "hits", hits);
    char *text = must_have(json_dumps(totals, JSON_COMPACT));
    file_write_whole(path, text, strlen(text));
    free(text);
    json_decref(totals);
}

void worker_exit(void) {
    statistics_save();
    host_stop();
    _exit(0);
}

/* ---- What a round leaves ---- */

static void put_in_inbox(const Input *input) {
    /* Triage takes the kinds in order, and these findings can wait for the last. */
    bool is_lesser = channel->fault.cause == CAUSE_ALLOCATION;
    const char *key = quick_key(&channel->fault);
    file_write_pair(needed("OBJFUZZ_INBOX"), check_kinds[is_lesser ? CHECK_TWIN : channel->fault.check],
                    input->bytes, input->size, ".signature", key, strlen(key));
}

/* One method can have a fault for each of its hooks. Triage looks at the later ones in its spare time. */
static const char *variant_of(const Fault *fault) {
    static Buffer variant;
    variant.size = 0;
    buffer_printf(&variant, "%s %s", quick_key(fault), fault->check <= CHECK_ERRORS ? fault->hook : "");
    return buffer_string(&variant);
}

/* Earlier programs may have had a part in the fault, so it must show again in a fresh runner. */
static void hand_over_fault(void) {
    static Input input;
    json_int_t count = tally(hits, quick_key(&channel->fault));
    bool is_due = count >= CONFIRMATIONS_A_KEY && !(count & (count - 1));
    if (!is_due && (json_object_get(sent, variant_of(&channel->fault)) || count > 2 * CONFIRMATIONS_A_KEY))
        return;
    input = channel->running;
    if (!host_check_afresh(input.bytes, input.size, channel->fault.check)) {
        tally(cuts, "unrepeatable: it did not fail in a fresh process");
    } else if (tally(sent, variant_of(&channel->fault)) == 1 || is_due) {
        put_in_inbox(&input);
    }
}

static void take_offers(void) {
    static Buffer path;
    const char *folder = getenv("OBJFUZZ_OFFERS");
    for (const Input *offer = channel->offers; offer < channel->offers + channel->offer_count; offer++) {
        if (offer_count == MOST_WAITING_OFFERS || offer->size > LONGEST_INPUT)
            return;
        if (folder) {
            path.size = 0;
            buffer_printf(&path, "%s/%016llx", folder,
                          (unsigned long long)hash_bytes(offer->bytes, offer->size));
            file_write_whole(buffer_string(&path), offer->bytes, offer->size);
        } else {
            offers[offer_count++] = *offer;
        }
    }
}

size_t worker_offer(uint8_t *data, size_t size, size_t max_size) {
    if (!offer_count || offers[--offer_count].size > max_size)
        return size;
    memcpy(data, offers[offer_count].bytes, offers[offer_count].size);
    return offers[offer_count].size;
}

static bool was_met(const uint8_t *data, size_t size) {
    uint64_t hash = hash_bytes(data, size);
    uint8_t *byte = &met[hash / 8 % sizeof met], bit = 1 << hash % 8;
    bool was_set = *byte & bit;
    *byte |= bit;
    return was_set;
}

bool worker_run(const uint8_t *data, size_t size) {
    if (!channel)
        start_host();
    channel->seed = random_bits(&chance);
    Check failed = host_ask(was_met(data, size) ? REQUEST_ROUND : REQUEST_REPLAY, data, size);
    if (size)
        memcpy(features_of_input, channel->features, FEATURE_COUNT);
    features_of_input[0] = 1; /* An engine wants some input that reaches something. */
    memcpy(features, features_of_input, FEATURE_COUNT);
    take_offers();
    if (failed)
        hand_over_fault();
    else if (channel->has_ended && channel->status == W_EXITCODE(RUNNER_STALLED, 0))
        tally(cuts, "limit: a call took too long or blocked");
    else if (channel->has_ended && channel->status != W_EXITCODE(RUNNER_RETIRED, 0))
        tally(cuts, "limit: a call exited, or crashed outside the subject");
    if (time(NULL) != saved)
        statistics_save();
    return true;
}

/* The features stay those of the last input. */
void worker_run_again(void) {
    worker_run((const uint8_t *)"", 0);
}
