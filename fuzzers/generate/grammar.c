/* Loads the tables under grammar/. */
#include "fuzzers/generate/grammar.h"

#include "fuzzers/generate/mutate.h"
#include "fuzzers/program/text.h"
#include "fuzzers/program/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EMPHASIS =
        4 /* over an action that is in focus only by its hooks, or by another operand than its subject */
};

typedef struct Loader {
    Grammar *grammar;
    uint32_t families; /* in focus */
    TopicInfo *topic;
} Loader;

static const char *const kind_names[KIND_COUNT] = {
#define KIND(NAME, name, homes, base) [KIND_##NAME] = #name,
#include "fuzzers/generate/grammar/kinds.def"
#undef KIND
};

static const struct {
    const char *label;
    Family family;
} hook_rows[HOOK_COUNT] = {
#define HOOK(label, name, family, decorator, parameters, bases, inherited, endings)                          \
    [HOOK_##label] = {#label, FAMILY_##family},
#include "fuzzers/generate/grammar/hooks.def"
#undef HOOK
};

/* A word in a list. */
typedef struct Token {
    const char *text;
    size_t size;
} Token;

static bool next_token(const char **list, Token *token) {
    token->text = *list + strspn(*list, " :+");
    token->size = strcspn(token->text, " :+");
    *list = token->text + token->size;
    return token->size > 0;
}

static bool token_is(Token token, const char *name) {
    return strncmp(name, token.text, token.size) == 0 && !name[token.size];
}

static Hook find_hook(Token token) {
    Hook hook = 0;
    while (hook < HOOK_COUNT && !token_is(token, hook_rows[hook].label))
        hook++;
    return hook;
}

static _Noreturn void fail_on(Token token) {
    fprintf(stderr, "objfuzz: grammar: unknown name \"%.*s\"\n", (int)token.size, token.text);
    abort();
}

static Kind kind_named(Token token) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (token_is(token, kind_names[kind]))
            return kind;
    fail_on(token);
}

static Kinds parse_kinds(const char *list) {
    Kinds kinds = 0;
    for (Token token; next_token(&list, &token);)
        kinds |= BIT(kind_named(token));
    return kinds;
}

static const Symbol *word_named(Grammar *grammar, Token token) {
    const Symbol *symbol = program_symbol(grammar->store, token.text, token.size);
    if (symbol->id >= WORD_COUNT)
        fail_on(token);
    return symbol;
}

/* A list's capacity is the power of two at or above its count. */
static void add_copies(Grammar *grammar, WeightedList *list, const Rule *rule, unsigned copies) {
    for (unsigned i = 0; i < copies; i++) {
        if ((list->count & (list->count - 1)) == 0) {
            const Rule **larger = program_alloc(grammar->store, (2 * list->count + 1) * sizeof(const Rule *));
            for (unsigned j = 0; j < list->count; j++)
                larger[j] = list->rules[j];
            list->rules = larger;
        }
        list->rules[list->count++] = rule;
    }
}

static void add_rule(Grammar *grammar, WeightedList *list, const Rule *rule) {
    add_copies(grammar, list, rule, rule->pattern.weight);
}

static Rule *parse_rule(Grammar *grammar, const char **text) {
    Rule *rule = program_alloc(grammar->store, sizeof *rule);
    rule->pattern = pattern_parse(grammar->store, text);
    return rule;
}

static void add_alternatives(Grammar *grammar, WeightedList *list, const char *alternatives) {
    while (*alternatives)
        add_rule(grammar, list, parse_rule(grammar, &alternatives));
}

static void load_sort(Grammar *grammar, Sort sort, const char *accepts, unsigned reuse, const char *text) {
    SortInfo *info = &grammar->sorts[sort];
    for (Token token; next_token(&accepts, &token);) {
        Hook hook = find_hook(token);
        if (hook < HOOK_COUNT)
            info->hooks |= HOOK_BIT(hook);
        else
            info->kinds |= BIT(kind_named(token));
    }
    info->reuse = reuse;
    add_alternatives(grammar, &info->alternatives, text);
}

static void load_kind(Grammar *grammar, Kind kind, Sort sort, uint16_t homes, const char *base) {
    KindInfo *info = &grammar->kinds[kind];
    info->sort = sort;
    info->homes = homes;
    if (base) {
        info->base = pattern_parse(grammar->store, &base).first;
        add_alternatives(grammar, &info->constructors, base);
    }
}

static void load_yields(Grammar *grammar, const char *kinds, const char *names) {
    for (Token token; next_token(&names, &token);)
        grammar->yields[word_named(grammar, token)->id] = parse_kinds(kinds);
}

