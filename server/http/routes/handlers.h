// The functions of the route table, by the file that has them.
#pragma once
#include "server/http/request.h"

typedef bool handler(struct request *request, struct error *err);

// upload_routes.c
handler handle_upload, handle_example;

// trace_routes.c
handler handle_list, handle_info, handle_change, handle_delete;

// query_routes.c
handler handle_methods, handle_method, handle_flame, handle_timeline, handle_findings,
    handle_export;

// compare_routes.c
handler handle_compare, handle_compare_page;

// mapping_routes.c
handler handle_mapping_upload, handle_mapping_list, handle_mapping_info, handle_mapping_original,
    handle_mapping_delete;

// profile_routes.c
handler handle_profile_page, handle_profile_list, handle_profile_info, handle_profile_original,
    handle_profile_delete, handle_profile_contents, handle_profile_rules;

// coverage_routes.c
handler handle_coverage;

// page_routes.c
handler handle_index_page, handle_viewer_page, handle_embed_page, handle_static_file;

// session_routes.c
handler handle_sign_in_page, handle_sign_in, handle_sign_out;

// link_routes.c
handler handle_new_link, handle_rotate_links;

// operator_routes.c
handler handle_health, handle_readiness, handle_metrics, handle_openapi;
