/* Infers values from expressions, and follows assignments. */
#include "fuzzers/generate/model.h"

#include <string.h>

const Word attribute_words[3] = {WORD_x, WORD_y, WORD_z};

static const Kinds sequences = BIT(KIND_LIST) | BIT(KIND_TUPLE) | BIT(KIND_STR) | BIT(KIND_BYTES);

static Kinds yield_of(const Model *model, const Symbol *name) {
    return name->id < WORD_COUNT ? model->grammar->yields[name->id] : 0;
}

Hooks model_hooks_named(const Model *model, const Symbol *name) {
    return name->id < WORD_COUNT ? model->grammar->hooks_named[name->id] : 0;
}

static uint8_t attribute_bit(const Symbol *name) {
    for (unsigned i = 0; i < COUNT_OF(attribute_words); i++)
        if (name->id == attribute_words[i])
            return (uint8_t)BIT(i);
    return 0;
}

Variables variables_in(const Node *root) {
    int variable = variable_of(root);
    Variables variables = variable == NO_VARIABLE ? 0 : BIT(variable);
    for (const Node *child = root->child; child; child = child->next)
        variables |= variables_in(child);
    return variables;
}

void model_reset(Model *model, const Grammar *grammar) {
    model->grammar = grammar;
    model->bound = 0;
    memset(model->classes, 0, sizeof model->classes);
}

void model_bind(Model *model, int variable, Value value) {
    value.kinds &= ~BIT(KIND_REGISTER);
    value.kinds |= BIT(KIND_ANY) | (variable < REGISTER_COUNT ? BIT(KIND_REGISTER) : 0);
    Value *old = &model->values[variable];
    for (Kinds changed = old->kinds ^ value.kinds; changed; changed &= changed - 1)
        model->of_kind[__builtin_ctzll(changed)] ^= BIT(variable);
    model->of_class[old->class] &= ~BIT(variable);
    model->of_class[value.class] |= BIT(variable);
    model->definers = (model->definers & ~BIT(variable)) | (Variables)(value.defines == variable) << variable;
    *old = value;
    model->bound |= BIT(variable);
}

static void rebind(Model *model, const Value *old, Value value) {
    model_bind(model, (int)(old - model->values), value);
}

static void forget_keys(Model *model, const Value *container) {
    Value value = *container;
    value.kinds &= ~BIT(KIND_KEYS);
    rebind(model, container, value);
}

Variables model_of_kinds(const Model *model, Kinds kinds) {
    Variables found = 0;
    for (; kinds; kinds &= kinds - 1)
        found |= model->of_kind[__builtin_ctzll(kinds)];
    return found & model->bound;
}

Variables model_instances(const Model *model, Hooks hooks, Variables ancestors) {
    Variables found = 0;
    for (int variable = FIRST_CLASS; variable < FIRST_FUNCTION; variable++) {
        const Class *class = &model->classes[variable];
        found |= (class->hooks & hooks) | (class->lineage & ancestors) ? model->of_class[variable] : 0;
    }
    return found & model->bound;
}

static Value *bound_value(Model *model, const Node *node) {
    int variable = variable_of(node);
    return variable != NO_VARIABLE && model->bound & BIT(variable) ? &model->values[variable] : NULL;
}

Variables model_neighbours(const Model *model, Variables variables) {
    Variables found = 0;
    for (variables &= model->bound; variables; variables &= variables - 1) {
        const Value *value = &model->values[__builtin_ctzll(variables)];
        found |= value->related | model->classes[value->class].lineage;
    }
    return found;
}

Variables model_classes(const Model *model, Kinds bases) {
    Variables found = model->definers & model->bound & CLASSES;
    for (int class = FIRST_CLASS; bases != TYPE_KINDS && class < FIRST_FUNCTION; class ++)
        found &= ~((~bases >> model->classes[class].base & 1) << class);
    return found;
}

/* Expressions */

Value model_instance(const Model *model, int class) {
    const Class *info = &model->classes[class];
    return (Value){.kinds = model_instance_kinds(info), .builtin = info->builtin, .class = (uint8_t) class};
}

static Value with_contents(Value value, Value source) {
    value.kinds |= source.kinds & BIT(KIND_KEYS);
    value.display = source.display;
    value.added = source.added;
    value.length = source.length;
    return value;
}

