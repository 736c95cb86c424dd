/* A verdict as JSON, for the harness. */
#ifndef OBJFUZZ_REPORT_H
#define OBJFUZZ_REPORT_H

#include "fuzzers/compare/diagnosis.h"

#include <jansson.h>

/* Bytes that are not UTF-8, as a path or a crash log may hold, become question marks. */
json_t *json_text(const char *text, size_t size);
/* Prints it on one line, and releases it. */
void print_json_line(json_t *document);
/* The diagnosis and the log are read only if the verdict has a finding. */
json_t *verdict_json(const char *path, Program *program, const Verdict *verdict, const Diagnosis *diagnosis,
                     const char *log);

#endif
