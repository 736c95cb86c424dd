/* Edge coverage cannot tell a harmless hook from one that pulls its caller's operand away. These features
 * can: which op entered which hook, and whether an operand was resized, retyped or orphaned meanwhile. */

enum {
    WATCHED_OPERANDS = sizeof((Operation *)0)->before / sizeof(struct OperandState)
};

static struct OperandState state_of(const Obj *operand) {
    return (struct OperandState){.type = backend_type(operand),
                                 .length = length_of(operand, backend_kind(operand)),
                                 .refcount = obj_refcount(operand)};
}

/* A program's own names are all alike, or each new one would look like progress. */
static uint64_t word_number(const Symbol *symbol) {
    return symbol->id < WORD_COUNT ? symbol->id : WORD_COUNT;
}

static void note_feature(const Operation *operation, const Symbol *hook, unsigned effect) {
    const Node *node = operation->node;
    uint64_t key = node->op == OP_CALL_METHOD ? OP_COUNT + word_number(node->symbol) : node->op;
    if (is_operator_payload(op_table[node->op].payload))
        key = key * OPERATOR_COUNT + (uint64_t)node->number + OP_COUNT + WORD_COUNT + 1;
    key = key << 8 | (operation->operand_count ? backend_kind(operation->operands[0]) : 0);
    key = (key << 16 | word_number(hook)) << 8 | effect;
    machine.features[key * 0x9e3779b97f4a7c15 >> 40 & (FEATURE_COUNT - 1)] = 1;
}

static void note_hook_entry(const Symbol *hook) {
    Operation *operation = this_thread.operation;
    if (!machine.features || !operation || operation->hook)
        return;
    operation->hook = hook;
    for (size_t i = 0; i < operation->operand_count && i < WATCHED_OPERANDS; i++)
        if (operation->operands[i])
            operation->before[i] = state_of(operation->operands[i]);
    note_feature(operation, hook, 0);
}

static void note_effects(const Operation *operation) {
    bool is_disturbed = false;
    for (unsigned i = 0; i < operation->operand_count && i < WATCHED_OPERANDS; i++) {
        if (!operation->operands[i])
            continue;
        struct OperandState before = operation->before[i], after = state_of(operation->operands[i]);
        unsigned effect = after.type != before.type                     ? 1
                          : after.length < before.length                ? 2
                          : after.length > before.length                ? 3
                          : after.refcount == 1 && before.refcount != 1 ? 4
                                                                        : 0;
        if (effect)
            note_feature(operation, operation->hook, effect << 2 | i);
        is_disturbed |= effect != 0;
    }
    if (recording() && !this_thread.repeating) {
        SHARED_ADD(machine.run->hook_ops, 1);
        SHARED_ADD(machine.run->disturbing_ops, is_disturbed);
    }
}

/* The operands must stay held until end_operation. */
static inline void begin_operation(Operation *operation, const Node *node, Obj *const *operands,
                                   size_t count) {
    if (!TRACED)
        return;
    count_op(node);
    operation->node = node;
    operation->operands = operands;
    operation->operand_count = count;
    operation->outer = this_thread.operation;
    operation->hook = NULL;
    this_thread.operation = operation;
}

static inline void end_operation(const Operation *operation) {
    if (!TRACED)
        return;
    if (operation->hook)
        note_effects(operation);
    this_thread.operation = operation->outer;
}
