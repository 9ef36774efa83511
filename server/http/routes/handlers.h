// The functions of the route table, by the file that has them.
#pragma once
#include "server/http/core/request.h"

typedef bool handler(struct request *request, struct error *err);

// upload_routes.c
handler handle_upload, handle_example, handle_system_example;

// example_month_route.c
handler handle_trends_example;

// file_routes.c
handler handle_list, handle_list_labels, handle_info, handle_change, handle_original, handle_delete;

// query_routes.c
handler handle_report, handle_findings, handle_trace_metrics, handle_export;

// merged_routes.c
handler handle_merge_progress;

// compare_routes.c
handler handle_compare, handle_compare_progress;

// trend_routes.c
handler handle_trends;

// step_routes.c
handler handle_triage;

// budget_routes.c
handler handle_list_budgets, handle_new_budget, handle_delete_budget;

// profile_routes.c
handler handle_profile_page, handle_profile_info, handle_profile_contents, handle_profile_rules;

// results_routes.c
handler handle_results_metrics, handle_delete_build;

// coverage_routes.c
handler handle_coverage;

// page_routes.c
handler handle_page, handle_trace_page, handle_static_file;

// session_routes.c
handler handle_sign_in_page, handle_sign_in, handle_sign_out;

// link_routes.c
handler handle_new_link, handle_list_links, handle_end_link, handle_rotate_links;

// operator_routes.c
handler handle_health, handle_readiness, handle_metrics;

// openapi_route.c
handler handle_openapi;
