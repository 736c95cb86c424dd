#include "fuzzers/compare/diagnosis.h"

#include "fuzzers/compare/mismatch.h"
#include "fuzzers/compare/signature.h"

void diagnose(const Program *program, const Verdict *verdict, Diagnosis *diagnosis) {
    Buffer *symptom = &diagnosis->symptom, *signature = &diagnosis->signature, *place = &diagnosis->place;
    const Run *failed = verdict->kind == FINDING_ORACLE_CRASH ? &verdict->oracle : &verdict->runtime;
    symptom->size = signature->size = place->size = 0;
    diagnosis->runtime_line.size = diagnosis->oracle_line.size = 0;
    diagnosis->category = NULL;
    diagnosis->shows_exception = diagnosis->names_cause = false;
    diagnosis->is_hang = failed->failure == FAILURE_TIMEOUT;
    diagnosis->site = failed->failure_site;
    buffer_text(symptom, finding_kind_names[verdict->kind]);
    if (verdict->kind == FINDING_MISMATCH)
        diagnosis->names_cause = diagnose_mismatch(program, verdict, diagnosis);
    put_place(place, program, diagnosis->site);
    buffer_text(signature, buffer_string(symptom));
    if (verdict->kind == FINDING_MISMATCH && !diagnosis->names_cause) {
        buffer_printf(signature, "%s %s", diagnosis->site ? "" : ",", buffer_string(place));
    } else if (verdict->kind == FINDING_INVARIANT || verdict->kind == FINDING_LEAK) {
        buffer_byte(signature, ' ');
        put_normalised(signature, *failed->failure_report ? failed->failure_report : "deadlock", "'");
    } else if (verdict->kind == FINDING_ORACLE_CRASH && diagnosis->is_hang) {
        buffer_text(signature, " hang");
    }
    buffer_string(signature);
    buffer_string(place);
    buffer_string(&diagnosis->runtime_line);
    buffer_string(&diagnosis->oracle_line);
}
