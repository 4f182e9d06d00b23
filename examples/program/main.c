#include <lern/lern.h>

#include <stdio.h>

int main(void)
{
    const lern_text name = lern_text_of("word"), words[] = {lern_text_of("ghost"), lern_text_of("receive")};
    const lern_cue cue = {lern_text_of("recieve"), LERN_NO_COLUMN};
    const lern_query query = {.cues = &cue, .count = 1};
    lern_rows *rows = NULL;
    lern_table *table = NULL;
    lern_hit hits[10];
    const bool failed = lern_rows_new(&rows, &name, 1) || lern_rows_add(rows, &words[0]) ||
                        lern_rows_add(rows, &words[1]) || lern_table_learn(&table, rows, NULL) ||
                        lern_table_recall(table, &query, 1, NULL, hits);
    puts(failed ? lern_error() : hits[0].row < 0 ? "nothing" : words[hits[0].row].bytes);
    lern_table_free(table);
    lern_rows_free(rows);
    return failed;
}
