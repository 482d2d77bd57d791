/* Reads calls from stdin and writes their results. It is compiled as C or as C++, apart from the submission. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include "grade_call.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <cxxabi.h>
#include <stdexcept>
#include <typeinfo>
#endif

enum { ROOM = 1 << 26, MAX_WATCHED = 4096 };

static char *call, *rest;
static const char *label = "";
static size_t call_length;
static FILE *result;
static int is_in_text, expects_bools;

static void *resized(void *block, size_t bytes) {
    block = realloc(block, bytes ? bytes : 1);
    if (!block) abort();
    return block;
}

/* Runs before the submission's own initialisers, which may print. */
__attribute__((constructor(101))) static void begin(void) {
    size_t length = 0, room = 4096, got;
    call = (char *)resized(NULL, room);
    while ((got = fread(call + length, 1, room - length - 1, stdin)) > 0) {
        length += got;
        if (length + 1 == room) call = (char *)resized(call, room *= 2);
    }
    call[call_length = length] = 0;
    for (rest = call; *rest && *rest++ != '(';) continue;
#ifdef _WIN32
    result = _fdopen(_dup(1), "wb");
#else
    /* Not `dup`, which is a name that submissions use. */
    result = fdopen(fcntl(1, F_DUPFD, 3), "w");
#endif
    dup2(2, 1);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
}

static void begin_step(const char *word) {
    fflush(stdout);
    fprintf(result, "\036=> %s %s ", word, label);
}

static void end_line(void) {
    fputc('\n', result);
    if (fflush(result) != 0) _Exit(1);
}

void grade_start(void) {
    if (!(grade_flags & GRADE_PRINTS)) return;
    begin_step("ready");
    end_line();
    dup2(fileno(result), 1);
}

void grade_begin_result(void) {
    if (grade_flags & GRADE_STEPS) begin_step("returned");
    grade_put(grade_flags & GRADE_STEPS ? "[" : "\n=> ");
}

void grade_end_result(void) {
    grade_put(grade_flags & GRADE_STEPS ? "]" : "");
    end_line();
}

void grade_report_missing(void) {
    begin_step("missing");
    end_line();
    _Exit(0);
}

void grade_report_changed(int argument) {
    begin_step("changed");
    fprintf(result, "[%d]", argument);
    end_line();
}

#ifdef __cplusplus
template <class Type> static void name_if_extended(const char *name) {
    try {
        throw;
    } catch (const Type &) {
        fprintf(result, ", \"%s\"", name);
    } catch (...) {
    }
}
#define NAME_IF_EXTENDED(type) name_if_extended<std::type>(#type)

void grade_report_exception(void) {
    const std::type_info *type = abi::__cxa_current_exception_type();
    if (*type == typeid(std::bad_alloc)) throw;
    char *name = abi::__cxa_demangle(type->name(), NULL, NULL, NULL);
    const char *last_part = !name ? type->name() : strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    begin_step("raised");
    fprintf(result, "[\"cpp\", \"%s\"", last_part);
    free(name);
    NAME_IF_EXTENDED(invalid_argument), NAME_IF_EXTENDED(domain_error), NAME_IF_EXTENDED(length_error);
    NAME_IF_EXTENDED(out_of_range), NAME_IF_EXTENDED(range_error), NAME_IF_EXTENDED(overflow_error);
    NAME_IF_EXTENDED(underflow_error), NAME_IF_EXTENDED(logic_error), NAME_IF_EXTENDED(runtime_error);
    NAME_IF_EXTENDED(exception);
    grade_put("]");
    end_line();
}
#endif

void grade_require(int holds) {
    if (holds) return;
    if (grade_flags & GRADE_STEPS) begin_step("refused");
    else grade_put("\n=> !");
    end_line();
    _Exit(0);
}

int grade_next_statement(void) {
    static char *next;
    char *line = next ? next : call;
    if (!*line) return -1;
    next = strchr(line, '\n') + 1;
    rest = strchr(line, '(');
    *rest++ = 0;
    label = line[1] == '.' ? line + 2 : "";
    return *line - 'a';
}

int grade_calls(const char *wanted) { return strcmp(label, wanted) == 0; }

