#include "server/http/uploads/upload.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"
#include "server/http/form/multipart.h"
#include "server/http/resources/fields.h"
#include "server/http/resources/files.h"
#include "server/http/uploads/upload_file.h"

#include <stdio.h>

enum { MAX_PATH_BYTES = 200 };

struct upload {
    const struct settings *settings;
    struct upload_file file;    // A raw body is this.
    struct upload_file mapping; // May come with the file in a form.
    json_t *fields;
    uint64_t body_bytes;

    struct multipart *form;        // NULL for a raw body.
    struct upload_file *part_file; // What the current part holds; NULL for a text field.
    char field_name[72];
    ARRAY(char) field_value;
};

static bool error_upload_too_large(const struct settings *settings, struct error *err)
{
    return error_set(err, ERROR_TOO_LARGE, "upload_too_large",
                     "The upload is larger than this server's limit of %s. Gzip it, send "
                     "its mapping separately, or ask its operator to raise --max-upload.",
                     format_size(settings->max_upload_bytes).text);
}

static uint64_t file_bytes(const struct upload *upload)
{
    return upload->file.size_bytes + upload->mapping.size_bytes;
}

static bool take_file_bytes(struct upload *upload, struct upload_file *file, struct span bytes,
                            struct error *err)
{
    if (file_bytes(upload) + bytes.length > upload->settings->max_upload_bytes)
        return error_upload_too_large(upload->settings, err);
    return upload_file_take(file, bytes, err);
}

static bool end_part(void *context, struct error *err)
{
    struct upload *upload = context;
    if (upload->part_file && upload->part_file->size_bytes)
        receiver_end(upload->part_file->receiver);
    struct span value = {upload->field_value.items, upload->field_value.count};
    upload->field_value.count = 0;
    return !value.length ||
           fields_add_from_form(upload->settings, upload->fields, upload->field_name, value, err);
}

static bool take_part_bytes(void *context, struct span bytes, struct error *err)
{
    struct upload *upload = context;
    if (upload->part_file)
        return take_file_bytes(upload, upload->part_file, bytes, err);
    if (!array_reserve(&upload->field_value, bytes.length, err))
        return false;
    memcpy(upload->field_value.items + upload->field_value.count, bytes.start, bytes.length);
    upload->field_value.count += bytes.length;
    // A part that is too long is ended here, so that the error names its field.
    return upload->field_value.count <= upload->settings->max_field_bytes || end_part(upload, err);
}

// NULL for a text field.
static struct upload_file *file_of_part(struct upload *upload, const char *name)
{
    if (strcmp(name, upload->file.field) == 0 || strcmp(name, "trace") == 0 ||
        strcmp(name, "trace_file") == 0 || strcmp(name, "profile") == 0 ||
        strcmp(name, "results") == 0)
        return &upload->file;
    return strcmp(name, "mapping") == 0 ? &upload->mapping : NULL;
}

// Whether the form's part `mapping` holds the id of a stored mapping instead of a file.
static bool has_mapping_id(const struct upload *upload, struct content_id *id_out)
{
    return upload->mapping.receiver && receiver_holds_id(upload->mapping.receiver, id_out);
}

// Keeps retention from removing a mapping that was named before the file, while the file arrives.
static bool hold_named_mapping(struct upload *upload, struct error *err)
{
    struct request *request = upload->file.request;
    const char *in_url = json_string_value(json_object_get(upload->fields, "mapping"));
    struct content_id id;
    bool is_named =
        has_mapping_id(upload, &id) || (in_url && content_id_parse(span_of(in_url), &id));
    return !is_named || store_hold(request->server->store, &request->hold, &id, err);
}

static bool begin_part(void *context, const char *name, const char *file_name, struct error *err)
{
    struct upload *upload = context;
    struct upload_file *file = file_of_part(upload, name);
    upload->part_file = file;
    (void)snprintf(upload->field_name, sizeof upload->field_name, "%s", name);
    if (!file)
        return true;
    if (file->size_bytes)
        return error_set(
            err, ERROR_USAGE, "several_files",
            "The form has more than one %s. Send each in a request of its own, or traces in a zip.",
            file->field);
    if (file == &upload->file && !file->was_sent && !hold_named_mapping(upload, err))
        return false;
    file->was_sent = true;
    if (file_name && !file->name)
        file->name = fields_clean_file_name(file_name);
    return true;
}

// Besides its file, a form has fields and boundaries.
static uint64_t max_body_bytes(const struct upload *upload)
{
    const struct settings *settings = upload->settings;
    return settings->max_upload_bytes + (upload->form ? settings->max_request_bytes : 0);
}

static bool start(struct upload *upload, struct request *request, struct error *err)
{
    static const char multipart[] = "multipart/";
    const char *type = request_header(request, "Content-Type");
    if (type && strncasecmp(type, multipart, strlen(multipart)) == 0) {
        struct multipart_sink sink = {upload, begin_part, take_part_bytes, end_part};
        upload->form = multipart_create(type, sink, err);
        if (!upload->form)
            return false;
    }
    uint64_t length = 0;
    if (request_content_length(request, &length) && length > max_body_bytes(upload))
        return error_upload_too_large(upload->settings, err);

    upload->fields = json_object();
    if (!upload->fields)
        return error_no_memory(err);
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct argument field = request->parameters.items[i];
        if (!fields_add_from_form(upload->settings, upload->fields, field.name,
                                  span_of(field.value), err))
            return false;
    }
    return hold_named_mapping(upload, err) && upload_file_begin(&upload->file, length, err);
}

