/* Two causes can share a quick key, and the frequent one must not hide the other. So a worker goes on
 * reducing mismatches of every key, each key with an equal part of a share of its time. The reduced program's
 * signature is the key that triage sees.
 *
 * A child process reduces, since a smaller program may crash. It runs both sides itself, which is about
 * twenty times quicker than triage's process for each run. */
#include "fuzzers/triage/sampler.h"

#include "fuzzers/program/file.h"
#include "fuzzers/program/text.h"
#include "fuzzers/triage/child.h"
#include "fuzzers/triage/shrink.h"

#include <dirent.h>
#include <fcntl.h>
#include <sanitizer/common_interface_defs.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SHARE_OF_TIME 0.1

enum {
    SECONDS_TO_REDUCE = 2,
    LONGEST_WAIT_SECONDS = 300,
    MOST_WAITING = 4, /* rationed mismatches in the inbox */
    MOST_KEYS = 1 << 13,
    LONGEST_KEY = 1000
};

typedef struct Key {
    uint64_t hash;
    double seconds;           /* spent on reducing mismatches that came with it */
    uint64_t examined;        /* how many mismatches ended with it */
    const struct Key *led_to; /* the last time, or NULL */
    char text[LONGEST_KEY];
} Key;

/* It outlasts each process of the worker, or every crash would make all keys new. */
static struct {
    double started;
    unsigned count, sampled;
    Key keys[MOST_KEYS];
} * known;

static const char *shared_folder, *shared_inbox; /* if rationed */

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void sampler_start(void) {
    known = map_shared(sizeof *known);
    known->started = wall_seconds();
}

/* When the table is full, each new key takes the place of the last. */
static Key *key_named(const char *text) {
    uint64_t hash = hash_bytes(text, strlen(text));
    for (unsigned i = 0; i < known->count; i++)
        if (known->keys[i].hash == hash)
            return &known->keys[i];
    known->count += known->count < MOST_KEYS;
    Key *key = &known->keys[known->count - 1];
    *key = (Key){.hash = hash};
    snprintf(key->text, sizeof key->text, "%s", text);
    return key;
}

void sampler_ration(const char *folder, const char *inbox) {
    shared_folder = inbox ? folder : NULL;
    shared_inbox = inbox;
}

/* The empty key's file has the time of the next sample as its date. The path lasts until the next call. */
static const char *shared_file(const char *key) {
    static Buffer path;
    path.size = 0;
    buffer_printf(&path, "%s/sampled-%016llx", shared_folder,
                  (unsigned long long)hash_bytes(key, strlen(key)));
    return buffer_string(&path);
}

static void remember(const Key *key, double started) {
    file_write_whole(shared_file(key->text), key->led_to->text, strlen(key->led_to->text));
    struct timespec due = {.tv_sec = (time_t)(started + (wall_seconds() - started) / SHARE_OF_TIME) + 1};
    file_write_whole(shared_file(""), "", 0);
    utimensat(AT_FDCWD, shared_file(""), (struct timespec[]){due, due}, 0);
}

static void recall(Key *key) {
    FILE *file = fopen(shared_file(key->text), "re");
    char *text = NULL;
    if (file && getdelim(&text, &(size_t){0}, '\0', file) > 0) {
        key->led_to = key_named(text);
        key->seconds = SECONDS_TO_REDUCE;
        known->sampled++;
    }
    free(text);
    if (file)
        fclose(file);
}

/* A far later date comes from a suspended run, or from another machine's clock. */
static bool is_ration_spent(void) {
    struct stat status;
    double wait = stat(shared_file(""), &status) == 0 ? difftime(status.st_mtime, time(NULL)) : 0;
    return wait > 0 && wait < LONGEST_WAIT_SECONDS;
}

/* Triage spends ten times as long on a mismatch as a worker does. */
static bool is_triage_behind(void) {
    DIR *folder = opendir(shared_inbox);
    unsigned waiting = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        waiting += strstr(entry->d_name, "mismatch-") == entry->d_name && !strchr(entry->d_name, '.');
    if (folder)
        closedir(folder);
    return waiting >= MOST_WAITING;
}

bool sampler_is_due(const char *quick_key) {
    Key *key = key_named(quick_key);
    if (shared_folder && !key->led_to)
        recall(key);
    bool is_due =
        !key->seconds || key->seconds * known->sampled < SHARE_OF_TIME * (wall_seconds() - known->started);
    return is_due && !(shared_folder && (is_ration_spent() || is_triage_behind()));
}

/* Each record is a signature, a NUL and a program, and takes the place of the one before. */
static void send_progress(const Judge *judge, const void *data, size_t size, void *context) {
    const Child *child = context;
    child_take_back_reply(child);
    child_reply(child, judge->diagnosis.signature.data, judge->diagnosis.signature.size + 1);
    child_reply(child, data, size);
}

static _Noreturn void reduce_in_child(Child *child, const Sides *sides, const Buffer *encoded) {
    /* The engine would blame its own input for a death of this process. */
    static const int deadly[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGTRAP};
    for (size_t i = 0; i < sizeof deadly / sizeof deadly[0]; i++)
        signal(deadly[i], SIG_DFL);
    __sanitizer_set_death_callback(NULL);

    static Judge judge;
    static Buffer reduced;
    judge = (Judge){.sides = *sides, .program = program_new(), .shares_process = true};
    buffer_bytes(&reduced, encoded->data, encoded->size);
    judge_program(&judge, reduced.data, reduced.size);
    if (judge.verdict.kind == FINDING_MISMATCH)
        shrink_finding(&judge, &reduced, false, send_progress, child);
    _exit(0);
}

static void leave_in_inbox(const char *inbox, const char *key, const void *data, size_t size) {
    if (!file_write_pair(inbox, "mismatch", data, size, ".signature", key, strlen(key))) {
        perror(inbox);
        abort();
    }
}

static void examine(Key *key, const Sides *sides, const Buffer *encoded, bool can_fork, const char *inbox) {
    static Buffer record;
    record.size = 0;
    double started = wall_seconds();
    if (can_fork) {
        Child child = child_start(SECONDS_TO_REDUCE);
        if (child.pid == 0)
            reduce_in_child(&child, sides, encoded);
        child_finish(&child, true, &record, NULL);
        known->sampled += !key->seconds;
        key->seconds += wall_seconds() - started;
    }
    size_t key_size = strlen(buffer_string(&record)) + 1;
    if (record.size <= key_size) {
        record.size = 0;
        key_size = strlen(key->text) + 1;
        buffer_bytes(&record, key->text, key_size);
        buffer_bytes(&record, encoded->data, encoded->size);
    }
    Key *result = key_named(record.data);
    key->led_to = result;
    if (shared_folder) {
        /* If another process has handed it in, that stands for the first two times. */
        if (!result->examined && access(shared_file(result->text), F_OK) == 0)
            result->examined = 2;
        file_write_whole(shared_file(result->text), result->text, strlen(result->text));
        remember(key, started);
    }
    /* The first, second, fourth and so on. */
    result->examined++;
    if ((result->examined & (result->examined - 1)) == 0)
        leave_in_inbox(inbox, result->text, record.data + key_size, record.size - key_size);
}

const char *sampler_take(const Sides *sides, const char *quick_key, const Buffer *encoded, bool can_fork,
                         const char *inbox) {
    Key *key = key_named(quick_key);
    if (sampler_is_due(quick_key))
        examine(key, sides, encoded, can_fork, inbox);
    return key->led_to ? key->led_to->text : "unexamined";
}
