// The function behind each report. Only report.c calls them.
#pragma once
#include "parser/query/selection.h"
#include "parser/write/report.h"

tree_writer write_methods_json;
tree_writer write_methods_csv;
tree_writer write_methods_text;
tree_writer write_method_json;
tree_writer write_method_text;
tree_writer write_flame_json;
tree_writer write_pprof;
tree_writer write_grafana;
tree_writer write_folded;
tree_writer write_svg;
tree_writer write_merged_html;
tree_writer write_merged_findings_json;
tree_writer write_merged_findings_text;
tree_writer write_merged_findings_markdown;

selection_writer write_info_text;
selection_writer write_findings_json;
selection_writer write_findings_text;
selection_writer write_findings_markdown;
selection_writer write_metrics_json;
selection_writer write_metrics_csv;
selection_writer write_timeline_json;
selection_writer write_gecko;
selection_writer write_firefox;
selection_writer write_speedscope;
selection_writer write_chrome;
selection_writer write_html;
