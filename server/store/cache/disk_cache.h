// Holds a replica's indexes and fetched files to one size together, by deleting those that were
// used longest ago. The last to be added always stays. A file that is open stays readable.
//
// Any thread may call any function. With a NULL cache they do nothing, as on a single machine.
#pragma once
#include "server/store/cache/index_cache.h"

enum shelf { SHELF_INDEXES, SHELF_FETCHED };

struct disk_cache;

// Takes stock of what an earlier run left. Borrows `indexes`.
MUST_CHECK struct disk_cache *disk_cache_create(int data_fd, struct index_cache *indexes,
                                                uint64_t max_bytes, struct error *err);
void disk_cache_destroy(struct disk_cache *cache);

int disk_cache_folder(const struct disk_cache *cache, enum shelf shelf);

// Counts a file that is now in the shelf's folder. From here on it may be deleted at any moment.
void disk_cache_add(struct disk_cache *cache, enum shelf shelf, const struct content_id *id);

// Notes a use.
void disk_cache_touch(struct disk_cache *cache, enum shelf shelf, const struct content_id *id);

void disk_cache_remove(struct disk_cache *cache, enum shelf shelf, const struct content_id *id);
