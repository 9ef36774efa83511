#include "server/http/uploads/upload.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"
#include "server/http/resources/fields.h"
#include "server/http/routes/routes.h"
#include "server/http/uploads/upload_file.h"

#include <stdio.h>
#include <strings.h>

enum { FORM_BUFFER_BYTES = 256 << 10, MAX_PATH_BYTES = 200 };

struct upload {
    const struct settings *settings;
    struct upload_file file;
    struct upload_file mapping;
    struct upload_file *required; // One of the two. A raw body is this.
    json_t *fields;
    uint64_t body_bytes;

    // For a form.
    bool is_form;
    struct MHD_PostProcessor *parser;
    bool is_abandoned;
    char field_name[72]; // Of the text part that is being read.
    ARRAY(char) field_value;
    struct error failure; // The parser's callback has no other way out.
};

static bool error_bad_form(struct error *err)
{
    return error_set(err, ERROR_USAGE, "bad_form",
                     "The multipart body is malformed: it must end with its closing boundary, and "
                     "nothing may follow that. Try curl -F trace=@FILE.");
}

static bool error_upload_too_large(const struct settings *settings, struct error *err)
{
    return error_set(err, ERROR_TOO_LARGE, "upload_too_large",
                     "The upload is larger than this server's limit of %s. Send it gzipped, and "
                     "any mapping apart, or raise --max-upload.",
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

static bool end_text_part(struct upload *upload, struct error *err)
{
    struct span value = {upload->field_value.items, upload->field_value.count};
    upload->field_value.count = 0;
    return !value.length ||
           add_form_field(upload->settings, upload->fields, upload->field_name, value, err);
}

static bool take_text_bytes(struct upload *upload, const char *name, struct span bytes,
                            struct error *err)
{
    (void)snprintf(upload->field_name, sizeof upload->field_name, "%s", name);
    if (!bytes.length)
        return true;
    if (!array_reserve(&upload->field_value, bytes.length, err))
        return false;
    memcpy(upload->field_value.items + upload->field_value.count, bytes.start, bytes.length);
    upload->field_value.count += bytes.length;
    // Ending a part that is too long gives the error that fits its name.
    return upload->field_value.count <= upload->settings->max_field_bytes ||
           end_text_part(upload, err);
}

// NULL for a part of text.
static struct upload_file *file_of_part(struct upload *upload, const char *name)
{
    if (strcmp(name, "mapping") == 0)
        return &upload->mapping;
    bool is_main = strcmp(name, "trace") == 0 || strcmp(name, "trace_file") == 0 ||
                   strcmp(name, "profile") == 0;
    return is_main ? upload->required : NULL;
}

// The parser reports offset 0 twice if a part's headers arrive without its data, the first time
// with no bytes. So what happens at offset 0 must be harmless to repeat until bytes have come.
static bool take_part(struct upload *upload, const char *name, const char *file_name,
                      struct span bytes, uint64_t offset, struct error *err)
{
    if (!name)
        return error_set(err, ERROR_USAGE, "bad_form",
                         "A part of the form has no name in double quotes, as in name=\"trace\".");
    if (offset == 0 && !end_text_part(upload, err))
        return false;
    struct upload_file *file = file_of_part(upload, name);
    if (!file)
        return take_text_bytes(upload, name, bytes, err);
    if (offset == 0 && file->size_bytes)
        return error_set(
            err, ERROR_USAGE, "several_files",
            "The form has more than one %s. Send each in a request of its own, or traces in a zip.",
            file->field);
    file->was_sent = true;
    if (offset == 0 && file_name && !file->name)
        file->name = repaired_file_name(file_name);
    return take_file_bytes(upload, file, bytes, err);
}

static enum MHD_Result on_part(void *context, enum MHD_ValueKind kind, const char *name,
                               const char *file_name, const char *type, const char *encoding,
                               const char *bytes, uint64_t offset, size_t count)
{
    (void)kind, (void)type, (void)encoding;
    struct upload *upload = context;
    return !upload->is_abandoned && upload->failure.kind == ERROR_NONE &&
                   take_part(upload, name, file_name, (struct span){bytes, count}, offset,
                             &upload->failure)
               ? MHD_YES
               : MHD_NO;
}

static bool start_form(struct upload *upload, struct request *request, const char *type,
                       struct error *err)
{
    // The parser takes all that follows "boundary=" as the boundary, and then finds no parts.
    const char *boundary = strstr(type, "boundary=");
    if (boundary && !strchr(boundary, ';'))
        upload->parser =
            MHD_create_post_processor(request->mhd, FORM_BUFFER_BYTES, on_part, upload);
    return upload->parser ||
           error_set(err, ERROR_USAGE, "bad_form",
                     "The Content-Type must be 'multipart/form-data; boundary=...', in lower case "
                     "and with nothing after the boundary. Let your HTTP client set it.");
}

// A form has its fields and boundaries on top of the file.
static uint64_t max_body_bytes(const struct upload *upload)
{
    const struct settings *settings = upload->settings;
    return settings->max_upload_bytes + (upload->is_form ? settings->max_request_bytes : 0);
}

static bool start(struct upload *upload, struct request *request, struct error *err)
{
    static const char multipart[] = "multipart/";
    const char *type = request_header(request, "Content-Type");
    upload->is_form = type && strncasecmp(type, multipart, strlen(multipart)) == 0;
    uint64_t length = 0;
    if (request_content_length(request, &length) && length > max_body_bytes(upload))
        return error_upload_too_large(upload->settings, err);
    if (upload->is_form && !start_form(upload, request, type, err))
        return false;

    upload->fields = json_object();
    if (!upload->fields)
        return error_no_memory(err);
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct parameter field = request->parameters.items[i];
        if (!add_form_field(upload->settings, upload->fields, field.name, span_of(field.value),
                            err))
            return false;
    }
    return upload_file_begin(upload->required, length, err);
}

struct upload *upload_create(struct request *request, struct error *err)
{
    struct upload *upload = allocate(1, sizeof *upload, err);
    if (!upload)
        return NULL;
    upload->settings = request->settings;
    upload->file =
        route_has(request->route, ROUTE_PROFILE)
            ? (struct upload_file){.request = request, .kind = INTAKE_PROFILE, .field = "profile"}
            : (struct upload_file){
                  .request = request, .kind = INTAKE_TRACE_OR_OTHER, .field = "trace"};
    upload->mapping =
        (struct upload_file){.request = request, .kind = INTAKE_MAPPING, .field = "mapping"};
    upload->required = route_has(request->route, ROUTE_MAPPING) ? &upload->mapping : &upload->file;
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
    upload->is_abandoned = true; // Destroying the parser can call back.
    if (upload->parser)
        MHD_destroy_post_processor(upload->parser);
    json_decref(upload->fields);
    free(upload->field_value.items);
    free(upload);
}

static bool check_parser(const struct upload *upload, enum MHD_Result result, struct error *err)
{
    if (upload->failure.kind == ERROR_NONE)
        return result == MHD_YES || error_bad_form(err);
    *err = upload->failure;
    return false;
}

// The parser may be holding back `unparsed_bytes` of the file.
static bool check_form_size(const struct upload *upload, uint64_t unparsed_bytes, struct error *err)
{
    uint64_t other_bytes = excess_u64(upload->body_bytes, file_bytes(upload) + unparsed_bytes);
    return other_bytes <= upload->settings->max_request_bytes ||
           error_set(err, ERROR_TOO_LARGE, "request_too_large",
                     "Apart from its files the form is larger than the limit of %s. Check that its "
                     "boundary is the one in the Content-Type, or raise --max-request.",
                     format_size(upload->settings->max_request_bytes).text);
}

bool upload_take(struct upload *upload, const char *bytes, size_t count, struct error *err)
{
    if (!upload->is_form)
        return take_file_bytes(upload, upload->required, (struct span){bytes, count}, err);
    upload->body_bytes += count;
    if (!check_parser(upload, MHD_post_process(upload->parser, bytes, count), err))
        return false;
    return check_form_size(upload, FORM_BUFFER_BYTES, err);
}

static bool finish_form(struct upload *upload, struct error *err)
{
    // Only this call notices a body that ends before its closing boundary.
    enum MHD_Result result = MHD_destroy_post_processor(upload->parser);
    upload->parser = NULL;
    if (!check_parser(upload, result, err) || !end_text_part(upload, err) ||
        !check_form_size(upload, 0, err))
        return false;
    const char *field = upload->required->field;
    return upload->required->was_sent ||
           error_set(err, ERROR_USAGE, "no_file",
                     "The form has no field '%s'. Send the file as in curl -F %s=@FILE.", field,
                     field);
}

static struct received *finish_file(struct upload *upload, struct upload_file *file,
                                    struct error *err)
{
    const char *field = file->field;
    struct received *received = upload_file_finish(file, err);
    if (!received && err->kind == ERROR_UNSUPPORTED && upload->is_form && !file->name &&
        file->size_bytes <= MAX_PATH_BYTES)
        error_set(err, ERROR_UNSUPPORTED, err->code,
                  "The field '%s' holds a little text, not a %s. With curl, put @ before the "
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
    if (mapping != upload->required && mapping->intake && intake_holds_id(mapping->intake, &id))
        return add_form_field(upload->settings, upload->fields, "mapping", span_of(id.text), err);
    json_t *name =
        mapping == upload->required ? json_object_get(upload->fields, "file_name") : mapping->name;
    uploaded->mapping_name = json_string_value(name);
    uploaded->mapping = finish_file(upload, mapping, err);
    return uploaded->mapping && add_form_field(upload->settings, upload->fields, "mapping",
                                               span_of(uploaded->mapping->id.text), err);
}

bool upload_finish(struct upload *upload, struct uploaded *uploaded_out, struct error *err)
{
    if (upload->is_form && !finish_form(upload, err))
        return false;
    if (!upload->required->size_bytes)
        return error_set(
            err, ERROR_USAGE, "empty_upload",
            "The upload is empty (0 bytes). Check that tracing was stopped before the file "
            "was copied, and send it as in curl -F %s=@FILE.",
            upload->required->field);
    *uploaded_out = (struct uploaded){.fields = upload->fields};
    if (upload->required->name &&
        !add_file_name(upload->fields, json_string_value(upload->required->name), err))
        return false;
    if (upload->required == &upload->file &&
        !(uploaded_out->file = finish_file(upload, &upload->file, err)))
        return false;
    return finish_mapping(upload, uploaded_out, err);
}