int grade_is_short(void) { return call_length <= MAX_WATCHED; }

int grade_take_null(void) {
    int is_null = !is_in_text && strncmp(rest, "null", 4) == 0;
    rest += is_null ? 4 : 0;
    return is_null;
}

void grade_open(void) {
    if (!is_in_text && strncmp(rest, "new ", 4) == 0) rest = strchr(rest, '(');
    while (!is_in_text && ((*rest >= 'a' && *rest <= 'z') || *rest == '_')) rest++;
    grade_require(!is_in_text && strchr("[({\"", *rest));
    is_in_text = *rest++ == '"';
}

int grade_more(void) {
    if (!is_in_text && (*rest == ',' || *rest == ':')) rest += 2;
    if (is_in_text ? *rest != '"' : *rest != ']' && *rest != ')' && *rest != '}') return 1;
    rest++;
    return is_in_text = 0;
}

static void append(void ***items, size_t *count, void *item) {
    if ((*count & (*count + 1)) == 0) *items = (void **)resized(*items, (*count * 2 + 1) * sizeof item);
    (*items)[(*count)++] = item;
}

void *grade_keep(void *node) {
    static void **kept;
    static size_t count;
    append(&kept, &count, node);
    return node;
}

static int by_address(const void *one, const void *other) { return memcmp(one, other, sizeof(void *)); }

int grade_repeats(const void *const *nodes, unsigned long long count, int is_last) {
    if (!is_last && (count < 64 || (count & (count - 1)) != 0)) return 0;
    size_t bytes = (size_t)count * sizeof *nodes;
    void **sorted = (void **)memcpy(resized(NULL, bytes), nodes, bytes);
    qsort(sorted, (size_t)count, sizeof *nodes, by_address);
    int repeats = 0;
    for (size_t index = 1; index < count; index++) repeats |= sorted[index] && sorted[index] == sorted[index - 1];
    free(sorted);
    return repeats;
}

void grade_put_repeated(int links) { grade_put(links == 1 ? "?\"<a cycle>\"" : "?\"<a node that is reached twice>\""); }

/* A linked list is a tree in level order whose nodes have one child. */
static void read_nodes(const grade_type *type, void **first) {
    void **links = NULL;
    size_t count = 0;
    *first = NULL;
    append(&links, &count, first);
    grade_open();
    for (size_t next = 0; grade_more(); next++) {
        if (grade_take_null()) continue;
        char *node = (char *)grade_keep(calloc(1, type->size));
        grade_read(type + 1, node + type[1].offset);
        *(void **)links[next] = node;
        for (int link = 2; link <= type->fields; link++) append(&links, &count, node + type[link].offset);
    }
    free(links);
}

static void write_nodes(const grade_type *type, void *first) {
    void **nodes = NULL;
    size_t count = 0, shown = 0;
    int repeats = 0;
    append(&nodes, &count, first);
    for (size_t index = 0; index < count && !repeats; index++) {
        repeats = grade_repeats((const void *const *)nodes, index + 1, 0);
        if (!nodes[index]) continue;
        shown = index + 1;
        grade_keep(nodes[index]);
        for (int link = 2; link <= type->fields; link++) append(&nodes, &count, *(void **)((char *)nodes[index] + type[link].offset));
    }
    if (repeats || grade_repeats((const void *const *)nodes, count, 1)) {
        grade_put_repeated(type->fields - 1);
    } else {
        grade_put(type->fields == 2 ? "linked_list[" : "binary_tree[");
        for (size_t index = 0; index < shown; index++) {
            grade_put(index ? ", " : "");
            if (nodes[index]) grade_write(type + 1, (char *)nodes[index] + type[1].offset);
            else grade_put("null");
        }
        grade_put("]");
    }
    free(nodes);
}

static char next_character(void) {
    if (*rest++ != '\\') return rest[-1];
    if (*rest++ != 'u') return rest[-1] == 'n' ? '\n' : rest[-1];
    char digits[3] = {rest[2], rest[3], 0};
    rest += 4;
    return (char)strtol(digits, NULL, 16);
}

