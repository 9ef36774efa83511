#include "server/http/routes/metrics.h"

#include "parser/base/units.h"
#include "server/http/routes/routes.h"

#include <inttypes.h>
#include <stdio.h>

enum { STATUS_COUNT = 600, SECOND_DECIMALS = 9 };

static const uint64_t bucket_ends_ms[] = {5, 25, 100, 250, 1000, 5000, 30000};

struct route_metrics {
    atomic_uint_least64_t by_status[STATUS_COUNT];
    atomic_uint_least64_t by_bucket[COUNT_OF(bucket_ends_ms) + 1];
    atomic_uint_least64_t total_ns;
};

struct metrics {
    atomic_uint_least64_t received_bytes;
    struct route_metrics routes[]; // As in the route table, then one for requests that match none.
};

struct metrics *metrics_create(struct error *err)
{
    return allocate(1, sizeof(struct metrics) + (route_count + 1) * sizeof(struct route_metrics),
                    err);
}

void metrics_count_request(const struct request *request, uint64_t duration_ns)
{
    struct metrics *metrics = request->server->metrics;
    struct route_metrics *route =
        &metrics->routes[request->route ? (size_t)(request->route - routes) : route_count];
    size_t bucket = 0;
    while (bucket < COUNT_OF(bucket_ends_ms) && duration_ns > bucket_ends_ms[bucket] * NS_PER_MS)
        bucket++;
    route->by_status[request->status]++;
    route->by_bucket[bucket]++;
    route->total_ns += duration_ns;
    metrics->received_bytes += request->body_bytes;
}

struct labels {
    char text[128];
};

static struct labels labels_of(size_t route)
{
    struct labels labels;
    (void)snprintf(labels.text, sizeof labels.text, "method=\"%s\",route=\"%s\"",
                   route < route_count ? routes[route].method : "other",
                   route < route_count ? routes[route].pattern : "other");
    return labels;
}

static void write_heading(struct writer *out, const char *name, const char *type, const char *help)
{
    write_format(out, "# HELP artflame_%s %s\n# TYPE artflame_%s %s\n", name, help, name, type);
}

static void write_statuses(const struct metrics *metrics, struct writer *out)
{
    write_heading(out, "requests_total", "counter", "Requests that have ended.");
    for (size_t route = 0; route <= route_count; route++) {
        for (unsigned status = 0; status < STATUS_COUNT; status++) {
            uint64_t count = metrics->routes[route].by_status[status];
            if (count)
                write_format(out, "artflame_requests_total{%s,status=\"%u\"} %" PRIu64 "\n",
                             labels_of(route).text, status, count);
        }
    }
}

static void write_durations(const struct route_metrics *route, const char *labels,
                            struct writer *out)
{
    static const char name[] = "artflame_request_duration_seconds";
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < COUNT_OF(route->by_bucket); bucket++) {
        count += route->by_bucket[bucket];
        write_format(out, "%s_bucket{%s,le=\"", name, labels);
        if (bucket < COUNT_OF(bucket_ends_ms))
            write_decimal(out, bucket_ends_ms[bucket] * NS_PER_MS, SECOND_DECIMALS);
        else
            write_unescaped(out, "+Inf");
        write_format(out, "\"} %" PRIu64 "\n", count);
    }
    write_format(out, "%s_sum{%s} ", name, labels);
    write_decimal(out, route->total_ns, SECOND_DECIMALS);
    write_format(out, "\n%s_count{%s} %" PRIu64 "\n", name, labels, count);
}

static void write_number(struct writer *out, const char *name, const char *help, uint64_t value)
{
    write_heading(out, name, text_ends_with(name, "_total") ? "counter" : "gauge", help);
    write_format(out, "artflame_%s %" PRIu64 "\n", name, value);
}

// The other metrics are needed most while the catalog is down, so that is no failure.
static void write_totals(struct database *catalog, struct writer *out)
{
    struct catalog_totals totals;
    struct error ignored;
    bool is_up = catalog_totals(catalog, &totals, &ignored);
    write_number(out, "catalog_up", "Whether the catalog answered.", is_up);
    if (!is_up)
        return;
    write_number(out, "traces", "Stored traces.", totals.traces);
    write_number(out, "stored_bytes", "Size of all stored files, without their indexes.",
                 totals.size_bytes);
}

void metrics_write(struct server *server, struct writer *out)
{
    struct store *store = server->store;
    const struct scheduler *scheduler = &server->scheduler;
    write_totals(store->catalog, out);
    const struct {
        const char *name;
        const char *help;
        uint64_t value;
    } numbers[] = {
        {"connections", "Open connections.", server->connections.count},
        {"running_requests", "Requests that have begun and not ended.", server->running_requests},
        {"running_ingests", "Uploads and rebuilds being indexed.", store->ingests.taken},
        {"running_queries", "Queries being computed.", scheduler->queries.taken},
        {"running_exports", "Exports being written.", scheduler->exports.taken},
        {"running_merges", "Sets of traces being merged or compared.",
         scheduler->merger.slots.taken},
        {"merged_traces_total", "Times that a trace was read for a merge or a comparison.",
         scheduler->merger.read_traces},
        {"waiting_jobs", "Uploads, queries, merges and exports that wait for a slot.",
         store->ingests.waiting + scheduler->queries.waiting + scheduler->long_queries.waiting +
             scheduler->exports.waiting + scheduler->merger.slots.waiting},
        {"scratch_bytes", "Size of the uploads being received and the exports being sent.",
         store->scratch_space.used_bytes},
        {"joined_jobs_total", "Requests that waited for an equal one's work.",
         scheduler->replies.joined_count},
        {"reused_replies_total", "Requests that got a finished reply.",
         scheduler->replies.reused_count},
        {"read_mappings_total", "Times that a mapping was read for a trace.", store->read_mappings},
        {"received_bytes_total", "Bytes of request bodies.", server->metrics->received_bytes},
        {"rebuilt_indexes_total", "Indexes rebuilt from their originals.", store->rebuilt_indexes},
        {"expired_traces_total", "Traces removed by retention.", store->expired_traces},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        write_number(out, numbers[i].name, numbers[i].help, numbers[i].value);
    write_heading(out, "build_info", "gauge", "The version, as a label.");
    write_unescaped(out, "artflame_build_info{version=\"" ARTFLAME_VERSION "\"} 1\n");
    write_statuses(server->metrics, out);
    write_heading(out, "request_duration_seconds", "histogram",
                  "From a request's headers to the last byte of its reply.");
    for (size_t route = 0; route <= route_count; route++)
        write_durations(&server->metrics->routes[route], labels_of(route).text, out);
}
