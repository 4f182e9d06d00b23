/* A row is its cells' sizes, and then their bytes. */
#include "match/spool.h"

#include "base/buffer.h"
#include "base/message.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct spool {
    size_t columns;
    uint64_t unread;
    const char *folder;
    FILE *file;
    uint32_t *sizes;
    buffer text;
};

spool *spool_new(size_t columns)
{
    spool *self = allocate(1, sizeof *self);
    const char *folder = getenv("TMPDIR");
    self->folder = folder && *folder ? folder : "/tmp";
    self->columns = columns;
    self->sizes = allocate(columns, sizeof *self->sizes);
    return self;
}

void spool_free(spool *self)
{
    if (!self)
        return;
    if (self->file)
        (void)fclose(self->file);
    free(self->sizes);
    buffer_free(&self->text);
    free(self);
}

static void require(const spool *self, bool succeeded)
{
    if (!succeeded)
        fail("cannot keep the queries in %s: %s; TMPDIR names another folder", self->folder, strerror(errno));
}

static void make_file(spool *self)
{
    static const char name[] = "/lern-XXXXXX";
    buffer_add_string(&self->text, self->folder);
    buffer_add(&self->text, name, sizeof name);
    const int descriptor = mkstemp(self->text.bytes);
    require(self, descriptor >= 0 && unlink(self->text.bytes) == 0);
    self->file = fdopen(descriptor, "w+");
    require(self, self->file);
}

void spool_write(spool *self, const lern_text *cells)
{
    if (!self->file)
        make_file(self);
    self->text.size = 0;
    for (size_t i = 0; i < self->columns; i++)
        buffer_add(&self->text, &(uint32_t){(uint32_t)cells[i].size}, sizeof *self->sizes);
    for (size_t i = 0; i < self->columns; i++)
        buffer_add_text(&self->text, cells[i]);
    require(self, fwrite(self->text.bytes, 1, self->text.size, self->file) == self->text.size);
    self->unread++;
}

void spool_rewind(spool *self)
{
    if (self->file)
        require(self, fflush(self->file) == 0 && fseek(self->file, 0, SEEK_SET) == 0);
}

bool spool_read(spool *self, lern_text *cells)
{
    if (self->unread == 0)
        return false;
    self->unread--;
    require(self, fread(self->sizes, sizeof *self->sizes, self->columns, self->file) == self->columns);
    size_t size = 0;
    for (size_t i = 0; i < self->columns; i++)
        size += self->sizes[i];
    self->text.size = 0;
    char *bytes = buffer_room(&self->text, size);
    require(self, fread(bytes, 1, size, self->file) == size);
    for (size_t i = 0; i < self->columns; bytes += self->sizes[i++])
        cells[i] = (lern_text){bytes, self->sizes[i]};
    return true;
}
