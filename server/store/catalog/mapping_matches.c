// Which mapping applies to a trace that has none of its own: of those with a set of labels that the
// trace has all of, the one with the largest such set, and then the newest.
//
// The answer is kept in the column `matched_mapping_id`, and changes in the same transaction as the
// labels. So reading a trace costs nothing more, and no replica sees an outdated match.
#include "server/store/catalog/tables.h"

// Matches the traces that meet `condition` anew. There may be a mapping for each of thousands of
// builds, so each trace is compared only with the mappings whose labels occur among these traces.
static bool match_traces(struct sql *sql, const char *condition, struct error *err)
{
    if (!condition)
        return error_no_memory(err);
    // clang-format off
    return sql_run(sql, err,
        "WITH chosen AS MATERIALIZED (SELECT id, mapping_id FROM files WHERE %s),"
        " present AS MATERIALIZED (SELECT DISTINCT key || '=' || value AS label FROM labels"
        "   WHERE file_id IN (SELECT id FROM chosen)),"
        " candidates AS MATERIALIZED (SELECT id, recorded_at_ms, sequence, set_number, size"
        "   FROM (SELECT file_id, set_number, count(*) AS size FROM mapping_labels"
        "     GROUP BY file_id, set_number HAVING min(CASE WHEN key || '=' || value"
        "     IN (SELECT label FROM present) THEN 1 ELSE 0 END) = 1) AS label_sets"
        "   JOIN files ON id = file_id),"
        " matches AS MATERIALIZED (SELECT id AS trace_id, (SELECT candidates.id FROM candidates"
        "   WHERE chosen.mapping_id IS NULL AND NOT EXISTS (SELECT 1 FROM mapping_labels AS wanted"
        "     WHERE wanted.file_id = candidates.id AND wanted.set_number = candidates.set_number"
        "     AND NOT EXISTS (SELECT 1 FROM labels AS own WHERE own.file_id = chosen.id"
        "     AND own.key = wanted.key AND own.value = wanted.value))"
        "   ORDER BY size DESC, recorded_at_ms DESC, sequence DESC LIMIT 1) AS best_id FROM chosen)"
        " UPDATE files SET matched_mapping_id = best_id, summary_version = %d,"
        // Findings go by names, so a trace's measurements are taken anew with a new mapping.
        "   measure_after_ms = CASE WHEN best_id IS NOT NULL"
        "   AND EXISTS (SELECT 1 FROM sources WHERE file_id = trace_id) THEN 0"
        "   ELSE measure_after_ms END FROM matches"
        " WHERE id = trace_id AND coalesce(best_id, '') <> coalesce(matched_mapping_id, '')",
        condition, SUMMARY_OF_OTHER_MAPPING);
    // clang-format on
}

// The traces that have the mapping now, and those where it may replace another.
static char *select_affected_traces(const char *mapping_id)
{
    // clang-format off
    return sqlite3_mprintf(
        "id IN (SELECT id FROM files WHERE matched_mapping_id = %Q"
        " UNION SELECT own.file_id FROM mapping_labels AS wanted"
        " JOIN labels AS own ON own.key = wanted.key AND own.value = wanted.value"
        " WHERE wanted.file_id = %Q GROUP BY own.file_id, wanted.set_number"
        " HAVING count(*) = (SELECT count(*) FROM mapping_labels AS whole"
        "   WHERE whole.file_id = %Q AND whole.set_number = wanted.set_number))"
        " AND kind || '' = %Q AND mapping_id IS NULL",
        mapping_id, mapping_id, mapping_id, trace_kind.name);
    // clang-format on
}

bool table_match_mappings(struct sql *sql, const struct file_kind *kind,
                          const struct content_id *id, struct error *err)
{
    if (kind != &trace_kind && kind != &mapping_kind)
        return true;
    CLEANUP(sql_free_text)
    char *condition = kind == &trace_kind ? sqlite3_mprintf("id = %Q", id->text)
                                          : select_affected_traces(id->text);
    return match_traces(sql, condition, err);
}
