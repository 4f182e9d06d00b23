/* The initialiser for a lock under which a stream of readers cannot keep a writer waiting for ever. */
#ifndef LERN_BASE_RWLOCK_H
#define LERN_BASE_RWLOCK_H

#include <pthread.h>

#ifdef PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP
#define LERN_FAIR_RWLOCK PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP
#else
#define LERN_FAIR_RWLOCK PTHREAD_RWLOCK_INITIALIZER
#endif

#endif