static char *read_text(size_t *length) {
    grade_require(*rest == '"');
    char *end = rest + 1;
    while (*end != '"') end += *end == '\\' ? 2 : 1;
    char *text = (char *)resized(NULL, (size_t)(end - rest));
    for (grade_open(), *length = 0; grade_more();) text[(*length)++] = next_character();
    text[*length] = 0;
    return text;
}

static void read_integer(const grade_type *type, void *place) {
    int is_bool = *rest == 't' || *rest == 'f';
    grade_require(is_bool || (type->kind != 'b' && (type->kind == 'i' || *rest != '-')));
    long long number = *rest == 't';
    char *end = rest + (number ? 4 : 5);
    errno = 0;
    if (!is_bool) number = type->kind == 'i' ? strtoll(rest, &end, 10) : (long long)strtoull(rest, &end, 10);
    grade_require(errno == 0 && end > rest && type->size <= 8 && strchr(",:])}", *end));
    rest = end;
    if (type->size < 8) {
        long long limit = 1LL << (type->size * 8 - (type->kind == 'i'));
        grade_require(number < limit && number >= (type->kind == 'i' ? -limit : 0));
    }
    /* Every supported processor is little-endian. */
    memcpy(place, &number, type->size);
}

void grade_read(const grade_type *type, void *place) {
    size_t length;
    grade_require(!is_in_text || type->kind == 'c');
    if (is_in_text) {
        *(char *)place = next_character();
    } else if (type->kind == 's') {
        *(char **)place = read_text(&length);
    } else if (type->kind == 'c' || type->kind == 'a') {
        char *text = read_text(&length);
        grade_require(type->kind == 'c' ? length == 1 : length < type->size);
        memcpy(place, text, length + (type->kind == 'a'));
        free(text);
    } else if (type->kind == 'f') {
        char *start = rest;
        long double number = type->size == sizeof(double) ? strtod(start, &rest) : strtold(start, &rest);
        grade_require(rest > start);
        if (type->size == sizeof(float)) *(float *)place = (float)number;
        else if (type->size == sizeof(double)) *(double *)place = (double)number;
        else *(long double *)place = number;
    } else if (type->kind == 'n') {
        read_nodes(type, (void **)place);
    } else if (type->kind == 'r') {
        grade_open();
        for (int field = 1; field <= type->fields; field++) {
            grade_require(grade_more());
            grade_read(type + field, (char *)place + type[field].offset);
        }
        grade_require(!grade_more());
    } else {
        read_integer(type, place);
    }
}

/* The block has exactly the list's size, so that a sanitizer sees an access past its end. */
static void *read_list(const grade_type *type, int *length) {
    char *items = NULL;
    size_t count = 0, room = 0;
    for (grade_open(); grade_more(); count++) {
        if (count == room) items = (char *)resized(items, (room = room * 2 + 4) * type->size);
        grade_read(type, items + count * type->size);
    }
    *length = (int)count;
    return resized(items, count * type->size);
}

static void *in_one_block(const grade_type *type, grade_value table, int stride) {
    size_t row_bytes = (size_t)stride * type->size;
    char *block = (char *)calloc((size_t)table.length * row_bytes + 1, 1);
    grade_require(block && table.columns <= stride);
    for (int row = 0; row < table.length; row++) {
        memcpy(block + (size_t)row * row_bytes, ((void **)table.data)[row], (size_t)table.lengths[row] * type->size);
        free(((void **)table.data)[row]);
    }
    free(table.data);
    return block;
}

grade_value grade_take(const grade_type *type, int nesting, int stride) {
    grade_value value = {NULL, 0, NULL, 0, 0};
    grade_require(grade_more());
    if (nesting == 0) {
        grade_read(type, value.data = resized(NULL, type->kind == 'n' ? sizeof(void *) : type->size));
        while (type->kind == 's' && (*(char **)value.data)[value.length]) value.length++;
    } else if (nesting == 1) {
        value.data = read_list(type, &value.length);
        if (type->kind == 's') value.lengths = (int *)calloc((size_t)value.length + 1, sizeof(int));
        for (int row = 0; type->kind == 's' && row < value.length; row++) {
            while (((char **)value.data)[row][value.lengths[row]]) value.lengths[row]++;
            value.columns = value.lengths[row];
        }
    } else {
        int room = 0;
        for (grade_open(); grade_more(); value.length++) {
            if (value.length == room) {
                value.data = resized(value.data, (size_t)(room = room * 2 + 4) * sizeof(void *));
                value.lengths = (int *)resized(value.lengths, (size_t)room * sizeof(int));
            }
            ((void **)value.data)[value.length] = read_list(type, value.lengths + value.length);
            if (value.lengths[value.length] > value.columns) value.columns = value.lengths[value.length];
        }
        value.stride = stride < 0 ? value.columns : stride;
        if (stride) value.data = in_one_block(type, value, value.stride);
    }
    return value;
}

