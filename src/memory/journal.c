#include "memory/journal.h"

#include "base/error.h"
#include "base/team.h"

#include <string.h>

void lern_journal_free(lern_journal *journal)
{
    lern_units_free(&journal->agreed);
    lern_free(journal->ends.items);
    lern_free(journal->keeps.items);
    lern_free(journal->note.items);
    lern_free(journal->notes.items);
}

lern_status lern_journal_begin_round(lern_journal *journal)
{
    LERN_TRY(LERN_RESERVE(journal->keeps, journal->cues));
    LERN_TRY(LERN_RESERVE(journal->note, journal->cues));
    memset(journal->keeps.items, 0, journal->cues * sizeof *journal->keeps.items);
    memset(journal->note.items, 0, journal->cues * sizeof *journal->note.items);
    journal->note.count = journal->cues;
    return LERN_OK;
}

/* Notes this member's part of a step, and stops the rule. */
static lern_status wait_for_others(lern_journal *journal, const lern_units *own, size_t keep)
{
    LERN_TRY(LERN_RESERVE(journal->note, journal->note.count + 2 * own->count));
    uint32_t *next = journal->note.items + journal->note.count;
    for (size_t i = 0; i < own->count; i++) {
        next[i] = own->positions[i];
        next[own->count + i] = own->sums[i];
    }
    journal->note.count += 2 * own->count;
    journal->note.items[journal->cue] = (uint32_t)own->count;
    journal->keeps.items[journal->cue] = keep;
    journal->waiting = true;
    return LERN_CANCELLED;
}

static lern_units agreed_from(const lern_journal *journal, size_t start, size_t end)
{
    return (lern_units){journal->agreed.positions + start, journal->agreed.sums + start, end - start, 0};
}

static lern_units next_step(lern_journal *journal)
{
    const size_t at = journal->step++ * journal->cues + journal->cue;
    return agreed_from(journal, at ? journal->ends.items[at - 1] : 0, journal->ends.items[at]);
}

static lern_share own_share(const lern_journal *journal)
{
    return (lern_share){journal->team->rank, journal->team->size};
}

lern_status lern_journal_best(lern_journal *journal, lern_tally *tally, const lern_weights *weights,
                              const lern_selection *wanted, lern_units *best)
{
    if (journal->step == journal->rounds) {
        LERN_TRY(lern_tally_best_of_share(tally, weights, own_share(journal), wanted, best));
        return wait_for_others(journal, best, wanted->keep);
    }
    const lern_units agreed = next_step(journal);
    best->count = 0;
    return lern_units_add(best, &agreed);
}

lern_status lern_journal_sums(lern_journal *journal, lern_tally *tally, const lern_weights *weights,
                              lern_pattern rows, lern_units *units)
{
    if (journal->step == journal->rounds) {
        LERN_TRY(lern_tally_sums_of_share(tally, weights, own_share(journal), rows, lern_units_pattern(units),
                                          units->sums));
        lern_units_cut(units, 1);
        return wait_for_others(journal, units, SIZE_MAX);
    }
    const lern_units agreed = next_step(journal);
    for (size_t i = 0, at = 0; i < units->count; i++)
        units->sums[i] =
            at < agreed.count && agreed.positions[at] == units->positions[i] ? agreed.sums[at++] : 0;
    return LERN_OK;
}

/* Lower ranks have lower columns, so the members' units join in rising order. `next` says where each member's
 * note has been read to. */
static lern_status merge_step(lern_journal *journal, size_t cue, size_t stride, uint64_t *next)
{
    const size_t start = journal->agreed.count;
    for (unsigned member = 0; member < journal->team->size; member++) {
        uint32_t *note = journal->notes.items + member * stride, *own = note + next[member];
        LERN_TRY(lern_units_add(&journal->agreed, &(lern_units){own, own + note[cue], note[cue], 0}));
        next[member] += 2 * (size_t)note[cue];
    }
    lern_units step = agreed_from(journal, start, journal->agreed.count);
    lern_units_cut(&step, lern_units_cutoff(&step, journal->keeps.items[cue]));
    journal->ends.items[journal->ends.count++] = journal->agreed.count = start + step.count;
    return LERN_OK;
}

/* `scratch` has a number for each member. */
static lern_status exchange(lern_journal *journal, uint64_t *scratch)
{
    const lern_team *team = journal->team;
    team->gather(team->context, journal->channel, &(uint64_t){journal->note.count}, sizeof *scratch, scratch);
    size_t stride = 0;
    for (unsigned member = 0; member < team->size; member++) {
        stride = lern_max(stride, scratch[member]);
        scratch[member] = journal->cues;
    }
    LERN_TRY(LERN_RESERVE(journal->note, stride));
    LERN_TRY(LERN_RESERVE(journal->notes, stride * team->size));
    LERN_TRY(LERN_RESERVE(journal->ends, journal->ends.count + journal->cues));
    uint32_t *note = journal->note.items;
    memset(note + journal->note.count, 0, (stride - journal->note.count) * sizeof *note);
    team->gather(team->context, journal->channel, note, stride * sizeof *note, journal->notes.items);
    for (size_t cue = 0; cue < journal->cues; cue++)
        LERN_TRY(merge_step(journal, cue, stride, scratch));
    journal->rounds++;
    return LERN_OK;
}

lern_status lern_journal_agree(lern_journal *journal)
{
    uint64_t *scratch = lern_alloc(journal->team->size, sizeof *scratch);
    const lern_status status = scratch ? exchange(journal, scratch) : LERN_NO_MEMORY;
    lern_free(scratch);
    return status;
}
