/* Weighted links, as a kind of memory. */
#include "kinds/kind.h"

#include "base/message.h"
#include "base/progress.h"
#include "cues/recall.h"
#include "cues/source.h"

#include <inttypes.h>
#include <unistd.h>

/* Frees the memory. */
static void save(lern_cues *memory, const arguments *given, const char *target)
{
    const lern_run saving = progress_begin("saving", option_threads(given));
    const lern_status status = lern_cues_save(memory, target, &saving);
    progress_end();
    check(status);
    lern_cues_info info;
    lern_cues_describe(memory, &info);
    if (info.links == 0)
        note("%s has no links, so nothing can be recalled from it", target);
    else if (isatty(STDERR_FILENO))
        note("%s holds %" PRIu64 " link%s", target, info.links, info.links == 1 ? "" : "s");
    lern_cues_free(memory);
}

static void learn(const arguments *given, const char *source, const char *target)
{
    save(cues_learn(source, given), given, target);
}

static void append(const arguments *given, const char *source, const char *target)
{
    lern_cues *memory = cues_open_learnt(target);
    lern_links *links = cues_read_links(source, given, cues_learnt_with(memory, target, given));
    const lern_run run = progress_begin("learning", option_threads(given));
    const lern_status status = lern_cues_append(memory, links, &run);
    progress_end();
    check(status);
    lern_links_free(links);
    save(memory, given, target);
}

static void merge(const arguments *given, const char *target)
{
    lern_cues *memory = cues_open_learnt(given->operands[0]);
    for (size_t i = 1; i < given->operand_count; i++) {
        lern_cues *other = cues_open_learnt(given->operands[i]);
        const lern_run run = progress_begin("merging", option_threads(given));
        const lern_status status = lern_cues_merge(memory, other, &run);
        progress_end();
        if (status != LERN_OK)
            fail("%s: %s", input_name(given->operands[i]), lern_error());
        lern_cues_free(other);
    }
    save(memory, given, target);
}

static void describe(writer *out, const char *path)
{
    static const char *const facts[] = {"kind",  "words",  "cues",      "targets",
                                        "links", "counts", "both_ways", "bytes"};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        writer_add_own_column(out, facts[i], COLUMN_TEXT);

    lern_cues *memory = cues_open_learnt(path);
    lern_cues_info info;
    lern_cues_describe(memory, &info);
    write_text(out, lern_text_of(cues_kind.name));
    write_count(out, info.words);
    write_count(out, info.cues);
    write_count(out, info.targets);
    write_count(out, info.links);
    write_text(out, lern_text_of(info.options.counts ? "yes" : "no"));
    write_text(out, lern_text_of(info.options.both_ways ? "yes" : "no"));
    write_count(out, info.bytes);
    lern_cues_free(memory);
}

const memory_kind cues_kind = {
    .name = "cues",
    .noun = "a cue memory",
    .stored_as = LERN_KIND_CUES,
    .learn_usage =
        {
            .description = "SOURCE has the columns cue, target and, optionally, strength: from 0 to 1.\n"
                           "A repeated link keeps its largest strength, but counts add up.\n",
            .examples = "  lern learn links.csv --as cues --both-ways -o links.lern\n",
            .options = (const option *const[]){LINK_OPTIONS, READING_OPTIONS, NULL},
        },
    .recall_usage =
        {
            .description =
                "Gives the targets that the cues share, however weakly. An --each file holds a query\n"
                "a line, with tabs between its cues. In CSV, they are the columns named cue1, cue2...\n",
            .examples =
                "  lern recall links.csv --as cues cottage swiss cake --explain\n"
                "  lern recall links.csv --as cues cottage swiss --method tensor --vectors random --centre\n",
            .options = cues_recall_options,
        },
    .learn = learn,
    .append = append,
    .recall = cues_recall,
    .info = describe,
    .merge = merge,
};