struct upload *upload_create(struct request *request, struct error *err)
{
    struct upload *upload = allocate(1, sizeof *upload, err);
    if (!upload)
        return NULL;
    upload->settings = request->settings;
    // The routes for traces take files of other kinds too.
    const struct file_kind *kind = request_file_kind(request);
    upload->file = (struct upload_file){
        .request = request, .kind = kind == &trace_kind ? NULL : kind, .field = kind->name};
    upload->mapping =
        (struct upload_file){.request = request, .kind = &mapping_kind, .field = "mapping"};
    if (start(upload, request, err))
        return upload;
    upload_destroy(upload);
    return NULL;
}

void upload_destroy(struct upload *upload)
{
    if (!upload)
        return;
    upload_file_deinit(&upload->file);
    upload_file_deinit(&upload->mapping);
    multipart_destroy(upload->form);
    json_decref(upload->fields);
    free(upload->field_value.items);
    free(upload);
}

// Up to `unparsed_bytes` of the file may still be held back by the parser.
static bool check_form_size(const struct upload *upload, uint64_t unparsed_bytes, struct error *err)
{
    uint64_t other_bytes = saturating_sub(upload->body_bytes, file_bytes(upload) + unparsed_bytes);
    return other_bytes <= upload->settings->max_request_bytes ||
           error_set(err, ERROR_TOO_LARGE, "request_too_large",
                     "Apart from its files the form is larger than the limit of %s. Check that its "
                     "boundary is the one in the Content-Type, or ask the server's operator to "
                     "raise --max-request.",
                     format_size(upload->settings->max_request_bytes).text);
}

bool upload_take(struct upload *upload, const char *bytes, size_t count, struct error *err)
{
    if (!upload->form)
        return take_file_bytes(upload, &upload->file, (struct span){bytes, count}, err);
    upload->body_bytes += count;
    return multipart_take(upload->form, (struct span){bytes, count}, err) &&
           check_form_size(upload, MAX_DELIMITER_BYTES, err);
}

static bool finish_form(struct upload *upload, struct error *err)
{
    if (!multipart_finish(upload->form, err) || !check_form_size(upload, 0, err))
        return false;
    const char *field = upload->file.field;
    return upload->file.was_sent ||
           error_set(err, ERROR_USAGE, "no_file",
                     "The form has no field '%s'. Send the file as in curl -F %s=@FILE.", field,
                     field);
}

static struct received_file *finish_file(struct upload *upload, struct upload_file *file,
                                         struct error *err)
{
    const char *field = file->field;
    struct received_file *received = upload_file_finish(file, err);
    if (!received && err->kind == ERROR_UNSUPPORTED && upload->form && !file->name &&
        file->size_bytes <= MAX_PATH_BYTES)
        error_set(err, ERROR_UNSUPPORTED, err->code,
                  "The field '%s' holds a short text, not a %s. With curl, put @ before the "
                  "file's name: -F %s=@FILE.",
                  field, field, field);
    return received;
}

// A browser sends an empty part without a name for a file input that was left blank.
static bool finish_mapping(struct upload *upload, struct uploaded *uploaded, struct error *err)
{
    struct upload_file *mapping = &upload->mapping;
    struct content_id id;
    if (!mapping->size_bytes && !mapping->name)
        return true;
    if (has_mapping_id(upload, &id))
        return fields_add_from_form(upload->settings, upload->fields, "mapping", span_of(id.text),
                                    err);
    uploaded->mapping = finish_file(upload, mapping, err);
    uploaded->mapping_name = json_string_value(mapping->name);
    return uploaded->mapping && fields_add_from_form(upload->settings, upload->fields, "mapping",
                                                     span_of(uploaded->mapping->id.text), err);
}

bool upload_finish(struct upload *upload, struct uploaded *uploaded_out, struct error *err)
{
    if (upload->form && !finish_form(upload, err))
        return false;
    if (!upload->file.size_bytes && upload->file.name)
        return error_set(err, ERROR_USAGE, "empty_upload",
                         "The file is empty (0 bytes). Check that tracing was stopped before it "
                         "was copied.");
    if (!upload->file.size_bytes)
        return error_set(
            err, ERROR_USAGE, "empty_upload",
            "The upload is empty (0 bytes). Check that tracing was stopped before the file "
            "was copied, and send it as in curl -F %s=@FILE.",
            upload->file.field);
    struct received_file *file = finish_file(upload, &upload->file, err);
    const char *name = json_string_value(upload->file.name);
    *uploaded_out = (struct uploaded){.fields = upload->fields, .file = file};
    return file && (!name || fields_add_file_name(upload->fields, name, err)) &&
           finish_mapping(upload, uploaded_out, err);
}
