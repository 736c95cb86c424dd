/* Replaces an expression by nothing, by a plain constant or by one of its operands, a TURN's arrivals by the
 * first alone, and a SHOW by its bare expression, which needs no helper. */
#include "fuzzers/reduce/reducer.h"

static Node **operand_numbered(Node *parent, unsigned *number) {
    for (Node **link = &parent->child; *link; link = &(*link)->next) {
        Node **found = op_table[(*link)->op].role == ROLE_PART && (*link)->op != OP_PARAMETERS
                           ? operand_numbered(*link, number)
                           : NULL;
        if (found)
            return found;
        if (op_fits((*link)->op, 'e') && (*link)->op != OP_BUILTIN && (*number)-- == 0)
            return link;
    }
    return NULL;
}

static bool simplify_expression(Program *program, Site site, unsigned number) {
    Node *node = *site.link;
    bool is_callee = site.parent->op == OP_CALL && site.parent->child == node;
    if (node->op != OP_NONE && !is_callee && number-- == 0)
        return replace_site(site, node_new(program, OP_NONE));
    if (node->op != OP_NONE && !is_callee && number-- == 0)
        return replace_site(site, node_int(program, 0));
    if (node->op == OP_INT && number == 0)
        return replace_site(site, node_int(program, 1));
    Node **operand = operand_numbered(node, &number);
    bool would_be_docstring = operand && (*operand)->op == OP_STR && site.parent->op == OP_EXPRESSION;
    return operand && !would_be_docstring && replace_site(site, list_remove(operand));
}

/* A keyword or a starred argument becomes a positional one, and several targets the first. */
static bool simplify_part(Site site) {
    Node *part = *site.link;
    if (part->op == OP_POSITIONAL_ONLY || part->op == OP_KEYWORD_ONLY) {
        part->op = OP_PARAMETER;
        return true;
    }
    bool wraps =
        part->op == OP_KEYWORD || part->op == OP_STAR || part->op == OP_REST || part->op == OP_UNPACK;
    return wraps && part->child && op_fits(part->child->op, site.letter) &&
           replace_site(site, list_remove(&part->child));
}

static bool simplify(Reducer *reducer, Site site, unsigned number) {
    Node *node = *site.link;
    if (node->op == OP_TURN && node->number != 1 && number == 0) {
        node->number = 1;
        return true;
    }
    /* A bare string could be taken for a docstring. */
    if (node->op == OP_SHOW && node->child->op != OP_STR && number == 0) {
        node->op = OP_EXPRESSION;
        return true;
    }
    if (node->op == OP_ABSENT || needs_its_operands(site.parent))
        return false;
    if (is_optional_letter(site.letter) && number-- == 0)
        return replace_site(site, node_new(reducer->program, OP_ABSENT));
    if (op_table[node->op].role == ROLE_PART)
        return number == 0 && simplify_part(site);
    return is_value_letter(site.letter) && simplify_expression(reducer->program, site, number);
}

void reduce_by_simplifying(Reducer *reducer) {
    reducer_edit_sites(reducer, simplify);
}
