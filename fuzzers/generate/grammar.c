/* Loads the tables under grammar/. */
#include "fuzzers/generate/grammar.h"

#include "fuzzers/program/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OWN_FAMILY_EMPHASIS = 4 /* over an action that is in focus only by its hooks */
};

typedef struct Loader {
    Grammar *grammar;
    uint32_t focus;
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

/* An urn's capacity is the power of two at or above its count. */
static void urn_add_copies(Grammar *grammar, Urn *urn, const Rule *rule, unsigned copies) {
    for (unsigned i = 0; i < copies; i++) {
        if ((urn->count & (urn->count - 1)) == 0) {
            const Rule **larger = program_alloc(grammar->store, (2 * urn->count + 1) * sizeof(const Rule *));
            for (unsigned j = 0; j < urn->count; j++)
                larger[j] = urn->rules[j];
            urn->rules = larger;
        }
        urn->rules[urn->count++] = rule;
    }
}

static void urn_add(Grammar *grammar, Urn *urn, const Rule *rule) {
    urn_add_copies(grammar, urn, rule, rule->pattern.weight);
}

static Rule *parse_rule(Grammar *grammar, const char **text) {
    Rule *rule = program_alloc(grammar->store, sizeof *rule);
    rule->pattern = pattern_parse(grammar->store, text);
    return rule;
}

static void fill_urn(Grammar *grammar, Urn *urn, const char *alternatives) {
    while (*alternatives)
        urn_add(grammar, urn, parse_rule(grammar, &alternatives));
}

static void load_sort(Grammar *grammar, Sort sort, const char *accepts, unsigned reuse, const char *text) {
    SortInfo *info = &grammar->sorts[sort];
    for (Token token; next_token(&accepts, &token);) {
        Hook hook = find_hook(token);
        if (hook < HOOK_COUNT)
            info->hooks |= BIT(hook);
        else
            info->kinds |= BIT(kind_named(token));
    }
    info->reuse = reuse;
    fill_urn(grammar, &info->alternatives, text);
}

static void load_kind(Grammar *grammar, Kind kind, Sort sort, uint16_t homes, const char *base) {
    KindInfo *info = &grammar->kinds[kind];
    info->sort = sort;
    info->homes = homes;
    if (base) {
        info->base = pattern_parse(grammar->store, &base).first;
        fill_urn(grammar, &info->constructors, base);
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
    grammar->hooks_named[info->name->id] |= BIT(hook);
    char lambda[80];
    snprintf(lambda, sizeof lambda, "lambda %s: None", parameters);
    info->parameters = pattern_parse(grammar->store, &(const char *){lambda}).first->child;
}

static void load_hook_behaviour(Grammar *grammar, Hook hook, const char *bases, const char *inherited,
                                const char *endings) {
    HookInfo *info = &grammar->hooks[hook];
    info->bases = *bases ? parse_kinds(bases) : TYPE_KINDS;
    info->inherited = parse_kinds(inherited);
    fill_urn(grammar, &info->endings, endings);
}

static Hook hook_named(Token token) {
    Hook hook = find_hook(token);
    if (hook == HOOK_COUNT)
        fail_on(token);
    return hook;
}

static void load_refusals(Grammar *grammar, const char *labels, const char *alternatives) {
    for (Token token; next_token(&labels, &token);)
        fill_urn(grammar, &grammar->hooks[hook_named(token)].refusals, alternatives);
}

static void load_provocations(Grammar *grammar, const char *labels, const char *alternatives) {
    for (Token token; next_token(&labels, &token);)
        fill_urn(grammar, &grammar->hooks[hook_named(token)].provocations, alternatives);
}

static unsigned parse_entries(const char *list, Entry *entries) {
    unsigned count = 0;
    for (Token token; next_token(&list, &token); count++) {
        entries[count] = (Entry){.hook = hook_named(token), .base = KIND_ANY};
        if (*list == ':' && next_token(&list, &token))
            entries[count].base = kind_named(token);
        while (*list == '+' && next_token(&list, &token))
            entries[count].needs |= BIT(hook_named(token));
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

static void add_to_topic(Loader *loader, const Rule *rule) {
    uint32_t families = families_of(rule->pattern.first);
    unsigned emphasis = loader->focus & families ? OWN_FAMILY_EMPHASIS : 1;
    for (unsigned i = 0; i < rule->entry_count; i++)
        families |= 1u << hook_rows[rule->entries[i].hook].family;
    if (loader->focus && !(loader->focus & families))
        return;
    loader->topic->hooks |= rule->hooks;
    urn_add_copies(loader->grammar, &loader->topic->actions, rule, emphasis * rule->pattern.weight);
    /* Each pair of an action and a hook is a place of its own to go wrong, however common the action is. */
    unsigned pairs = (unsigned)__builtin_popcountll(rule->hooks);
    urn_add_copies(loader->grammar, &loader->topic->reentrant, rule,
                   rule->pattern.weight > 2 ? 2 * pairs : pairs);
}

static void add_to_kinds(Grammar *grammar, const Rule *rule, Purpose purpose) {
    Kinds kinds = rule->pattern.has_subject ? grammar->sorts[rule->pattern.subject].kinds : 0;
    grammar->served[purpose] |= kinds;
    for (; kinds; kinds &= kinds - 1)
        urn_add(grammar, &grammar->kinds[__builtin_ctzll(kinds)].actions[purpose], rule);
}

static void load_actions(Loader *loader, Purpose purpose, const char *enters, const char *alternatives) {
    Grammar *grammar = loader->grammar;
    Entry *entries = program_alloc(grammar->store, (strlen(enters) / 2 + 1) * sizeof *entries);
    unsigned entry_count = parse_entries(enters, entries);
    while (*alternatives) {
        Rule *rule = parse_rule(grammar, &alternatives);
        rule->entries = entries;
        rule->entry_count = entry_count;
        for (unsigned i = 0; i < entry_count; i++)
            rule->hooks |= BIT(entries[i].hook);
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

Grammar *grammar_new(uint32_t focus) {
    Program *store = program_new();
    Grammar *grammar = program_alloc(store, sizeof *grammar);
    grammar->store = store;
    load_operands(grammar);
    uint32_t counted_families = (1u << FAMILY_COUNT) - 1 - (1u << FAMILY_NONE);
    load_topics(&(Loader){.grammar = grammar, .focus = focus & counted_families});
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (!grammar->topics[topic].actions.count)
            grammar->topics[topic].weight = 0;
    return grammar;
}

void grammar_free(Grammar *grammar) {
    program_free(grammar->store);
}
