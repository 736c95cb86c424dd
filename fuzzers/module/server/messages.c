#include "fuzzers/module/server/messages.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LETTERS_HEEDED = 40
};

uint64_t wording_of(const char *message) {
    uint64_t hash = 0;
    bool is_quoted = false;
    for (const char *at = message; *at && at < message + LETTERS_HEEDED && !strchr(",:(<", *at); at++) {
        is_quoted ^= *at == '\'' || *at == '"';
        if (!is_quoted && isalpha(*at))
            hash = hash * 31 + (uint8_t)*at;
    }
    return hash * 31 + argument_named_in(message);
}

bool is_about_argument_count(const char *message) {
    bool counts = strstr(message, " given") || strstr(message, "arguments, got ") ||
                  strstr(message, "argument, got ") || strstr(message, "missing ") ||
                  strstr(message, "takes ");
    return counts && strstr(message, " arg") && !strstr(message, "keyword");
}

bool is_about_unknown_keyword(const char *message) {
    return strstr(message, "keyword") &&
           (strstr(message, "unexpected") || strstr(message, "invalid") || strstr(message, "no keyword"));
}

unsigned argument_named_in(const char *message) {
    const char *word = strstr(message, "argument ");
    word = word ? word : strstr(message, "arg ");
    return word ? (unsigned)strtoul(strchr(word, ' '), NULL, 10) : 0;
}

static bool is_name_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool ends_with(const char *start, const char *end, const char *text) {
    size_t size = strlen(text);
    return (size_t)(end - start) >= size && memcmp(end - size, text, size) == 0;
}

static bool is_given_at(const char *message, const char *start, const char *end) {
    while (start > message && (is_name_letter(start[-1]) || strchr(".'\"", start[-1])))
        start--;
    return strncmp(end, "' object", strlen("' object")) == 0 ||
           strncmp(end, " found", strlen(" found")) == 0 ||
           (ends_with(message, start, "not ") && !ends_with(message, start, "is not ")) ||
           ends_with(message, start, "got ") || ends_with(message, start, "of type ") ||
           ends_with(message, start, "type: ");
}

static bool has_word(const char *message, const char *word, bool as_given) {
    size_t size = strlen(word);
    for (const char *at = message; size && (at = strstr(at, word)); at++) {
        const char *end = at + size + (at[size] == 's' && !as_given);
        if ((at == message || !is_name_letter(at[-1])) && !is_name_letter(*end) && *end != '(' &&
            *end != '.' && is_given_at(message, at, end) == as_given)
            return true;
    }
    return false;
}

bool names_as_given(const char *message, const char *type) {
    return has_word(message, type, true);
}

bool names_as_wanted(const char *message, const char *word) {
    return has_word(message, word, false);
}

size_t next_quoted_name(const char **at, const char **name) {
    for (const char *quote; (quote = strpbrk(*at, "'\""));) {
        const char *end = *name = quote + 1;
        while (is_name_letter(*end))
            end++;
        bool is_closed = *end == *quote && end > *name && !isdigit(**name);
        *at = end + is_closed;
        if (is_closed && strncmp(*at, " object", strlen(" object")) != 0)
            return (size_t)(end - *name);
    }
    return 0;
}

size_t next_word(const char **at, const char **word) {
    while (**at && !is_name_letter(**at))
        ++*at;
    for (*word = *at; is_name_letter(**at);)
        ++*at;
    return (size_t)(*at - *word);
}
