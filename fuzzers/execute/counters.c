/* Each instrumented file announces its counters at start-up, but to whichever sanitizer the interpreter was
 * linked with. So they are found by their section, whose header only the file on disk has. */
#define _GNU_SOURCE
#include "fuzzers/execute/counters.h"

#include "fuzzers/program/buffer.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

typedef struct Range {
    uint8_t *start;
    size_t count;
} Range;

extern uint8_t foreign_counter_room[FOREIGN_COUNTER_ROOM] __attribute__((weak));

static Buffer ranges;

static const Range *first_range(void) {
    return (const Range *)(const void *)ranges.data;
}

static size_t range_count(void) {
    return ranges.size / sizeof(Range);
}

static bool read_at(int file, void *to, size_t size, size_t offset) {
    return pread(file, to, size, (off_t)offset) == (ssize_t)size;
}

static bool find_section(int file, ElfW(Shdr) * section) {
    static const char wanted[] = "__sancov_cntrs";
    ElfW(Ehdr) header;
    ElfW(Shdr) names;
    if (!read_at(file, &header, sizeof header, 0) ||
        !read_at(file, &names, sizeof names, header.e_shoff + header.e_shstrndx * sizeof names))
        return false;
    for (size_t i = 0; i < header.e_shnum; i++) {
        char name[sizeof wanted];
        if (read_at(file, section, sizeof *section, header.e_shoff + i * sizeof *section) &&
            read_at(file, name, sizeof name, names.sh_offset + section->sh_name) &&
            memcmp(name, wanted, sizeof wanted) == 0)
            return true;
    }
    return false;
}

/* The file may have been built again since it was loaded. */
static bool is_writable_memory(const struct dl_phdr_info *loaded, const ElfW(Shdr) * section) {
    for (const ElfW(Phdr) *segment = loaded->dlpi_phdr; segment < loaded->dlpi_phdr + loaded->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W && section->sh_addr >= segment->p_vaddr &&
            section->sh_addr + section->sh_size <= segment->p_vaddr + segment->p_memsz)
            return true;
    return false;
}

static int add_range_of(struct dl_phdr_info *loaded, size_t size, void *total) {
    int file = open(*loaded->dlpi_name ? loaded->dlpi_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ElfW(Shdr) section;
    if (find_section(file, &section) && is_writable_memory(loaded, &section)) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
        Range range = {(uint8_t *)(loaded->dlpi_addr + section.sh_addr), section.sh_size};
        if (range.start != edge_counters()) {
            buffer_bytes(&ranges, &range, sizeof range);
            *(size_t *)total += range.count;
        }
    }
    close(file);
    return 0;
}

size_t find_foreign_counters(void) {
    size_t total = ranges.size = 0;
    dl_iterate_phdr(add_range_of, &total);
    return total;
}

void clear_foreign_counters(void) {
    if (foreign_counter_room && !range_count())
        find_foreign_counters();
    for (size_t i = 0; i < range_count(); i++)
        memset(first_range()[i].start, 0, first_range()[i].count);
}

static void merge(uint8_t *restrict to, const uint8_t *restrict from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] |= from[i];
}

void merge_foreign_counters(uint8_t *to, size_t size) {
    size_t place = 0;
    for (size_t i = 0; i < range_count(); i++) {
        for (Range rest = first_range()[i]; rest.count;) {
            size_t count = rest.count < size - place ? rest.count : size - place;
            merge(to + place, rest.start, count);
            place = (place + count) % size;
            rest = (Range){rest.start + count, rest.count - count};
        }
    }
}

void show_foreign_counters(void) {
    if (foreign_counter_room)
        merge_foreign_counters(foreign_counter_room, FOREIGN_COUNTER_ROOM);
}
