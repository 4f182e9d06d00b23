/* Growing memory. The command cannot go on without it, so these fail rather than return NULL. */
#ifndef CLI_BUFFER_H
#define CLI_BUFFER_H

#include <lern/lern.h>

#include <string.h>

/* Zeroed. Release with free. */
void *allocate(size_t count, size_t size);

/* All zeros is an empty buffer. It may hold text, or an array of any one type. */
typedef struct buffer {
    char *bytes;
    size_t size, capacity;
} buffer;

void buffer_grow(buffer *self, size_t more);
void buffer_free(buffer *self);

/* Where `more` bytes may be written. The caller then says where it stopped. */
static inline char *buffer_room(buffer *self, size_t more)
{
    if (!self->bytes || more > self->capacity - self->size)
        buffer_grow(self, more);
    return self->bytes + self->size;
}

static inline void buffer_end_at(buffer *self, const char *end)
{
    self->size = (size_t)(end - self->bytes);
}

static inline void buffer_add(buffer *self, const void *bytes, size_t size)
{
    char *room = buffer_room(self, size);
    if (size > 0)
        memcpy(room, bytes, size);
    self->size += size;
}

static inline void buffer_add_byte(buffer *self, char byte)
{
    *buffer_room(self, 1) = byte;
    self->size++;
}

static inline void buffer_add_text(buffer *self, lern_text text)
{
    buffer_add(self, text.bytes, text.size);
}

static inline void buffer_add_string(buffer *self, const char *string)
{
    buffer_add(self, string, strlen(string));
}

void buffer_add_number(buffer *self, uint64_t number);

static inline lern_text buffer_text(const buffer *self)
{
    return (lern_text){self->bytes, self->size};
}

/* Copies of texts, in order. All zeros is an empty list. */
typedef struct text_list {
    buffer bytes, ends;
    size_t count;
} text_list;

void text_list_add(text_list *self, lern_text text);

/* The text lives until the list next changes. */
static inline lern_text text_list_at(const text_list *self, size_t index)
{
    const size_t *ends = (const size_t *)self->ends.bytes;
    const size_t start = index > 0 ? ends[index - 1] : 0;
    return (lern_text){self->bytes.bytes + start, ends[index] - start};
}

/* Ignores case and outer spaces. */
bool text_list_has_name(const text_list *self, lern_text name);
void text_list_clear(text_list *self);
void text_list_free(text_list *self);

#endif
