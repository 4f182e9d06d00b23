#include "table/hits.h"

#include "base/message.h"

#include <math.h>
#include <stdlib.h>

/* A person does not need a lone query's number or the id twice, and does need to see what was asked. */
static bool shows_query(const hit_writer *self)
{
    return !self->for_people || self->asked->file;
}

static bool shows_cues(const hit_writer *self)
{
    return self->for_people && self->asked->file;
}

static bool shows_cell(const hit_writer *self, size_t column)
{
    return !self->for_people || (int)column != self->info.id_column;
}

static void add_cue_score_columns(const hit_writer *self)
{
    buffer name = {0};
    for (size_t place = 0, free_cues = 0; place < self->explained; place++) {
        const int column = queries_column_at(self->asked, place);
        name.size = 0;
        buffer_add_string(&name, "score_");
        if (column == LERN_NO_COLUMN)
            buffer_add_number(&name, ++free_cues);
        else
            buffer_add_text(&name, lern_table_column_name(self->table, (size_t)column));
        writer_add_column(self->out, "cue_", buffer_text(&name), COLUMN_NUMBER);
    }
    buffer_free(&name);
}

void hits_open(hit_writer *self)
{
    lern_table_describe(self->table, &self->info);
    self->cells = allocate(self->info.columns, sizeof *self->cells);
    self->for_people = writer_is_for_people(self->out);
    if (shows_query(self))
        writer_add_own_column(self->out, "query", self->asked->has_ids ? COLUMN_TEXT : COLUMN_NUMBER);
    if (shows_cues(self))
        writer_add_own_column(self->out, "cues", COLUMN_TEXT);
    writer_add_own_column(self->out, "rank", COLUMN_NUMBER);
    writer_add_own_column(self->out, "score", COLUMN_NUMBER);
    writer_add_own_column(self->out, "id",
                          self->info.id_column == LERN_NO_COLUMN ? COLUMN_NUMBER : COLUMN_TEXT);
    for (size_t i = 0; i < self->info.columns; i++)
        if (shows_cell(self, i))
            writer_add_column(self->out, "row_", lern_table_column_name(self->table, i), COLUMN_TEXT);
    add_cue_score_columns(self);
}

void hits_close(hit_writer *self)
{
    free(self->cells);
}

static void write_query(const hit_writer *self, size_t index)
{
    const query_label *label = &self->asked->labels[index];
    if (self->asked->has_ids)
        write_text(self->out, label->id);
    else if (shows_query(self))
        write_count(self->out, label->number);
    if (!shows_cues(self))
        return;
    const lern_query *query = &self->asked->batch[index];
    lern_text texts[LERN_MAX_CUES];
    size_t count = 0;
    for (size_t i = 0; i < query->count; i++)
        if (query->cues[i].text.size > 0)
            texts[count++] = query->cues[i].text;
    write_list(self->out, texts, count);
}

static void write_row(const hit_writer *self, size_t index)
{
    uint64_t number = 0;
    check(lern_table_row(self->table, index, self->cells, &number));
    if (self->info.id_column == LERN_NO_COLUMN)
        write_count(self->out, number);
    else
        write_text(self->out, self->cells[self->info.id_column]);
    for (size_t i = 0; i < self->info.columns; i++)
        if (shows_cell(self, i))
            write_text(self->out, self->cells[i]);
}

static void write_cue_scores(const hit_writer *self, const lern_query *query, size_t index)
{
    double scores[LERN_MAX_CUES];
    check(lern_table_explain(self->table, query, index, self->options, scores));
    for (size_t i = 0; i < self->explained; i++)
        write_score(self->out, i < query->count ? scores[i] : NAN);
}

size_t hits_write(const hit_writer *self, const lern_hit *hits)
{
    const size_t k = self->options->k;
    size_t written = 0;
    for (size_t query = 0; query < self->asked->count; query++, hits += k)
        for (size_t rank = 0; rank < k && hits[rank].row >= 0 && hits[rank].score >= self->least;
             rank++, written++) {
            write_query(self, query);
            write_count(self->out, rank + 1);
            write_score(self->out, hits[rank].score);
            write_row(self, (size_t)hits[rank].row);
            if (self->explained > 0)
                write_cue_scores(self, &self->asked->batch[query], (size_t)hits[rank].row);
        }
    return written;
}
