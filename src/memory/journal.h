/* Recall by a team that divides the matrix. A rule reads the matrix in steps, each of which needs every
 * member's columns. So a rule is run until it comes to a step that is not yet agreed; each member notes its
 * own part of that step; and when all the cues in hand have got so far, the members exchange their notes and
 * run the rules again from the start. The rules know nothing of this, and a step of many cues is one
 * exchange. */
#ifndef LERN_MEMORY_JOURNAL_H
#define LERN_MEMORY_JOURNAL_H

#include "matrix/tally.h"

#include <lern/team.h>

/* Start with only the first three set. */
typedef struct lern_journal {
    const lern_team *team;
    unsigned channel;
    size_t cues;

    size_t rounds;    /* that are agreed. Round r has each cue's step r */
    size_t cue, step; /* that a rule is at */
    bool waiting;     /* that rule has stopped, with LERN_CANCELLED, at a step that is not agreed */

    lern_units agreed;         /* every step's result, end to end */
    LERN_ARRAY(size_t) ends;   /* of those, by round and then by cue */
    LERN_ARRAY(size_t) keeps;  /* for each cue, how many of the members' units its waiting step keeps */
    LERN_ARRAY(uint32_t) note; /* a count for each cue, and then each cue's positions and sums */
    LERN_ARRAY(uint32_t) notes;
} lern_journal;

void lern_journal_free(lern_journal *journal);

/* A round is: begin; for each unfinished cue in order, turn to it and run its rule; and, if any waited,
 * agree. */
lern_status lern_journal_begin_round(lern_journal *journal);
lern_status lern_journal_agree(lern_journal *journal);

static inline void lern_journal_turn_to(lern_journal *journal, size_t cue)
{
    journal->cue = cue;
    journal->step = 0;
    journal->waiting = false;
}

/* As lern_tally_best. */
lern_status lern_journal_best(lern_journal *journal, lern_tally *tally, const lern_weights *weights,
                              const lern_selection *wanted, lern_units *best);

/* Sets the sums of `units`, as lern_tally_sums would. */
lern_status lern_journal_sums(lern_journal *journal, lern_tally *tally, const lern_weights *weights,
                              lern_pattern rows, lern_units *units);

#endif
