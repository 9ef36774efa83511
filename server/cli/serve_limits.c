// The options of `artflame serve` that limit its work.
#include "parser/query/query.h"
#include "server/cli/serve_options.h"

#define FIELD(member) PARAMETER_FIELD(struct settings, member)
#define POSITIVE_SIZE PARAMETER_SIZE, .min = 1
#define POSITIVE_COUNT PARAMETER_NUMBER, .min = 1, .max = INT32_MAX
#define QUOTE(macro) QUOTE_TOKEN(macro)
#define QUOTE_TOKEN(token) #token

// clang-format off
const struct parameter_spec request_limit_options[] = {
    {"max-upload", POSITIVE_SIZE, FIELD(max_upload_bytes), .default_text = "4G",
     .help = "The largest upload: a file together with its mapping."},
    {"max-export", POSITIVE_SIZE, FIELD(max_export_bytes), .default_text = "4G",
     .help = "The largest export, before compression."},
    {"max-request", POSITIVE_SIZE, FIELD(max_request_bytes), .default_text = "64K",
     .help = "The largest request body, not counting its files."},
    {"max-field", POSITIVE_SIZE, FIELD(max_field_bytes), .default_text = "1K",
     .help = "The longest title, label or list of packages."},
    {"max-labels", POSITIVE_COUNT, FIELD(max_labels), .default_text = "64",
     .help = "The most labels on one file."},
    {"max-connections", POSITIVE_COUNT, FIELD(max_connections), .default_text = "1000",
     .help = "The most connections open at once."},
    {"max-ingests", POSITIVE_COUNT, FIELD(store.max_ingests), .default_text = "4",
     .help = "The most uploads being indexed at once."},
    {"max-exports", POSITIVE_COUNT, FIELD(max_exports), .default_text = "4",
     .help = "The most exports being written at once."},
    {"max-scratch", POSITIVE_SIZE, FIELD(store.max_scratch_bytes),
     .help = "The most disk space for uploads that are arriving and exports being sent. "
             "Default: 4 x (--max-upload + --max-export) + --max-unpacked."},
    {"max-queries", POSITIVE_COUNT, FIELD(max_queries),
     .help = "The most queries being computed at once. Default: twice the processors."},
    {"max-merges", POSITIVE_COUNT, FIELD(max_merges), .default_text = "4",
     .help = "The most sets of traces being merged at once."},
    {"max-merged", POSITIVE_COUNT, FIELD(max_merged_traces), .default_text = "10000",
     .help = "The most traces in a merged set."},
    {"max-merge-memory", POSITIVE_SIZE, FIELD(max_merge_bytes), .default_text = "512M",
     .help = "The most memory for one merged set, and for all that are cached."},
    {"max-wait", PARAMETER_DURATION, FIELD(store.max_wait_ns), .default_text = "10s",
     .help = "How long an upload, an export or a query waits for a slot before it gets 503."},
    {"max-search-steps", POSITIVE_COUNT, FIELD(max_search_steps),
     .default_text = QUOTE(DEFAULT_SEARCH_STEPS),
     .help = "The most steps that a search pattern may take on one name."},
    {"timeout", PARAMETER_DURATION, .min = 1, FIELD(timeout_ns), .default_text = "30s",
     .help = "How long a client may be silent, or take to send its headers."},
    {"min-rate", POSITIVE_SIZE, FIELD(min_bytes_per_second), .default_text = "8K",
     .help = "The bytes per second that a client must average after that."},
    {0},
};

const struct parameter_spec trace_limit_options[] = {
    {"max-unpacked", POSITIVE_SIZE, FIELD(store.trace_limits.max_unpacked_bytes),
     .default_text = QUOTE(DEFAULT_MAX_UNPACKED_GIB) "G",
     .help = "The largest size that a gzip or zip file may unpack to."},
    {"max-names", POSITIVE_SIZE, FIELD(store.trace_limits.max_name_bytes),
     .default_text = QUOTE(DEFAULT_MAX_NAMES_GIB) "G",
     .help = "The largest total size of a trace's method and thread names."},
    {"max-threads", POSITIVE_COUNT, FIELD(store.trace_limits.max_threads),
     .default_text = QUOTE(DEFAULT_MAX_THREADS),
     .help = "The most threads in a trace."},
    {"max-methods", POSITIVE_COUNT, FIELD(store.trace_limits.max_methods),
     .default_text = QUOTE(DEFAULT_MAX_METHODS),
     .help = "The most methods in a trace."},
    {"max-depth", POSITIVE_COUNT, FIELD(store.trace_limits.max_depth),
     .default_text = QUOTE(DEFAULT_MAX_DEPTH),
     .help = "The most frames in a stack."},
    {"max-call-paths", POSITIVE_COUNT, FIELD(store.trace_limits.max_call_paths),
     .default_text = QUOTE(DEFAULT_MAX_CALL_PATHS),
     .help = "The most distinct stacks in a trace."},
    {"max-app-events", POSITIVE_COUNT, FIELD(store.trace_limits.max_app_events),
     .default_text = QUOTE(DEFAULT_MAX_APP_EVENTS),
     .help = "The most events of the app in a system trace."},
    {0},
};
// clang-format on
