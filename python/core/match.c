/* Matching and grouping. Each is one call, so that the table cannot change between its steps. */
#include "table.h"
#include "texts.h"

#include <math.h>

enum {
    CANDIDATES = 10 /* for each query, when partners are one to one */
};

typedef struct match_job {
    handle *table;
    lern_rows *queries; /* NULL for the table's own rows */
    size_t count;       /* of either */
    lern_match_options options;
    PyObject *pairing_room;
    lern_matcher *matcher;
    long_call call;
} match_job;

static void release_job(match_job *job)
{
    lern_matcher_free(job->matcher);
    lern_rows_free(job->queries);
    Py_XDECREF(job->pairing_room);
}

#define JOB __attribute__((cleanup(release_job))) match_job

static bool find_query_column(const match_job *job, const char *name, int *column)
{
    return succeeded(job->queries ? lern_rows_find_column(job->queries, lern_text_of(name), column)
                                  : lern_table_find_column(job->table->memory, lern_text_of(name), column));
}

/* From a list of (column or None, query column, weight, exact). */
static bool read_pairings(match_job *job, PyObject *given)
{
    const size_t count = (size_t)PyList_Size(given);
    lern_pairing *pairings;
    if (!(job->pairing_room = new_room(&pairings, count, sizeof *pairings)))
        return false;
    for (size_t i = 0; i < count; i++) {
        lern_pairing *pairing = &pairings[i];
        const char *name, *query_name;
        int exact;
        *pairing = (lern_pairing){.column = LERN_NO_COLUMN};
        if (!PyArg_ParseTuple(PyList_GetItem(given, (Py_ssize_t)i), "zsdp", &name, &query_name,
                              &pairing->weight, &exact) ||
            (name &&
             !succeeded(lern_table_find_column(job->table->memory, lern_text_of(name), &pairing->column))) ||
            !find_query_column(job, query_name, &pairing->query_column))
            return false;
        pairing->exact = exact;
    }
    job->options.pairings = pairings;
    job->options.pairing_count = count;
    return true;
}

static bool learn_matcher(match_job *job, PyObject *pairings, lern_matcher_info *learnt)
{
    lern_table_info info;
    lern_table_describe(job->table->memory, &info);
    job->count = job->queries ? lern_rows_count(job->queries) : info.rows;
    job->options.run = job->call.run;
    if (!read_pairings(job, pairings) ||
        !WITHOUT_GIL(&job->call,
                     lern_matcher_new(&job->matcher, job->table->memory, job->queries, &job->options)))
        return false;
    lern_matcher_describe(job->matcher, learnt);
    return true;
}

static PyObject *list_pairings(const lern_matcher_info *learnt)
{
    OWNED *list = PyList_New(0);
    for (size_t i = 0; list && i < learnt->pairing_count; i++) {
        const lern_pairing *pairing = &learnt->pairings[i];
        if (!append(list, Py_BuildValue("iidi", pairing->column, pairing->query_column, pairing->weight,
                                        pairing->exact)))
            return NULL;
    }
    return Py_XNewRef(list);
}

static lern_status find(match_job *job, size_t k, lern_hit *hits)
{
    return job->queries ? lern_matcher_find(job->matcher, job->queries, k, &job->call.run, hits)
                        : lern_matcher_find_within(job->matcher, 0, job->count, k, &job->call.run, hits);
}

static bool find_one_to_one(match_job *job, double line, lern_hit *partners)
{
    lern_hit *hits;
    OWNED *room = new_room(&hits, job->count, CANDIDATES * sizeof *hits);
    return room && WITHOUT_GIL(&job->call, find(job, CANDIDATES, hits)) &&
           WITHOUT_GIL(&job->call, lern_match_one_to_one(hits, job->count, CANDIDATES, line, partners));
}

/* A k of 0 decides, and a line of NaN is the one that was learnt or, when listing candidates, none. */
FUNCTION(table_match)
{
    JOB job = {.options = LERN_MATCH_OPTIONS_INIT};
    PyObject *names, *sources, *pairings;
    size_t k;
    double line;
    int one_to_one;
    lern_matcher_info learnt;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&OOiO!O&dpO&", as_handle, &job.table, &names, &sources,
                          &job.options.query_id_column, &PyList_Type, &pairings, as_size, &k, &line,
                          &one_to_one, as_call, &job.call) ||
        (names != Py_None && !rows_read(&job.queries, names, sources)) ||
        !hold_take(&held, job.table, NULL) || !learn_matcher(&job, pairings, &learnt))
        return NULL;
    if (isnan(line))
        line = k > 0 ? 0 : one_to_one ? learnt.one_to_one_line : learnt.line;
    k = k > 0 && !one_to_one ? k : 1;
    lern_hit *hits;
    OWNED *room = new_room(&hits, k, job.count * sizeof *hits);
    if (!room ||
        !(one_to_one ? find_one_to_one(&job, line, hits) : WITHOUT_GIL(&job.call, find(&job, k, hits))))
        return NULL;
    const size_t count = k * job.count;
    for (size_t i = 0; i < count; i++)
        if (hits[i].score < line)
            hits[i] = (lern_hit){.row = -1};
    OWNED *rows = table_gather(job.table, hits, count);
    OWNED *own = !rows ? NULL : job.queries ? Py_NewRef(Py_None) : table_gather(job.table, NULL, job.count);
    return own ? Py_BuildValue("NOOdN", new_view(room, hits, count * sizeof *hits), rows, own, line,
                               list_pairings(&learnt))
               : NULL;
}

FUNCTION(table_groups)
{
    JOB job = {.options = LERN_MATCH_OPTIONS_INIT};
    PyObject *pairings;
    double line;
    lern_matcher_info learnt;
    HOLD held = {0};
    if (!PyArg_ParseTuple(arguments, "O&O!dO&", as_handle, &job.table, &PyList_Type, &pairings, &line,
                          as_call, &job.call) ||
        !hold_take(&held, job.table, NULL) || !learn_matcher(&job, pairings, &learnt))
        return NULL;
    line = isnan(line) ? learnt.line : line;
    lern_membership *members;
    OWNED *room = new_room(&members, job.count, sizeof *members);
    if (!room || !WITHOUT_GIL(&job.call, lern_matcher_group(job.matcher, line, &job.call.run, members)))
        return NULL;
    OWNED *rows = table_gather(job.table, NULL, job.count);
    return rows ? Py_BuildValue("NOdN", new_view(room, members, job.count * sizeof *members), rows, line,
                                list_pairings(&learnt))
                : NULL;
}

PyMethodDef match_functions[] = {LISTED(table_match), LISTED(table_groups), {0}};
