/* A cue memory from a file that the user names: learnt already, or links to learn now. */
#ifndef CLI_CUES_SOURCE_H
#define CLI_CUES_SOURCE_H

#include "input/reader.h"

extern const option counts_option, both_ways_option;
#define LINK_OPTIONS &counts_option, &both_ways_option

lern_cues *cues_open_learnt(const char *path);

/* Fails if LINK_OPTIONS ask for what the memory was not learnt with. Gives what it was. */
lern_link_options cues_learnt_with(const lern_cues *memory, const char *path, const arguments *given);

/* Obeys READING_OPTIONS. */
lern_links *cues_read_links(const char *path, const arguments *given, lern_link_options options);

/* Obeys LINK_OPTIONS too. */
lern_cues *cues_learn(const char *path, const arguments *given);

/* Whichever suits the file. */
lern_cues *cues_open(const char *path, const arguments *given);

#define ABSENT SIZE_MAX

/* Its place in the header, or ABSENT. */
size_t column_named(const reader *file, const char *name);

/* A file with columns whatever its name, which only --encoding describes. */
reader *open_side_file(const char *path, const arguments *given);

#endif
