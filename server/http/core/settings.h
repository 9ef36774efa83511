// How a server is set up. Nothing here changes while it runs, and all text is borrowed.
#pragma once
#include "parser/base/url_template.h"
#include "server/http/core/tokens.h"
#include "server/store/store.h"

#include <netinet/in.h>

union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

// Origins such as "https://example.com:8443", with one space between each and the next.
struct origin_list {
    char text[2048];
};

struct settings {
    union socket_address address;
    struct store_settings store;

    // Access.
    struct tokens tokens;
    bool no_auth;
    char public_url[256];  // Empty, or absolute without a trailing slash.
    const char *base_path; // Its path: "" or "/artflame".
    struct origin_list cors_origins;
    struct origin_list frame_ancestors; // Empty: any.

    // Limits.
    uint64_t max_upload_bytes;
    uint64_t max_export_bytes;
    uint64_t max_request_bytes; // Of a body, apart from its file.
    uint64_t max_field_bytes;
    uint64_t max_labels;
    uint64_t max_connections;
    uint64_t max_exports;
    uint64_t max_queries;
    uint64_t max_merges;
    uint64_t max_merged_traces;
    uint64_t max_merge_bytes;
    uint32_t max_search_steps;
    uint64_t timeout_ns;
    uint64_t min_bytes_per_second;
    uint64_t stop_timeout_ns;

    url_template_list source_urls;  // By package.
    url_template_list changes_urls; // By project.

    url_template_list webhooks; // Their scopes are projects.
    bool quiet;
};
