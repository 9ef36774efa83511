#include "parser/write/used_frames.h"

bool used_frames_init(struct used_frames *used, const struct frames *frames, struct error *err)
{
    *used = (struct used_frames){
        .frames = frames,
        .numbers = allocate(frames->count, sizeof *used->numbers, err),
        .sources = allocate(frames->count, sizeof *used->sources, err),
    };
    return used->numbers && used->sources && array_reserve(&used->list, frames->count, err);
}

void used_frames_deinit(struct used_frames *used)
{
    free(used->list.items);
    free(used->numbers);
    free(used->sources);
}

uint32_t used_frames_add(struct used_frames *used, uint32_t frame)
{
    if (!used->numbers[frame]) {
        const struct frame *item = &used->frames->items[frame];
        used->sources[used->list.count] = frame;
        used->list.items[used->list.count++] = *item;
        used->numbers[frame] = (uint32_t)used->list.count;
        used->text_bytes +=
            strlen(item->name) + strlen(item->signature) + sizeof "'','','androidx',0,";
    }
    return used->numbers[frame] - 1;
}

void used_frames_clear(struct used_frames *used)
{
    while (used->list.count)
        used->numbers[used->sources[--used->list.count]] = 0;
    used->text_bytes = 0;
}

void json_put_frames(struct json *json, const struct used_frames *used)
{
    json_open(json, "frames", '{');
    JSON_COLUMN(json, "name", used->list, json_put_text, item->name);
    JSON_COLUMN(json, "signature", used->list, json_put_text, item->signature);
    JSON_COLUMN(json, "category", used->list, json_put_text, category_names[item->category]);
    JSON_COLUMN(json, "match", used->list, json_put_number, item->matches);
    json_close(json, '}');
}

void json_open_method(struct json *json, const char *key, const struct frame *frame)
{
    json_open(json, key, '{');
    json_put_text(json, "name", frame->name);
    json_put_text(json, "signature", frame->signature);
    json_put_text(json, "category", category_names[frame->category]);
}