static void load_fields(Grammar *grammar, Sort sort, const char *names) {
    for (Token token; next_token(&names, &token);)
        grammar->fields[word_named(grammar, token)->id] = sort;
}

static void load_hook_signature(Grammar *grammar, Hook hook, const char *name, const char *decorator,
                                const char *parameters) {
    HookInfo *info = &grammar->hooks[hook];
    info->name = word_named(grammar, (Token){name, strlen(name)});
    info->decorator = decorator ? word_named(grammar, (Token){decorator, strlen(decorator)}) : NULL;
    grammar->hooks_named[info->name->id] |= HOOK_BIT(hook);
    char lambda[80];
    snprintf(lambda, sizeof lambda, "lambda %s: None", parameters);
    info->parameters = pattern_parse(grammar->store, &(const char *){lambda}).first->child;
}

static void load_hook_behaviour(Grammar *grammar, Hook hook, const char *bases, const char *inherited,
                                const char *endings) {
    HookInfo *info = &grammar->hooks[hook];
    info->bases = *bases ? parse_kinds(bases) : TYPE_KINDS;
    info->inherited = parse_kinds(inherited);
    add_alternatives(grammar, &info->endings, endings);
}

static Hook hook_named(Token token) {
    Hook hook = find_hook(token);
    if (hook == HOOK_COUNT)
        fail_on(token);
    return hook;
}

static void load_refusals(Grammar *grammar, const char *labels, const char *alternatives) {
    for (Token token; next_token(&labels, &token);)
        add_alternatives(grammar, &grammar->hooks[hook_named(token)].refusals, alternatives);
}

static void load_provocations(Grammar *grammar, const char *labels, const char *alternatives) {
    for (Token token; next_token(&labels, &token);)
        add_alternatives(grammar, &grammar->hooks[hook_named(token)].provocations, alternatives);
}

static unsigned parse_entries(const char *list, Entry *entries) {
    unsigned count = 0;
    for (Token token; next_token(&list, &token); count++) {
        entries[count] = (Entry){.hook = hook_named(token), .base = KIND_ANY};
        if (*list == ':' && next_token(&list, &token))
            entries[count].base = kind_named(token);
        while (*list == '+' && next_token(&list, &token))
            entries[count].needs |= HOOK_BIT(hook_named(token));
    }
    return count;
}

/* A method call says little by its family, so the hooks that it enters speak for it too. */
static uint32_t families_of(const Pattern *pattern) {
    uint32_t families = 0;
    for (; pattern; pattern = pattern->next)
        families |= 1u << op_table[pattern->op].family | families_of(pattern->child);
    return families;
}

static Kinds kinds_of_holes(const Grammar *grammar, const Pattern *pattern) {
    Kinds kinds = 0;
    for (; pattern; pattern = pattern->next)
        kinds |= pattern->hole && pattern->hole != HOLE_SUBJECT ? grammar->sorts[pattern->sort].kinds
                                                                : kinds_of_holes(grammar, pattern->child);
    return kinds;
}

/* What the focus multiplies the rule's weight by; 0 leaves it out. */
static unsigned emphasis_of(const Loader *loader, const Rule *rule) {
    const Grammar *grammar = loader->grammar;
    if (!loader->families && !grammar->focus)
        return 1;
    Kinds subjects = rule->pattern.has_subject ? grammar->sorts[rule->pattern.subject].kinds : 0;
    if (loader->families & families_of(rule->pattern.first) || grammar->focus & subjects)
        return EMPHASIS;
    for (unsigned i = 0; i < rule->entry_count; i++)
        if (loader->families >> hook_rows[rule->entries[i].hook].family & 1)
            return 1;
    return (grammar->focus & kinds_of_holes(grammar, rule->pattern.first)) ||
           (grammar->focus && subjects & BIT(KIND_ANY));
}

static void add_to_topic(Loader *loader, const Rule *rule) {
    unsigned emphasis = emphasis_of(loader, rule);
    if (!emphasis)
        return;
    loader->topic->hooks |= rule->hooks;
    add_copies(loader->grammar, &loader->topic->actions, rule, emphasis * rule->pattern.weight);
    /* Each pair of an action and a hook is a place of its own to go wrong, however common the action is. */
    unsigned pairs = count_hooks(rule->hooks);
    add_copies(loader->grammar, &loader->topic->reentrant, rule,
               rule->pattern.weight > 2 ? 2 * pairs : pairs);
}

static void add_to_kinds(Grammar *grammar, const Rule *rule, Purpose purpose) {
    Kinds kinds = rule->pattern.has_subject ? grammar->sorts[rule->pattern.subject].kinds : 0;
    grammar->served[purpose] |= kinds;
    for (; kinds; kinds &= kinds - 1)
        add_rule(grammar, &grammar->kinds[__builtin_ctzll(kinds)].actions[purpose], rule);
}

