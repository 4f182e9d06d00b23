/* The command as one rank of lern-mpi. Every rank takes the same steps, and only the leader writes. In plain
 * `lern` there is no team, and this process leads. */
#ifndef CLI_TEAM_H
#define CLI_TEAM_H

#include <lern/lern.h>

typedef enum division {
    DIVIDE_AS_NEEDED,
    DIVIDE_QUERIES,
    DIVIDE_MATRIX
} division;

typedef struct team_setting {
    lern_team members; /* of size 0 if there is no team */
    unsigned on_this_host;
    division wanted;
    const char *scratch; /* a folder that all the members see */
    void (*end_job)(int status);
    bool is_at_work; /* the library's calls are the team's */
} team_setting;

extern team_setting team;

static inline bool team_leads(void)
{
    return team.members.rank == 0;
}

static inline bool team_divides_matrix(void)
{
    return team.is_at_work && team.members.divides_matrix;
}

/* Sets the team to work if there is one and the job is one that it can share. Gives whether this process has
 * a part in the job. */
bool team_join(bool can_share);

/* Divides the matrix, unless each member has room for `bytes`. */
void team_choose_division(uint64_t bytes);

/* Fails unless every member can read the same file of this name, and gives its size. */
uint64_t team_check_file(const char *path);

/* This member's part of `count` things. */
void team_share(uint64_t count, uint64_t *first, uint64_t *end);

/* A path at which to save shards that are needed only by this job. End it once they are open. */
const char *team_begin_scratch(void);
void team_end_scratch(void);

/* Waits quietly for every member, and removes any scratch that is left. */
void team_finish(void);

/* For a failure. The ranks usually meet the same one, so each waits its turn to speak, and the first ends the
 * job. */
void team_await_turn(void);
void team_end_job(int status);

#endif
