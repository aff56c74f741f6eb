/* What the API counts, in Prometheus's text format. Any thread may count at any time. */
#pragma once

#include "api/request.h"
#include "base/buffer.h"
#include "compat/check.h"

typedef struct Metrics Metrics;

typedef enum {
    COUNTER_CACHE_HITS,
    COUNTER_CACHE_MISSES,
    COUNTER_RATE_LIMITED,
    COUNTER_PARKED_FOR_WRITER,
    COUNTER_PARKED_FOR_ISSUER,
    COUNTER_VERDICTS_COMPATIBLE,
    COUNTER_VERDICTS_WARNING,
    COUNTER_VERDICTS_UNPROVEN,
    COUNTER_VERDICTS_BREAKING,
    COUNTER_COUNT,
} Counter;

Metrics *metrics_create(void);
void metrics_destroy(Metrics *metrics);

void metrics_count(Metrics *metrics, Counter counter);

/* By its gravest finding. */
void metrics_count_verdict(Metrics *metrics, const Check *check);

/* `route` is NULL for a request that found none. */
void metrics_count_request(Metrics *metrics, const Route *route, int status, int64_t microseconds);

void metrics_append(const Metrics *metrics, Buffer *out);

/* The HELP and TYPE lines that open a family of samples. */
void metrics_append_family(Buffer *out, const char *name, const char *type, const char *help);
