/* Parameters, lambdas, and the record of a function's entry. */
#include "fuzzers/lift/lifter.h"

void open_trace_call(Lifter *lifter, const char *method, uint32_t site) {
    put_named(lifter, "tracer");
    buffer_printf(lifter->out, ".%s(%u", method, site);
}

void put_trace_entry(Lifter *lifter) {
    const Scope *scope = lifter->context->scope;
    open_trace_call(lifter, "enter", scope->node->site);
    put(lifter, ", ");
    put_quoted(lifter, scope->qualname, false);
    for (uint32_t slot = 0; slot < scope->parameter_count; slot++) {
        put(lifter, ", ");
        put_identifier(lifter, variable_name(lifter, scope->locals[slot].name, OP_LOCAL));
    }
    put(lifter, ")");
}

/* Constant defaults would share one tuple, so in a program that could tell, the last is kept from folding. */
static void put_parameter(Lifter *lifter, const Node *node) {
    put(lifter, node->op == OP_STAR_PARAMETER ? "*" : node->op == OP_DOUBLE_STAR_PARAMETER ? "**" : "");
    put_identifier(lifter, variable_name(lifter, node->symbol, OP_LOCAL));
    if (!default_of(node))
        return;
    bool is_last = !node->next || (node->next->op != OP_PARAMETER && node->next->op != OP_POSITIONAL_ONLY);
    bool unfolds =
        lifter->reads_defaults && is_last && node->op != OP_KEYWORD_ONLY && might_fold(node->child);
    put_template(lifter, node, unfolds ? "=[{0}][0]" : "={0}");
}

void put_parameters(Lifter *lifter, const Node *parameters) {
    bool after_star = false;
    for (const Node *node = parameters->child; node; node = node->next) {
        put(lifter, node->op == OP_KEYWORD_ONLY && !after_star ? "*, " : "");
        after_star = node->op == OP_KEYWORD_ONLY || node->op == OP_STAR_PARAMETER;
        put_parameter(lifter, node);
        if (node->op == OP_POSITIONAL_ONLY && (!node->next || node->next->op != OP_POSITIONAL_ONLY))
            put(lifter, ", /");
        put(lifter, node->next ? ", " : "");
    }
}

void put_lambda(Lifter *lifter, const Node *node) {
    mark_site(lifter, node);
    put_template(lifter, node, node->child->child ? "lambda {0}: " : "lambda: ");
    Context context = *lifter->context;
    context.scope = node->scope;
    context.outer = lifter->context;
    context.in_comprehension = false;
    lifter->context = &context;
    if (lifter->traced) {
        put_trace_entry(lifter);
        put(lifter, " or ");
    }
    put_operand(lifter, node->scope->body, lifter->traced ? PRECEDENCE_OR : PRECEDENCE_LAMBDA);
    lifter->context = context.outer;
}
