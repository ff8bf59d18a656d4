// A queue of jobs and the threads that run them.
#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_WORKERS = 16 };

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t workers[MOST_WORKERS];
    int size, started;
    struct job *first, *last;
    bool closing;
};

static void *work(void *user) {
    struct pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (pool->first || !pool->closing) {
        struct job *job = pool->first;
        if (!job) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        pool->first = job->next;
        pthread_mutex_unlock(&pool->lock);
        job->run(job);
        pthread_mutex_lock(&pool->lock);
        job->pending = false;
        pthread_cond_broadcast(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_create(void) {
    struct pool *pool = memory_alloc(sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
    pool->size = CLAMP(cores, 1, MOST_WORKERS);
    return pool;
}

int pool_size(const struct pool *pool) {
    return pool->size;
}

void pool_submit(struct pool *pool, struct job *job) {
    if (pool->started < pool->size &&
        pthread_create(&pool->workers[pool->started], NULL, work, pool) == 0)
        pool->started++;
    if (!pool->started) {
        job->run(job);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    job->pending = true;
    job->next = NULL;
    if (pool->first)
        pool->last->next = job;
    else
        pool->first = job;
    pool->last = job;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

bool pool_busy(struct pool *pool, const struct job *job) {
    pthread_mutex_lock(&pool->lock);
    bool busy = job->pending;
    pthread_mutex_unlock(&pool->lock);
    return busy;
}

void pool_wait(struct pool *pool, const struct job *job) {
    pthread_mutex_lock(&pool->lock);
    while (job->pending)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pool_destroy(struct pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->changed);
    free(pool);
}
