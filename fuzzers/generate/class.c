/* Class statements that are sure to succeed, since much of a program depends on them. The risky ones are
 * actions in the tables. */
#include "fuzzers/generate/builder.h"

Kind class_choose_base(Builder *builder, Kinds among) {
    Kinds bases = 0;
    for (Kind kind = FIRST_TYPE_KIND; kind < KIND_COUNT; kind++)
        if (among & BIT(kind) && builder->grammar->kinds[kind].base)
            bases |= BIT(kind);
    if (!bases || (bases & BIT(KIND_OBJECT) && builder_chance(builder, 55)))
        return KIND_OBJECT;
    return random_member(&builder->random, bases);
}

static int choose_among(Builder *builder, Variables classes, unsigned percent) {
    return classes && builder_chance(builder, percent) ? (int)random_member(&builder->random, classes)
                                                       : NO_CLASS;
}

/* A mixin must be unrelated to the first base, and agree with its layout and metaclass. */
static int choose_mixin(Builder *builder, int parent) {
    const Class *classes = builder->model.classes;
    int mixin = choose_among(builder, model_classes(&builder->model, BIT(KIND_OBJECT)), 30);
    const Class *info = &classes[mixin];
    return info->lineage & classes[parent].lineage || info->has_slots || info->metaclass ? NO_CLASS : mixin;
}

static Node *choose_bases(Builder *builder, Kind base, int parent) {
    Program *program = builder->program;
    if (parent == NO_CLASS && base == KIND_OBJECT)
        return NULL;
    Node *bases = parent == NO_CLASS ? expand_pattern(builder, builder->grammar->kinds[base].base)
                                     : node_variable(program, parent);
    int mixin = base == KIND_CLASS ? NO_CLASS : choose_mixin(builder, parent);
    if (mixin != NO_CLASS)
        list_insert(builder_chance(builder, 50) ? &bases : &bases->next, node_variable(program, mixin));
    return bases;
}

static Node *assign_member(Builder *builder, const Symbol *name, Sort sort) {
    Node *value = expand_sort(builder, sort);
    return node_pair(builder->program, OP_ASSIGN, value, node_named(builder->program, OP_LOCAL, name, NULL));
}

static Node *choose_members(Builder *builder, Kind base, const Node *bases) {
    const Kinds slotted =
        BIT(KIND_OBJECT) | BIT(KIND_LIST) | BIT(KIND_DICT) | BIT(KIND_STR) | BIT(KIND_FLOAT);
    bool extends_builtin = !bases || (bases->op == OP_BUILTIN && !bases->next);
    if (BIT(base) & slotted && extends_builtin && builder_chance(builder, 18))
        return assign_member(builder, &vocabulary[WORD___slots__], SORT_slots);
    Node *members = NULL;
    for (size_t i = 0; i < COUNT_OF(attribute_words); i++)
        if (builder_chance(builder, 20))
            list_insert(&members, assign_member(builder, &vocabulary[attribute_words[i]], SORT_class_value));
    return members;
}

static void add_hooks(Builder *builder, int class) {
    const Hooks metaclass_hooks = HOOK_BIT(HOOK___instancecheck__) | HOOK_BIT(HOOK___subclasscheck__) |
                                  HOOK_BIT(HOOK_mro) | HOOK_BIT(HOOK___del__) |
                                  HOOK_BIT(HOOK___getattribute__);
    Kind base = builder->model.classes[class].base;
    if (base != KIND_CLASS && builder_chance(builder, base == KIND_OBJECT ? 97 : 85))
        hook_define(builder, class, HOOK___hash__, NULL);
    Caller unknown = {.subject = NO_VARIABLE};
    if (builder_tends(builder, HABIT_FINALIZING, 0, 85))
        hook_define(builder, class, HOOK___del__, builder_chance(builder, 20) ? &unknown : NULL);
    for (unsigned count = random_below(&builder->random, 4); count; count--) {
        Hooks likely = builder_topic(builder)->hooks;
        Hook hook =
            random_hook(&builder->random, likely && builder_chance(builder, 85) ? likely : COMMON_HOOKS);
        if (base == KIND_CLASS && builder_chance(builder, 50))
            hook = random_hook(&builder->random, metaclass_hooks);
        if (builder->grammar->hooks[hook].bases & BIT(base))
            hook_define(builder, class, hook, builder_chance(builder, 25) ? &unknown : NULL);
    }
}

int class_define(Builder *builder, Kind base) {
    Program *program = builder->program;
    int parent = choose_among(builder, model_classes(&builder->model, BIT(base)), 45);
    bool is_root = parent == NO_CLASS && base != KIND_CLASS;
    int metaclass = choose_among(builder, is_root ? model_classes(&builder->model, BIT(KIND_CLASS)) : 0,
                                 builder_has_habit(builder, HABIT_METACLASSES) ? 85 : 50);
    Node *bases = choose_bases(builder, base, parent);
    builder->action.depth++;
    Node *members = choose_members(builder, base, bases);
    builder->action.depth--;
    int class = builder_spare(builder, CLASSES);

    Node *statement =
        node_named(program, OP_CLASS, &vocabulary[WORD_r0 + class], node_new(program, OP_GROUP));
    *list_end(&statement->child) = node_over(program, OP_GROUP, bases);
    *list_end(&statement->child) =
        metaclass == NO_CLASS ? node_new(program, OP_ABSENT) : node_variable(program, metaclass);
    *list_end(&statement->child) = node_over(program, OP_BLOCK, members);
    *list_end(&statement->child) = node_variable(program, class);
    builder_emit(builder, statement);
    add_hooks(builder, class);
    return class;
}
