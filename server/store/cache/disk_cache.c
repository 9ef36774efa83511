#include "server/store/cache/disk_cache.h"

#include "parser/base/numbers.h"
#include "server/store/base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <search.h>

struct cached_file {
    enum cache_directory directory;
    struct content_id id;
    uint64_t size_bytes;
    uint64_t written_at_s;
    TAILQ_ENTRY(cached_file) link;
};

struct disk_cache {
    struct index_cache *indexes;
    int fetched_fd;
    uint64_t max_bytes;

    // Also held while deleting, so that eviction never deletes a new file with the same name.
    pthread_mutex_t mutex;
    void *tree;
    TAILQ_HEAD(, cached_file) by_use; // Least recently used first.
    uint64_t total_bytes;
};

typedef ARRAY(struct cached_file) cached_files;

int disk_cache_folder(const struct disk_cache *cache, enum cache_directory directory)
{
    return directory == CACHE_INDEXES ? cache->indexes->folder_fd : cache->fetched_fd;
}

static int compare_names(const void *first, const void *second)
{
    const struct cached_file *a = first;
    const struct cached_file *b = second;
    return a->directory == b->directory ? strcmp(a->id.text, b->id.text)
                                        : compare_u64(a->directory, b->directory);
}

static int compare_ages(const void *a, const void *b)
{
    return compare_u64(((const struct cached_file *)a)->written_at_s,
                       ((const struct cached_file *)b)->written_at_s);
}

static struct cached_file *find(struct disk_cache *cache, enum cache_directory directory,
                                const struct content_id *id)
{
    struct cached_file **node = tfind(&(struct cached_file){.directory = directory, .id = *id},
                                      &cache->tree, compare_names);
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

static void delete_file(struct disk_cache *cache, enum cache_directory directory,
                        const struct content_id *id)
{
    if (directory == CACHE_INDEXES)
        index_cache_remove(cache->indexes, id);
    else
        (void)unlinkat(cache->fetched_fd, id->text, 0);
    forget(cache, find(cache, directory, id));
}

static bool stat_file(const struct disk_cache *cache, struct cached_file *file)
{
    struct stat status;
    if (fstatat(disk_cache_folder(cache, file->directory), file->id.text, &status, 0) != 0)
        return false;
    file->size_bytes = (uint64_t)status.st_size;
    file->written_at_s = (uint64_t)status.st_mtime;
    return true;
}

static void insert_and_evict(struct disk_cache *cache, const struct cached_file *measured)
{
    forget(cache, find(cache, measured->directory, &measured->id));
    while (!TAILQ_EMPTY(&cache->by_use) &&
           cache->total_bytes + measured->size_bytes > cache->max_bytes) {
        struct cached_file oldest = *TAILQ_FIRST(&cache->by_use);
        delete_file(cache, oldest.directory, &oldest.id);
    }
    struct cached_file *file = malloc(sizeof *file);
    if (file)
        *file = *measured;
    // An untracked file would escape the size limit, so it is deleted.
    if (!file || !tsearch(file, &cache->tree, compare_names)) {
        free(file);
        delete_file(cache, measured->directory, &measured->id);
        return;
    }
    TAILQ_INSERT_TAIL(&cache->by_use, file, link);
    cache->total_bytes += file->size_bytes;
}

void disk_cache_add(struct disk_cache *cache, enum cache_directory directory,
                    const struct content_id *id)
{
    if (!cache)
        return;
    struct cached_file file = {.directory = directory, .id = *id};
    pthread_mutex_lock(&cache->mutex);
    if (stat_file(cache, &file))
        insert_and_evict(cache, &file);
    pthread_mutex_unlock(&cache->mutex);
}

void disk_cache_touch(struct disk_cache *cache, enum cache_directory directory,
                      const struct content_id *id)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->mutex);
    struct cached_file *file = find(cache, directory, id);
    if (file) {
        TAILQ_REMOVE(&cache->by_use, file, link);
        TAILQ_INSERT_TAIL(&cache->by_use, file, link);
    }
    pthread_mutex_unlock(&cache->mutex);
}

void disk_cache_remove(struct disk_cache *cache, enum cache_directory directory,
                       const struct content_id *id)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->mutex);
    delete_file(cache, directory, id);
    pthread_mutex_unlock(&cache->mutex);
}

static bool list_directory(const struct disk_cache *cache, enum cache_directory directory,
                           cached_files *files, struct error *err)
{
    DIR *folder = folder_list(disk_cache_folder(cache, directory), err);
    if (!folder)
        return false;
    bool done = true;
    for (const struct dirent *name = readdir(folder); done && name; name = readdir(folder)) {
        struct cached_file file = {.directory = directory};
        if (content_id_parse(span_of(name->d_name), &file.id) && stat_file(cache, &file))
            done = array_push(files, err, file);
    }
    closedir(folder);
    return done;
}

static bool scan_directories(struct disk_cache *cache, struct error *err)
{
    cached_files files = {0};
    bool done = list_directory(cache, CACHE_INDEXES, &files, err) &&
                list_directory(cache, CACHE_FETCHED, &files, err);
    if (files.count)
        qsort(files.items, files.count, sizeof files.items[0], compare_ages);
    for (size_t i = 0; done && i < files.count; i++)
        insert_and_evict(cache, &files.items[i]);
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
                                 .fetched_fd = folder_open_child(data_fd, "fetched", err),
                                 .max_bytes = max_bytes,
                                 .mutex = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&cache->by_use);
    if (cache->fetched_fd >= 0 && scan_directories(cache, err))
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
