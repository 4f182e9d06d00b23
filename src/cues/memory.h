/* The handle: a network, and what lets threads share it. */
#ifndef LERN_CUES_MEMORY_H
#define LERN_CUES_MEMORY_H

#include "cues/scratch.h"

#include <pthread.h>

struct lern_cues {
    pthread_mutex_t changing; /* held through a change, which stops recall only to swap networks */
    pthread_rwlock_t lock;    /* guards the network */
    lern_network network;

    pthread_mutex_t lending; /* guards the spares */
    lern_cue_scratch *spares;
};

const lern_network *lern_cues_begin_reading(const lern_cues *memory);
void lern_cues_end_reading(const lern_cues *memory);

/* Scratch is kept between calls, so that most allocate nothing. NULL means LERN_NO_MEMORY. */
lern_cue_scratch *lern_cues_borrow(const lern_cues *memory);
void lern_cues_give_back(const lern_cues *memory, lern_cue_scratch *scratch);

#endif