static Value infer_display(const Model *model, const Node *display, Kind kind) {
    Value value = {.kinds = BIT(kind) | BIT(KIND_KEYS), .display = display};
    bool holds_anything = kind == KIND_LIST || kind == KIND_TUPLE;
    for (const Node *item = display->child; item; item = item->next) {
        value.length++;
        if (holds_anything && !(model_infer(model, item).kinds & BIT(KIND_KEY))) {
            value.kinds &= ~BIT(KIND_KEYS);
            holds_anything = false;
        }
    }
    if (kind == KIND_TUPLE && value.kinds & BIT(KIND_KEYS))
        value.kinds |= BIT(KIND_KEY);
    return value;
}

static Value infer_call(const Model *model, const Node *callee) {
    Value value = {0};
    if (callee->op == OP_BUILTIN) {
        value.kinds = yield_of(model, callee->symbol);
        value.builtin = value.kinds ? (uint16_t)callee->symbol->id : 0;
    } else {
        int class = model_infer(model, callee).defines;
        if (class != NO_CLASS)
            value = model_instance(model, class);
    }
    const Node *argument = callee->next;
    if (!argument)
        return value;
    if (value.kinds & BIT(KIND_RANGE) && argument->op == OP_INT)
        value.length = (uint8_t)argument->number;
    else if (value.kinds & (sequences | BIT(KIND_DICT) | BIT(KIND_SET) | BIT(KIND_FROZENSET)))
        value = with_contents(value, model_infer(model, argument));
    if (value.builtin == WORD_tuple && value.class == NO_CLASS && value.kinds & BIT(KIND_KEYS))
        value.kinds |= BIT(KIND_KEY);
    return value;
}

static Value infer_member(const Model *model, const Node *node) {
    if (node->symbol->id == WORD___new__ && node->op == OP_CALL_METHOD && node->child->next)
        return infer_call(model, node->child->next);
    Kinds kinds = yield_of(model, node->symbol);
    if (!kinds)
        return (Value){0};
    Value receiver = model_infer(model, node->child);
    if (kinds & BIT(KIND_SAME))
        return with_contents((Value){.kinds = receiver.kinds & TYPE_KINDS}, receiver);
    if (node->symbol->id == WORD___dict__ && receiver.kinds & BIT(KIND_CLASS))
        kinds = BIT(KIND_MAPPINGPROXY);
    if (node->symbol->id == WORD_keys)
        return with_contents((Value){.kinds = kinds}, receiver);
    if (node->symbol->id == WORD_items)
        return (Value){.kinds = kinds, .display = receiver.display, .added = receiver.added};
    return (Value){.kinds = kinds};
}

static Value infer_item(const Model *model, const Node *container) {
    if (container->next->op != OP_SLICE)
        return (Value){0};
    return (Value){.kinds = model_infer(model, container).kinds & (sequences | BIT(KIND_KEYS))};
}

static Kinds kinds_made_by(Op op) {
    static const Kinds kinds[OP_COUNT] = {
        [OP_NONE] = BIT(KIND_KEY),
        [OP_TRUE] = BIT(KIND_INT) | BIT(KIND_KEY),
        [OP_FALSE] = BIT(KIND_INT) | BIT(KIND_KEY),
        [OP_INT] = BIT(KIND_INT) | BIT(KIND_KEY),
        [OP_BIG_INT] = BIT(KIND_INT) | BIT(KIND_KEY),
        [OP_FLOAT] = BIT(KIND_FLOAT) | BIT(KIND_KEY),
        [OP_STR] = BIT(KIND_STR) | BIT(KIND_KEY) | BIT(KIND_KEYS),
        [OP_BYTES] = BIT(KIND_BYTES) | BIT(KIND_KEY) | BIT(KIND_KEYS),
        [OP_SLICE] = BIT(KIND_SLICE),
        [OP_LAMBDA] = BIT(KIND_FUNCTION),
        [OP_CELL] = BIT(KIND_CELL),
        [OP_WEAKREF] = BIT(KIND_WEAKREF),
        [OP_PROXY] = BIT(KIND_PROXY),
        [OP_REPR] = BIT(KIND_TEXT),
        [OP_STR_OF] = BIT(KIND_TEXT),
        [OP_ASCII] = BIT(KIND_TEXT),
        [OP_FORMAT] = BIT(KIND_TEXT),
        [OP_F_STRING] = BIT(KIND_TEXT),
        [OP_LIST_COMP] = BIT(KIND_LIST),
        [OP_SET_COMP] = BIT(KIND_SET),
        [OP_DICT_COMP] = BIT(KIND_DICT),
    };
    return kinds[op];
}

