#include "fuzzers/triage/report.h"

#include "fuzzers/lift/lift.h"

#include <string.h>

json_t *json_text(const char *text, size_t size) {
    json_t *string = json_stringn(size ? text : "", size);
    if (string)
        return string;
    Buffer ascii = {0};
    for (size_t i = 0; i < size; i++)
        buffer_byte(&ascii, (char)(text[i] & 0x80 ? '?' : text[i]));
    string = json_stringn(ascii.data, ascii.size);
    buffer_free(&ascii);
    return string;
}

void print_json_line(json_t *document) {
    json_dumpf(document, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(document);
}

static void add_source(json_t *finding, Program *program, uint32_t site) {
    uint32_t *lines = program_alloc(program, sizeof *lines * (program_resolve(program)->site_count + 1));
    Buffer script = {0};
    lift_program(program, LIFT_READABLE, &script, lines);
    const char *source = buffer_string(&script);
    for (uint32_t line = 1; line < lines[site]; line++)
        source = strchr(source, '\n') + 1;
    source += strspn(source, " ");
    json_object_set_new(finding, "line", json_integer(lines[site]));
    json_object_set_new(finding, "source", json_text(source, strcspn(source, "\n")));
    buffer_free(&script);
}

/* It is shown after the kind, with which the signature starts. */
static json_t *summary_json(const Verdict *verdict, const Diagnosis *diagnosis) {
    const char *report = verdict->runtime.failure_report, *rest = diagnosis->signature.data;
    rest += strchr(rest, ' ') ? strcspn(rest, " ") + 1 : 0;
    if (verdict->kind == FINDING_MISMATCH)
        return json_sprintf("the runtime differs from CPython: %s", rest);
    return *report ? json_text(report, strlen(report)) : json_text(rest, strlen(rest));
}

static json_t *finding_json(Program *program, const Verdict *verdict, const Diagnosis *diagnosis,
                            const char *log) {
    bool mismatch = verdict->kind == FINDING_MISMATCH;
    if (mismatch || *verdict->runtime.failure_report)
        log = verdict->runtime.failure_report;
    json_t *finding =
        json_pack("{s:s, s:s?, s:o, s:o, s:I, s:n, s:n, s:s?, s:s?, s:o}", "kind",
                  finding_kind_names[verdict->kind], "category", diagnosis->category, "signature",
                  json_text(diagnosis->signature.data, diagnosis->signature.size), "summary",
                  summary_json(verdict, diagnosis), "site", (json_int_t)diagnosis->site, "line", "source",
                  "runtime", mismatch ? diagnosis->runtime_line.data : NULL, "oracle",
                  mismatch ? diagnosis->oracle_line.data : NULL, "log", json_text(log, strlen(log)));
    json_object_set_new(finding, "is_hang", json_boolean(diagnosis->is_hang));
    if (mismatch && *verdict->difference.cause)
        json_object_set_new(finding, "cause", json_string(verdict->difference.cause));
    if (diagnosis->place.size)
        json_object_set_new(finding, "place", json_text(diagnosis->place.data, diagnosis->place.size));
    if (diagnosis->site)
        add_source(finding, program, diagnosis->site);
    return finding;
}

json_t *verdict_json(const char *path, Program *program, const Verdict *verdict, const Diagnosis *diagnosis,
                     const char *log) {
    const Cut *cut = &verdict->cut;
    return json_pack("{s:o, s:I, s:I, s:o?, s:o?}", "path", json_text(path, strlen(path)), "ops",
                     (json_int_t)total_ops(&verdict->runtime.ops), "compared_ops",
                     (json_int_t)total_ops(&verdict->compared), "cut",
                     cut->reason ? json_pack("{s:s, s:o}", "reason", cut_reason_names[cut->reason], "detail",
                                             json_text(cut->detail, strlen(cut->detail)))
                                 : NULL,
                     "finding", verdict->kind ? finding_json(program, verdict, diagnosis, log) : NULL);
}