static void load_actions(Loader *loader, Purpose purpose, const char *enters, const char *alternatives) {
    Grammar *grammar = loader->grammar;
    Entry *entries = program_alloc(grammar->store, (strlen(enters) / 2 + 1) * sizeof *entries);
    unsigned entry_count = parse_entries(enters, entries);
    while (*alternatives) {
        Rule *rule = parse_rule(grammar, &alternatives);
        rule->may_run_in_hook = true;
        rule->entries = entries;
        rule->entry_count = entry_count;
        rule->kinds = kinds_of_holes(grammar, rule->pattern.first) |
                      (rule->pattern.has_subject ? grammar->sorts[rule->pattern.subject].kinds : 0);
        for (unsigned i = 0; i < entry_count; i++)
            rule->hooks |= HOOK_BIT(entries[i].hook);
        add_to_topic(loader, rule);
        for (Purpose implied = PURPOSE_USE; implied <= purpose; implied++)
            add_to_kinds(grammar, rule, implied);
    }
}

static void load_preparations(Grammar *grammar, const char *alternatives) {
    while (*alternatives)
        add_to_kinds(grammar, parse_rule(grammar, &alternatives), PURPOSE_PREPARE);
}

static void load_observations(Loader *loader, const char *alternatives) {
    while (*alternatives)
        add_to_topic(loader, parse_rule(loader->grammar, &alternatives));
}

static void load_operands(Grammar *grammar) {
    for (Word word = 0; word < WORD_COUNT; word++)
        grammar->fields[word] = SORT_common_field;
#define SORT(name, accepts, reuse, alternatives)                                                             \
    load_sort(grammar, SORT_##name, accepts, reuse, alternatives);
#define COMPUTED(name)
#include "fuzzers/generate/grammar/sorts.def"
#define KIND(NAME, name, homes, base) load_kind(grammar, KIND_##NAME, SORT_##name, homes, base);
#define YIELDS(kinds, names) load_yields(grammar, kinds, names);
#define FIELDS(sort, names) load_fields(grammar, SORT_##sort, names);
#include "fuzzers/generate/grammar/kinds.def"
#define HOOK(label, name, family, decorator, parameters, bases, inherited, endings)                          \
    load_hook_signature(grammar, HOOK_##label, name, decorator, parameters);                                 \
    load_hook_behaviour(grammar, HOOK_##label, bases, inherited, endings);
#define REFUSES(labels, alternatives) load_refusals(grammar, labels, alternatives);
#define PROVOKES(labels, alternatives) load_provocations(grammar, labels, alternatives);
#include "fuzzers/generate/grammar/hooks.def"
}

static void load_topics(Loader *loader) {
#define TOPIC(name, topic_weight)                                                                            \
    loader->topic = &loader->grammar->topics[TOPIC_##name];                                                  \
    loader->topic->weight = topic_weight;
#define USES(enters, alternatives) load_actions(loader, PURPOSE_USE, enters, alternatives);
#define DISTURBS(enters, alternatives) load_actions(loader, PURPOSE_DISTURB, enters, alternatives);
#define RELEASES(enters, alternatives) load_actions(loader, PURPOSE_RELEASE, enters, alternatives);
#define PREPARES(alternatives) load_preparations(loader->grammar, alternatives);
#define OBSERVES(alternatives) load_observations(loader, alternatives);
#include "fuzzers/generate/grammar/actions.def"
}

uint64_t focus_named(const char *list) {
    uint64_t focus = 0;
    for (Family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
        focus |= list_has(list, family_names[family]) ? BIT(family) : 0;
    for (Kind kind = FIRST_TYPE_KIND; kind < KIND_COUNT; kind++)
        focus |= list_has(list, kind_names[kind]) ? BIT(FAMILY_COUNT + kind) : 0;
    return focus;
}

Grammar *grammar_new(uint64_t focus) {
    Program *store = program_new();
    Grammar *grammar = program_alloc(store, sizeof *grammar);
    grammar->store = store;
    grammar->focus = focus >> FAMILY_COUNT & TYPE_KINDS;
    load_operands(grammar);
    uint32_t counted_families = (1u << FAMILY_COUNT) - 1 - (1u << FAMILY_NONE);
    load_topics(&(Loader){.grammar = grammar, .families = focus & counted_families});
    /* With types in focus, a topic weighs as much as it has to do with them. */
    for (TopicInfo *topic = grammar->topics; topic < grammar->topics + TOPIC_COUNT; topic++)
        topic->weight *= grammar->focus ? topic->actions.count : topic->actions.count != 0;
    return grammar;
}

void grammar_free(Grammar *grammar) {
    program_free(grammar->store);
}
