// Worker threads, one for each core, that start jobs in the order given.
#pragma once

#include <stdbool.h>

struct job {
    void (*run)(struct job *job);
    struct job *next;
    bool pending;
};

struct pool *pool_create(void);
int pool_size(const struct pool *pool);
void pool_submit(struct pool *pool, struct job *job);
bool pool_busy(struct pool *pool, const struct job *job);
void pool_wait(struct pool *pool, const struct job *job); // returns at once if never submitted
void pool_destroy(struct pool *pool);                     // finishes the jobs first
