#include "fuzzers/compare/wording.h"

#include <string.h>

enum {
    MOST_WORDS = 6,
    WORDS_OF_CHANGE = 2 /* so few that a new style of message is one cause */
};

typedef struct Words {
    const char *starts[MOST_WORDS];
    int sizes[MOST_WORDS];
    int count;
} Words;

/* Plain words are lower case and longer than `a` and `an`. The rest are names. */
static void add_if_plain(Words *words, const char *start, size_t size) {
    size_t letters = strspn(start, "abcdefghijklmnopqrstuvwxyz-");
    bool is_article = *start == 'a' && (letters == 1 || (letters == 2 && start[1] == 'n'));
    if (letters > 1 && letters + strspn(start + letters, ",:>") == size && !is_article) {
        words->starts[words->count] = start;
        words->sizes[words->count++] = (int)letters;
    }
}

/* Those of the line's first text. A quote within a text is escaped, so it makes its word no plain one. */
static Words words_of(const char *line) {
    Words words = {0};
    const char *at = line + strcspn(line, "'\n");
    for (char separator = *at == '\'' ? ' ' : '\0'; separator == ' ' && words.count < MOST_WORDS;
         separator = *at) {
        at += 1 + (at[1] == '<');
        size_t size = strcspn(at, " '\n");
        add_if_plain(&words, at, size);
        at += size;
    }
    return words;
}

static void put_words(Buffer *out, const Words *words, int most) {
    for (int i = 0; i < words->count && i < most; i++)
        buffer_printf(out, " %.*s", words->sizes[i], words->starts[i]);
}

void put_opening_words(Buffer *out, const char *line) {
    Words words = words_of(line);
    put_words(out, &words, MOST_WORDS / 2 + 1);
}

bool put_changed_words(Buffer *out, const char *old_line, const char *new_line) {
    Words old = words_of(old_line), new = words_of(new_line);
    if (old.count < WORDS_OF_CHANGE || new.count < WORDS_OF_CHANGE)
        return false;
    int kept = 0;
    while (kept < old.count && kept < new.count &&old.sizes[kept] == new.sizes[kept] &&
           memcmp(old.starts[kept], new.starts[kept], (size_t) new.sizes[kept]) == 0)
        kept++;
    bool only_names_changed = kept == new.count &&kept == old.count &&kept < MOST_WORDS;
    put_words(out, &new, (only_names_changed ? 0 : kept) + WORDS_OF_CHANGE);
    return true;
}
