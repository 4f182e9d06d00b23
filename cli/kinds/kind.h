/* A kind of memory, as the commands see it. Each kind has a folder, a name here, and a line in kind.c. */
#ifndef CLI_KIND_H
#define CLI_KIND_H

#include "output/writer.h"

/* What a kind adds to a command. Kinds may each define an option of one name, with help of their own, if
 * they agree on its letter and on whether it takes a value. */
typedef struct kind_usage {
    const char *description;
    const char *examples;
    const option *const *options; /* NULL ends them */
} kind_usage;

typedef struct memory_kind {
    const char *name; /* for --as */
    const char *noun; /* for sentences, such as "a table" */
    lern_kind stored_as;
    bool suits_teams; /* else the leader of a team learns and recalls alone */
    kind_usage learn_usage, recall_usage;

    /* `source` is not a learnt file, and `target` is safe to replace. */
    void (*learn)(const arguments *given, const char *source, const char *target);
    /* The same, adding to `target`, which holds this kind and is locked. */
    void (*append)(const arguments *given, const char *source, const char *target);
    /* `path` is the first operand: a learnt file, or text to learn on the spot. Gives the exit status. */
    int (*recall)(const arguments *given, const char *path);
    /* Adds columns and writes one row, which starts with the kind's name. */
    void (*info)(writer *out, const char *path);
    /* Joins the operands, which are learnt files of this kind. `target` is safe to replace, and may be one of
     * them. */
    void (*merge)(const arguments *given, const char *target);
} memory_kind;

extern const memory_kind table_kind;
extern const memory_kind patterns_kind;
extern const memory_kind cues_kind;

/* NULL ends them. The first is the default. */
extern const memory_kind *const memory_kinds[];

extern const option as_option;

/* Whether `path` is, or is named as, a learnt file. */
bool is_learnt(const char *path);

/* The path by which the library can map a file that the user named, which may be "-". */
const char *mappable(const char *path);

/* Fails unless `path` is a learnt file. */
const memory_kind *kind_of_learnt(const char *path);

/* A learnt file's own kind, which --as may not contradict. For any other file, the one that --as names. */
const memory_kind *kind_for(const arguments *given, const char *path);

#endif