Value model_infer(const Model *model, const Node *expression) {
    int variable = variable_of(expression);
    if (variable != NO_VARIABLE)
        return model->bound & BIT(variable) ? model->values[variable] : (Value){0};
    switch (expression->op) {
    case OP_TUPLE:
        return infer_display(model, expression, KIND_TUPLE);
    case OP_LIST:
        return infer_display(model, expression, KIND_LIST);
    case OP_SET:
        return infer_display(model, expression, KIND_SET);
    case OP_DICT:
        return infer_display(model, expression, KIND_DICT);
    case OP_CALL:
        return infer_call(model, expression->child);
    case OP_CALL_METHOD:
    case OP_ATTR:
        return infer_member(model, expression);
    case OP_ITEM:
        return infer_item(model, expression->child);
    case OP_ITER:
        return with_contents((Value){.kinds = BIT(KIND_ITERATOR)}, model_infer(model, expression->child));
    default:
        return (Value){.kinds = kinds_made_by(expression->op)};
    }
}

/* Classes */

void model_add_method(Model *model, int class, const Symbol *name) {
    Class *info = &model->classes[class];
    info->own_hooks |= model_hooks_named(model, name);
    info->hooks |= info->own_hooks;
    if (info->own_hooks & HOOK_BIT(HOOK___eq__) && !(info->own_hooks & HOOK_BIT(HOOK___hash__)))
        info->hooks &= ~HOOK_BIT(HOOK___hash__);
}

static void inherit(const Model *model, Class *info, const Node *base) {
    const Class *parent = &model->classes[model_infer(model, base).defines];
    Kinds builtin = base->op == OP_BUILTIN ? yield_of(model, base->symbol) & TYPE_KINDS : 0;
    if (base->op == OP_BUILTIN && base->symbol->id == WORD_str) /* a call of it only yields text */
        builtin = BIT(KIND_STR);
    if (builtin && model->grammar->kinds[__builtin_ctzll(builtin)].base) {
        info->base = (Kind)__builtin_ctzll(builtin);
        info->builtin = (uint16_t)base->symbol->id;
    }
    if (!parent->lineage)
        return;
    if (parent->base != KIND_OBJECT) {
        info->base = parent->base;
        info->builtin = parent->builtin;
    }
    info->hooks |= parent->hooks;
    info->lineage |= parent->lineage;
    info->attributes |= parent->attributes;
    info->has_slots |= parent->has_slots;
    if (parent->metaclass != NO_CLASS)
        info->metaclass = parent->metaclass;
}

static void observe_class_body(Model *model, int class, const Node *body) {
    for (const Node *member = body->child; member; member = member->next) {
        if (member->op == OP_DEF) {
            model_add_method(model, class, member->symbol);
        } else if (member->op == OP_ASSIGN && is_variable(member->child->next)) {
            const Symbol *name = member->child->next->symbol;
            model->classes[class].attributes |= attribute_bit(name);
            model->classes[class].has_slots |= name->id == WORD___slots__;
        }
    }
}

static void observe_class(Model *model, Node *statement, int variable) {
    Value value = {.kinds = BIT(KIND_CLASS)};
    if (BIT(variable) & CLASSES) {
        const Node *bases = node_child(statement, 1), *metaclass = bases->next;
        Class info = {.statement = statement, .base = KIND_OBJECT, .lineage = BIT(variable)};
        info.metaclass = model_infer(model, metaclass).defines;
        for (const Node *base = bases->child; base; base = base->next)
            inherit(model, &info, base);
        model->classes[variable] = info;
        observe_class_body(model, variable, metaclass->next);
        value.defines = (uint8_t)variable;
        value.class = info.metaclass;
        value.related = info.lineage;
    }
    model_bind(model, variable, value);
}

/* Statements */

