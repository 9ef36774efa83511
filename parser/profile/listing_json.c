#include "parser/profile/reports.h"

static void put_place(struct json *json, const struct names *names, struct listed item)
{
    if (item.name == NONE)
        json_put_literal(json, "name", "null");
    else
        json_put_text(json, "name", original_name(names, item.name).start);
    if (item.name != NONE &&
        original_name(names, item.name).start != own_name(names, item.name).start)
        json_put_text(json, "dex_name", own_name(names, item.name).start);
    json_put_number_or_null(json, "dex", item.entry != NONE, item.entry);
    json_put_number_or_null(json, "index", item.index != NONE, item.index);
}

static void put_site(struct json *json, const struct names *names, const struct listed_site *listed)
{
    const struct call_site *site = listed->site;
    json_open(json, NULL, '{');
    json_put_number(json, "dex_pc", site->dex_pc);
    json_put_text(json, "kind", site_kind_names[kind_of_site(site)]);
    json_open(json, "receivers", '[');
    for (size_t i = 0; i < site->receiver_count; i++) {
        json_open(json, NULL, '{');
        put_place(json, names,
                  (struct listed){.name = listed->receiver_names[i],
                                  .entry = site->receivers[i].entry,
                                  .index = site->receivers[i].type});
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void put_items(struct json *json, const struct listing *listing, bool are_methods)
{
    json_open(json, are_methods ? "methods" : "classes", '[');
    for (size_t i = 0, site = 0; i < listing->items.count && !writer_failed(json->out); i++) {
        struct listed item = listing->items.items[i];
        if (item.is_method != are_methods)
            continue;
        json_open(json, NULL, '{');
        put_place(json, &listing->names, item);
        if (are_methods)
            json_put_number(json, "flags", item.flags);
        if (site < listing->sites.count && listing->sites.items[site].method == i) {
            json_open(json, "inline_caches", '[');
            while (site < listing->sites.count && listing->sites.items[site].method == i)
                put_site(json, &listing->names, &listing->sites.items[site++]);
            json_close(json, ']');
        }
        json_close(json, '}');
    }
    json_close(json, ']');
}

void write_listing_json(const struct listing *listing, struct writer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_flag(&json, "named", listing->is_named);
    json_open(&json, "flag_names", '[');
    for (size_t i = 0; i < METHOD_FLAG_COUNT; i++)
        json_put_text(&json, NULL, method_flag_names[i]);
    json_close(&json, ']');
    put_items(&json, listing, true);
    put_items(&json, listing, false);
    struct profile_warnings warnings = warnings_of_listing(listing);
    json_put_warnings(&json, &warnings);
    json_close(&json, '}');
    write_char(out, '\n');
}
