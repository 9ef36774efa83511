#include "server/store/catalog/links.h"

#include "server/store/catalog/tables.h"

// Its argument is now_s().
#define HAS_NOT_EXPIRED "(expires_at_s = 0 OR expires_at_s > %lld)"

enum column { ID, TRACE_ID, CREATED_AT_MS, EXPIRES_AT_S, DETAILS, TITLE };

static long long now_s(void)
{
    return sql_count(calendar_now_ms() / 1000);
}

static bool insert_link(const struct stored_link *link, const char *title, void *sql,
                        struct error *err)
{
    (void)title;
    CLEANUP(free_pointer) char *details = json_dumps(link->details, JSON_COMPACT);
    return details
               ? sql_run(sql, err,
                         "INSERT INTO links VALUES (%Q, %Q, %lld, %lld, %Q) ON CONFLICT DO NOTHING",
                         link->id, link->trace, sql_count(link->created_at_ms),
                         sql_count(link->expires_at_s), details)
               : error_no_memory(err);
}

bool catalog_add_link(struct database *catalog, const struct stored_link *link, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    return sql &&
           sql_run(sql, err, "DELETE FROM links WHERE expires_at_s BETWEEN 1 AND %lld", now_s()) &&
           insert_link(link, NULL, sql, err) && sql_commit(sql, err);
}

bool catalog_has_link(struct database *catalog, const char *id, bool *has_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_take(catalog, SQL_READER, err);
    uint64_t count = 0;
    if (!sql || !sql_number(sql, &count, err, "SELECT count(*) FROM links WHERE id = %Q", id))
        return false;
    *has_out = count != 0;
    return true;
}

bool catalog_list_links(struct database *catalog, uint64_t offset, uint64_t limit,
                        link_visitor *visit, void *context, uint64_t *total_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_SCANNER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !sql_query(sql, &rows, err,
                           "SELECT id, trace_id, created_at_ms, expires_at_s, details,"
                           " (SELECT coalesce(title, file_name) FROM files WHERE id = trace_id)"
                           " FROM links WHERE " HAS_NOT_EXPIRED
                           " ORDER BY created_at_ms DESC, id LIMIT %lld OFFSET %lld",
                           now_s(), sql_count(limit), sql_count(offset)))
        return false;
    for (size_t row = 0; row < rows.count; row++) {
        json_auto_t *details = json_loads(rows_text(&rows, row, DETAILS), 0, NULL);
        const char *trace = rows_text(&rows, row, TRACE_ID);
        struct stored_link link = {rows_text(&rows, row, ID), *trace ? trace : NULL,
                                   rows_number(&rows, row, CREATED_AT_MS),
                                   rows_number(&rows, row, EXPIRES_AT_S), details};
        if (!details)
            return error_set(err, ERROR_SYSTEM, "catalog_error",
                             "The catalog's entry for link %s cannot be read.", link.id);
        if (!visit(&link, rows_text(&rows, row, TITLE), context, err))
            return false;
    }
    return sql_number(sql, total_out, err, "SELECT count(*) FROM links WHERE " HAS_NOT_EXPIRED,
                      now_s());
}

bool catalog_remove_link(struct database *catalog, const char *id, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(catalog, SQL_WRITER, err);
    CLEANUP(rows_deinit) struct rows rows = {0};
    if (!sql || !sql_query(sql, &rows, err, "DELETE FROM links WHERE id = coalesce(%Q, id)", id))
        return false;
    if (id && !rows.changed)
        return error_set(err, ERROR_NOT_FOUND, "link_not_found",
                         "There is no such link. It may have been ended already.");
    return sql_commit(sql, err);
}

bool catalog_copy_links(struct database *from, struct database *to, struct error *err)
{
    CLEANUP(sql_release) struct sql *target = sql_begin(to, SQL_WRITER, err);
    uint64_t total = 0;
    return target && catalog_list_links(from, 0, UINT64_MAX, insert_link, target, &total, err) &&
           sql_commit(target, err);
}
