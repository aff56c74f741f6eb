#include "api/metrics.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/protocol.h"
#include "base/memory.h"

static const int64_t bucket_microseconds[] = {100,   250,    1000,   2500,    10000,
                                              25000, 100000, 500000, 2500000, INT64_MAX};

/* Any other is counted as the last. */
static const int statuses[] = {200, 204, 400, 401, 403, 404, 405, 406,
                               409, 410, 413, 415, 422, 429, 503, 500};

typedef struct {
    atomic_uint_fast64_t by_status[COUNT_OF(statuses)];
    atomic_uint_fast64_t by_bucket[COUNT_OF(bucket_microseconds)];
    atomic_uint_fast64_t microseconds;
} RouteMetrics;

struct Metrics {
    atomic_uint_fast64_t counters[COUNTER_COUNT];
    RouteMetrics by_route[]; /* with one more at the end, for no route */
};

static void add(atomic_uint_fast64_t *counter, uint64_t amount)
{
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

Metrics *metrics_create(void)
{
    return memory_alloc_zeroed(1, sizeof(Metrics) + (route_total() + 1) * sizeof(RouteMetrics));
}

void metrics_destroy(Metrics *metrics)
{
    free(metrics);
}

void metrics_count(Metrics *metrics, Counter counter)
{
    add(&metrics->counters[counter], 1);
}

void metrics_count_verdict(Metrics *metrics, const Check *check)
{
    static const Counter by_severity[] = {
        [SEVERITY_WARNING] = COUNTER_VERDICTS_WARNING,
        [SEVERITY_UNPROVEN] = COUNTER_VERDICTS_UNPROVEN,
        [SEVERITY_BREAKING] = COUNTER_VERDICTS_BREAKING,
    };
    metrics_count(metrics, check->findings.count ? by_severity[check->findings.items[0].severity]
                                                 : COUNTER_VERDICTS_COMPATIBLE);
}

void metrics_count_request(Metrics *metrics, const Route *route, int status, int64_t microseconds)
{
    RouteMetrics *counts = &metrics->by_route[route_index(route)];
    size_t status_index = 0;
    while (status_index + 1 < COUNT_OF(statuses) && statuses[status_index] != status)
        status_index++;
    size_t bucket = 0;
    while (bucket + 1 < COUNT_OF(bucket_microseconds) && microseconds > bucket_microseconds[bucket])
        bucket++;
    add(&counts->by_status[status_index], 1);
    add(&counts->by_bucket[bucket], 1);
    add(&counts->microseconds, (uint64_t)microseconds);
}

void metrics_append_family(Buffer *out, const char *name, const char *type, const char *help)
{
    buffer_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static const char *route_labels(Arena *arena, size_t index)
{
    const Route *route = route_at(index);
    if (!route)
        return "method=\"other\",route=\"other\"";
    return str_format(arena, "method=\"%s\",route=\"%s\"", route->method, route->path).data;
}

static void append_requests(Buffer *out, const RouteMetrics *counts, const char *labels)
{
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        uint64_t count = counts->by_status[i];
        if (count > 0)
            buffer_format(out, "treaty_http_requests_total{%s,status=\"%d\"} %" PRIu64 "\n", labels,
                          statuses[i], count);
    }
}

static void append_durations(Buffer *out, const RouteMetrics *counts, const char *labels)
{
    static const char name[] = "treaty_http_request_duration_seconds";
    size_t start = out->length;
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(bucket_microseconds); i++) {
        total += counts->by_bucket[i];
        buffer_format(out, "%s_bucket{%s,le=\"", name, labels);
        if (bucket_microseconds[i] == INT64_MAX)
            buffer_append_text(out, "+Inf");
        else
            buffer_format(out, "%g", (double)bucket_microseconds[i] / 1e6);
        buffer_format(out, "\"} %" PRIu64 "\n", total);
    }
    buffer_format(out, "%s_sum{%s} %.6f\n", name, labels, (double)counts->microseconds / 1e6);
    buffer_format(out, "%s_count{%s} %" PRIu64 "\n", name, labels, total);
    if (total == 0)
        out->length = start;
}

static void append_counters(const Metrics *metrics, Buffer *out)
{
    static const struct {
        const char *name;
        const char *labels;
        const char *help; /* on the first of its name */
    } rows[COUNTER_COUNT] = {
        [COUNTER_CACHE_HITS] = {"treaty_cache_hits_total", "",
                                "Requests answered from the reply cache."},
        [COUNTER_CACHE_MISSES] = {"treaty_cache_misses_total", "",
                                  "Requests looked for there in vain."},
        [COUNTER_RATE_LIMITED] = {"treaty_rate_limited_total", "",
                                  "Requests refused because their key was over its rate limit."},
        [COUNTER_PARKED_FOR_WRITER] = {"treaty_parked_total", "{awaiting=\"turn\"}",
                                       "Requests that queued behind another writer, or for the "
                                       "issuer's keys."},
        [COUNTER_PARKED_FOR_ISSUER] = {"treaty_parked_total", "{awaiting=\"issuer\"}"},
        [COUNTER_VERDICTS_COMPATIBLE] = {"treaty_verdicts_total", "{verdict=\"compatible\"}",
                                         "Compatibility checks, by their gravest finding."},
        [COUNTER_VERDICTS_WARNING] = {"treaty_verdicts_total", "{verdict=\"warning\"}"},
        [COUNTER_VERDICTS_UNPROVEN] = {"treaty_verdicts_total", "{verdict=\"unproven\"}"},
        [COUNTER_VERDICTS_BREAKING] = {"treaty_verdicts_total", "{verdict=\"breaking\"}"},
    };
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        if (rows[i].help)
            metrics_append_family(out, rows[i].name, "counter", rows[i].help);
        buffer_format(out, "%s%s %" PRIu64 "\n", rows[i].name, rows[i].labels,
                      (uint64_t)metrics->counters[i]);
    }
}

void metrics_append(const Metrics *metrics, Buffer *out)
{
    metrics_append_family(out, "treaty_http_requests_total", "counter", "Requests answered.");
    for (size_t i = 0; i <= route_total(); i++)
        append_requests(out, &metrics->by_route[i], route_labels(out->arena, i));
    metrics_append_family(out, "treaty_http_request_duration_seconds", "histogram",
                          "Time from the end of a request to its reply being ready.");
    for (size_t i = 0; i <= route_total(); i++)
        append_durations(out, &metrics->by_route[i], route_labels(out->arena, i));
    append_counters(metrics, out);
}
