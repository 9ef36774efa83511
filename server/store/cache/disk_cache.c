#include "server/store/cache/disk_cache.h"

#include "parser/base/numbers.h"
#include "server/store/base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <search.h>

struct cached_file {
    enum shelf shelf;
    struct content_id id;
    uint64_t size_bytes;
    uint64_t written_at_s;
    TAILQ_ENTRY(cached_file) link;
};

struct disk_cache {
    struct index_cache *indexes;
    int fetched_fd;
    uint64_t max_bytes;

    // Also held while deleting, so a file that was removed and made anew is never taken for the
    // old.
    pthread_mutex_t mutex;
    void *tree;
    TAILQ_HEAD(, cached_file) by_use; // Longest ago first.
    uint64_t total_bytes;
};

typedef ARRAY(struct cached_file) stock;

int disk_cache_folder(const struct disk_cache *cache, enum shelf shelf)
{
    return shelf == SHELF_INDEXES ? cache->indexes->folder_fd : cache->fetched_fd;
}

static int compare_names(const void *first, const void *second)
{
    const struct cached_file *a = first;
    const struct cached_file *b = second;
    return a->shelf == b->shelf ? strcmp(a->id.text, b->id.text) : compare_u64(a->shelf, b->shelf);
}

static int compare_ages(const void *a, const void *b)
{
    return compare_u64(((const struct cached_file *)a)->written_at_s,
                       ((const struct cached_file *)b)->written_at_s);
}

static struct cached_file *find(struct disk_cache *cache, enum shelf shelf,
                                const struct content_id *id)
{
    struct cached_file **node =
        tfind(&(struct cached_file){.shelf = shelf, .id = *id}, &cache->tree, compare_names);
    return node ? *node : NULL;
}

static void forget(struct disk_cache *cache, struct cached_file *file)
{
    if (!file)
        return;
    tdelete(file, &cache->tree, compare_names);
    TAILQ_REMOVE(&cache->by_use, file, link);
    cache->total_bytes -= file->size_bytes;
    free(file);
}

static void delete_file(struct disk_cache *cache, enum shelf shelf, const struct content_id *id)
{
    if (shelf == SHELF_INDEXES)
        index_cache_remove(cache->indexes, id);
    else
        (void)unlinkat(cache->fetched_fd, id->text, 0);
    forget(cache, find(cache, shelf, id));
}

static bool measure(const struct disk_cache *cache, struct cached_file *file)
{
    struct stat status;
    if (fstatat(disk_cache_folder(cache, file->shelf), file->id.text, &status, 0) != 0)
        return false;
    file->size_bytes = (uint64_t)status.st_size;
    file->written_at_s = (uint64_t)status.st_mtime;
    return true;
}

static void admit(struct disk_cache *cache, const struct cached_file *measured)
{
    forget(cache, find(cache, measured->shelf, &measured->id));
    while (!TAILQ_EMPTY(&cache->by_use) &&
           cache->total_bytes + measured->size_bytes > cache->max_bytes) {
        struct cached_file oldest = *TAILQ_FIRST(&cache->by_use);
        delete_file(cache, oldest.shelf, &oldest.id);
    }
    struct cached_file *file = malloc(sizeof *file);
    if (file)
        *file = *measured;
    // What cannot be counted cannot be kept.
    if (!file || !tsearch(file, &cache->tree, compare_names)) {
        free(file);
        delete_file(cache, measured->shelf, &measured->id);
        return;
    }
    TAILQ_INSERT_TAIL(&cache->by_use, file, link);
    cache->total_bytes += file->size_bytes;
}

void disk_cache_add(struct disk_cache *cache, enum shelf shelf, const struct content_id *id)
{
    if (!cache)
        return;
    struct cached_file file = {.shelf = shelf, .id = *id};
    pthread_mutex_lock(&cache->mutex);
    if (measure(cache, &file))
        admit(cache, &file);
    pthread_mutex_unlock(&cache->mutex);
}

void disk_cache_touch(struct disk_cache *cache, enum shelf shelf, const struct content_id *id)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->mutex);
    struct cached_file *file = find(cache, shelf, id);
    if (file) {
        TAILQ_REMOVE(&cache->by_use, file, link);
        TAILQ_INSERT_TAIL(&cache->by_use, file, link);
    }
    pthread_mutex_unlock(&cache->mutex);
}

void disk_cache_remove(struct disk_cache *cache, enum shelf shelf, const struct content_id *id)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->mutex);
    delete_file(cache, shelf, id);
    pthread_mutex_unlock(&cache->mutex);
}

static bool list_shelf(const struct disk_cache *cache, enum shelf shelf, stock *files,
                       struct error *err)
{
    DIR *folder = list_folder(disk_cache_folder(cache, shelf), err);
    if (!folder)
        return false;
    bool done = true;
    for (const struct dirent *name = readdir(folder); done && name; name = readdir(folder)) {
        struct cached_file file = {.shelf = shelf};
        if (content_id_parse(span_of(name->d_name), &file.id) && measure(cache, &file))
            done = array_push(files, err, file);
    }
    closedir(folder);
    return done;
}

static bool take_stock(struct disk_cache *cache, struct error *err)
{
    stock files = {0};
    bool done = list_shelf(cache, SHELF_INDEXES, &files, err) &&
                list_shelf(cache, SHELF_FETCHED, &files, err);
    if (files.count)
        qsort(files.items, files.count, sizeof files.items[0], compare_ages);
    for (size_t i = 0; done && i < files.count; i++)
        admit(cache, &files.items[i]);
    free(files.items);
    return done;
}

struct disk_cache *disk_cache_create(int data_fd, struct index_cache *indexes, uint64_t max_bytes,
                                     struct error *err)
{
    struct disk_cache *cache = allocate(1, sizeof *cache, err);
    if (!cache)
        return NULL;
    *cache = (struct disk_cache){.indexes = indexes,
                                 .fetched_fd = open_subfolder(data_fd, "fetched", err),
                                 .max_bytes = max_bytes,
                                 .mutex = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&cache->by_use);
    if (cache->fetched_fd >= 0 && take_stock(cache, err))
        return cache;
    disk_cache_destroy(cache);
    return NULL;
}

void disk_cache_destroy(struct disk_cache *cache)
{
    if (!cache)
        return;
    tdestroy(cache->tree, free);
    close_descriptor(&cache->fetched_fd);
    free(cache);
}