/* Pages that are never touched count for nothing. */
void *grade_room(void) { return calloc(ROOM, 1); }

void grade_expect_bools(int expects) { expects_bools = expects; }

void grade_put(const char *text) { fputs(text, result); }

void grade_put_text(const char *text, unsigned long long length) {
    fputc('"', result);
    for (; length > 0; length--, text++) {
        if (*text == '"' || *text == '\\' || *text == '\n') fputc('\\', result);
        fputc(*text == '\n' ? 'n' : *text, result);
    }
    fputc('"', result);
}

static void write_integer(const grade_type *type, const void *place) {
    unsigned long long number = 0;
    unsigned size = type->size < 8 ? type->size : 8;
    memcpy(&number, place, size);
    int is_negative = type->kind == 'i' && number >> (size * 8 - 1);
    if (is_negative) number = (~number & ~0ULL >> (64 - size * 8)) + 1;
    if (type->kind == 'b' || expects_bools) grade_put(number ? "true" : "false");
    else fprintf(result, is_negative ? "-%llu" : "%llu", number);
}

void grade_write(const grade_type *type, const void *place) {
    if (type->kind == 's' || type->kind == 'a') {
        const char *text = type->kind == 's' ? *(const char *const *)place : (const char *)place;
        unsigned long long length = 0;
        while (text && (type->kind == 's' || length < type->size) && text[length]) length++;
        if (text) grade_put_text(text, length);
        else grade_put("null");
    } else if (type->kind == 'c') {
        grade_put_text((const char *)place, 1);
    } else if (type->kind == 'f') {
        if (type->size == sizeof(float)) fprintf(result, "%.9g", (double)*(const float *)place);
        else if (type->size == sizeof(double)) fprintf(result, "%.17g", *(const double *)place);
        else fprintf(result, "%.17g", (double)*(const long double *)place);
    } else if (type->kind == 'n') {
        write_nodes(type, *(void *const *)place);
    } else if (type->kind == 'r') {
        for (int field = 1; field <= type->fields; field++) {
            grade_put(field == 1 ? "(" : ", ");
            grade_write(type + field, (const char *)place + type[field].offset);
        }
        grade_put(")");
    } else {
        write_integer(type, place);
    }
}

void grade_give(const grade_type *type, int nesting, const void *data, int length, const int *lengths, int columns) {
    if (nesting == 0) {
        grade_write(type, data);
    } else if (length < 0 || (length > 0 && !data)) {
        grade_put(length < 0 ? "?\"<a list whose length was not set>\"" : "null");
    } else {
        grade_put("[");
        for (int index = 0; index < length; index++) {
            grade_put(index ? ", " : "");
            if (nesting == 1) grade_write(type, (const char *)data + (size_t)index * type->size);
            else grade_give(type, 1, ((const void *const *)data)[index], lengths ? lengths[index] : columns, NULL, 0);
        }
        grade_put("]");
    }
}

void grade_give_argument(const grade_type *type, int nesting, grade_value value) {
    if (!value.stride) {
        grade_give(type, nesting, value.data, value.length, value.lengths, value.columns);
        return;
    }
    grade_put("[");
    for (int row = 0; row < value.length; row++) {
        const char *items = (const char *)value.data + (size_t)row * (size_t)value.stride * type->size;
        grade_put(row ? ", " : "");
        if (type->kind == 'c') grade_put_text(items, strnlen(items, (size_t)value.stride));
        else grade_give(type, 1, items, value.lengths[row], NULL, 0);
    }
    grade_put("]");
}