static void observe_attribute(Model *model, Value *owner, const Symbol *name, bool present) {
    uint8_t *attributes = owner->defines ? &model->classes[owner->defines].attributes : &owner->attributes;
    *attributes = present ? *attributes | attribute_bit(name) : *attributes & ~attribute_bit(name);
    if (owner->defines) {
        Hooks *hooks = &model->classes[owner->defines].hooks;
        *hooks = present ? *hooks | model_hooks_named(model, name) : *hooks & ~model_hooks_named(model, name);
    }
}

static void observe_insertion(Model *model, Value *container, const Node *item) {
    container->added = item;
    container->length++;
    if (container->kinds & BIT(KIND_LIST) && !(model_infer(model, item).kinds & BIT(KIND_KEY)))
        forget_keys(model, container);
}

static void observe_store(Model *model, const Node *target, Value value) {
    int variable = variable_of(target);
    if (variable != NO_VARIABLE) {
        model_bind(model, variable, value);
        return;
    }
    if (target->op == OP_UNPACK || target->op == OP_REST) {
        for (const Node *part = target->child; part; part = part->next)
            observe_store(model, part, (Value){0});
        return;
    }
    Value *owner = target->child ? bound_value(model, target->child) : NULL;
    if (!owner)
        return;
    owner->related |= value.related;
    if (target->op == OP_ATTR)
        observe_attribute(model, owner, target->symbol, true);
    else if (target->op == OP_ITEM && owner->kinds & BIT(KIND_DICT))
        observe_insertion(model, owner, target->child->next);
    else if (owner->kinds & BIT(KIND_LIST) && !(value.kinds & BIT(KIND_KEY)))
        forget_keys(model, owner);
}

static void observe_deletion(Model *model, const Node *target) {
    int variable = variable_of(target);
    Value *owner = target->op == OP_ATTR ? bound_value(model, target->child) : NULL;
    if (variable != NO_VARIABLE)
        model->bound &= ~BIT(variable);
    else if (owner)
        observe_attribute(model, owner, target->symbol, false);
}

static void observe_method_call(Model *model, const Node *call) {
    Value *receiver = bound_value(model, call->child);
    if (!receiver)
        return;
    receiver->related |= variables_in(call);
    const Node *argument = call->child->next;
    uint32_t word = call->symbol->id;
    if (word == WORD_clear)
        rebind(model, receiver, with_contents(*receiver, (Value){.kinds = BIT(KIND_KEYS)}));
    else if (argument && (word == WORD_append || word == WORD_add || word == WORD_setdefault))
        observe_insertion(model, receiver, argument);
    else if (argument && receiver->kinds & BIT(KIND_LIST) && word != WORD_index && word != WORD_count)
        forget_keys(model, receiver);
}

static void observe_assignment(Model *model, const Node *source) {
    Value value = model_infer(model, source);
    value.related |= variables_in(source);
    if (!is_variable(source))
        value.source = source;
    for (const Node *target = source->next; target; target = target->next)
        observe_store(model, target, value);
}

/* The expression may mention parameters, which are gone afterwards. */
void model_observe_hook_store(Model *model, const Node *expression, int variable) {
    Value value = {.kinds = model_infer(model, expression).kinds};
    value.related = variables_in(expression) & (BIT(GLOBAL_COUNT) - 1);
    model_bind(model, variable, value);
}

static void observe_definition(Model *model, Node *statement) {
    int variable = variable_bound_by(statement);
    if (variable == NO_VARIABLE)
        return;
    if (statement->child->child)
        model_bind(model, variable, (Value){0});
    else if (statement->op == OP_DEF)
        model_bind(model, variable, (Value){.kinds = BIT(KIND_FUNCTION)});
    else
        observe_class(model, statement, variable);
}

void model_observe(Model *model, Node *statement) {
    statement = unguarded(statement);
    if (!statement->child)
        return;
    if (statement->child->op == OP_CALL_METHOD)
        observe_method_call(model, statement->child);
    if (statement->op == OP_ASSIGN)
        observe_assignment(model, statement->child);
    else if (statement->op == OP_DELETE)
        observe_deletion(model, statement->child);
    else if (statement->op == OP_FOR || statement->op == OP_WITH)
        observe_store(model, statement->child->next, (Value){0});
    else if (statement->op == OP_DEF || statement->op == OP_CLASS)
        observe_definition(model, statement);
}
