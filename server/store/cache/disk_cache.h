// Keeps a replica's indexes and downloaded files under one size limit, by deleting the least
// recently used. The newest file always stays, and a deleted file stays readable while it is open.
//
// Any thread may call any function. With a NULL cache they do nothing, as on a single machine.
#pragma once
#include "server/store/cache/index_cache.h"

enum cache_directory { CACHE_INDEXES, CACHE_FETCHED };

struct disk_cache;

// Counts the files that an earlier run left. Borrows `indexes`.
MUST_CHECK struct disk_cache *disk_cache_create(int data_fd, struct index_cache *indexes,
                                                uint64_t max_bytes, struct error *err);
void disk_cache_destroy(struct disk_cache *cache);

int disk_cache_folder(const struct disk_cache *cache, enum cache_directory directory);

// Counts a file that is now in the cache directory. From now on it may be deleted at any time.
void disk_cache_add(struct disk_cache *cache, enum cache_directory directory,
                    const struct content_id *id);

// Marks the file as recently used.
void disk_cache_touch(struct disk_cache *cache, enum cache_directory directory,
                      const struct content_id *id);

void disk_cache_remove(struct disk_cache *cache, enum cache_directory directory,
                       const struct content_id *id);
