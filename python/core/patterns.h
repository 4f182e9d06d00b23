/* Patterns, borrowed from NumPy's arrays. */
#ifndef LERN_PYTHON_PATTERNS_H
#define LERN_PYTHON_PATTERNS_H

#include "core.h"

typedef struct given_patterns {
    lern_patterns all;
    bool given;
    Py_buffer positions, starts;
    PyObject *narrowed;
} given_patterns;

/* For "O&": from None, or (positions, starts or None). The positions are 32 bits wide and unsigned, or 64
 * and signed. Without starts, each of their rows is a pattern; with one dimension, they are one. */
int as_patterns(PyObject *object, void *patterns);
void patterns_release(given_patterns *patterns);

enum {
    MOST_PLAIN_POSITIONS = 1024
};

/* Copies a short list of ints, or a flat array of them, which is all that most cues are. For anything else,
 * mistakes included, it gives false and raises nothing, so that the package can take a closer look. */
bool read_plain_pattern(PyObject *object, uint32_t *positions, size_t *count);

#define PATTERNS __attribute__((cleanup(patterns_release))) given_patterns

#endif
