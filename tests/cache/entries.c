/* Whatever storage hands back, only the very binary that was stored under a key is found. */
#include <string.h>

#include "cache/cache.h"
#include "support/storage.h"

enum { FORMAT = 0x875F };

static const char BINARY[] = "some machine code";

#define KEY FK_NAMES("a driver", "void main() {}")

static ProgramCache *open_cache(fk_cache_desc desc)
{
    ProgramCache *cache = NULL;
    assert_true(fk_cache_open(&cache, &desc, NULL, NULL));
    assert_non_null(cache);
    return cache;
}

/* It asks for more room than it fills, as a driver may. */
static void put(ProgramCache *cache, CacheKey key)
{
    CacheEntry entry;
    assert_true(fk_cache_begin(cache, key, sizeof BINARY + 5, &entry));
    memcpy(entry.binary, BINARY, sizeof BINARY);
    entry.binary_size = sizeof BINARY;
    entry.binary_format = FORMAT;
    fk_cache_store(cache, key, &entry);
    fk_cache_release(cache, &entry);
}

static Lookup look_up(ProgramCache *cache, CacheKey key)
{
    CacheEntry entry;
    Lookup lookup = fk_cache_load(cache, key, &entry);
    if (lookup == LOOKUP_FOUND) {
        assert_int_equal(entry.binary_format, FORMAT);
        assert_int_equal(entry.binary_size, sizeof BINARY);
        assert_memory_equal(entry.binary, BINARY, sizeof BINARY);
        fk_cache_release(cache, &entry);
    }
    return lookup;
}

TEST(every_flipped_bit_and_every_wrong_length_is_noticed)
{
    Storage storage = {0};
    ProgramCache *cache = open_cache(cache_in(&storage));
    assert_int_equal(look_up(cache, KEY), LOOKUP_MISSING);
    put(cache, KEY);
    StoredEntry *stored = &storage.entries[0];
    size_t size = stored->size;
    for (size_t bit = 0; bit < 8 * size; bit++) {
        stored->bytes[bit / 8] ^= 1U << bit % 8;
        assert_int_equal(look_up(cache, KEY), LOOKUP_UNFIT);
        stored->bytes[bit / 8] ^= 1U << bit % 8;
    }
    for (stored->size = 1; stored->size <= size + 1; stored->size++)
        assert_int_equal(look_up(cache, KEY), stored->size == size ? LOOKUP_FOUND : LOOKUP_UNFIT);
    stored->size = SIZE_MAX;
    assert_int_equal(look_up(cache, KEY), LOOKUP_UNFIT);
    fk_cache_close(cache);
}

/* As if the two keys had one hash. Each pair is of one length. */
TEST(a_sound_entry_of_another_key_is_unfit)
{
    const CacheKey others[] = {FK_NAMES("a drover", "void main() {}"),
                               FK_NAMES("a driver", "void main() {;"),
                               FK_NAMES("a driverv", "oid main() {}")};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        Storage storage = {0};
        ProgramCache *cache = open_cache(cache_in(&storage));
        put(cache, KEY);
        assert_int_equal(look_up(cache, others[i]), LOOKUP_MISSING);
        put(cache, others[i]);
        assert_int_equal(storage.count, 2);
        storage.entries[1].bytes = storage.entries[0].bytes;
        assert_int_equal(look_up(cache, others[i]), LOOKUP_UNFIT);
        assert_int_equal(look_up(cache, KEY), LOOKUP_FOUND);
        fk_cache_close(cache);
    }
}

static size_t load_an_entry_that_grows(const char *name, void *entry, size_t capacity, void *user)
{
    (void)name;
    (void)entry;
    (void)user;
    return capacity + 100;
}

TEST(an_entry_that_is_replaced_while_it_is_loaded_is_missing)
{
    ProgramCache *cache = open_cache((fk_cache_desc){.load = load_an_entry_that_grows});
    assert_int_equal(look_up(cache, KEY), LOOKUP_MISSING);
    fk_cache_close(cache);
}

TEST(either_function_may_be_left_out)
{
    Storage storage = {0};
    fk_cache_desc both = cache_in(&storage);
    ProgramCache *writer = open_cache((fk_cache_desc){.store = both.store, .user = &storage});
    ProgramCache *reader = open_cache((fk_cache_desc){.load = both.load, .user = &storage});
    put(writer, KEY);
    assert_int_equal(look_up(writer, KEY), LOOKUP_MISSING);
    assert_int_equal(look_up(reader, KEY), LOOKUP_FOUND);
    assert_false(fk_cache_begin(reader, KEY, 1, &(CacheEntry){0}));
    fk_cache_close(writer);
    fk_cache_close(reader);
}

SUITE(cmocka_unit_test(every_flipped_bit_and_every_wrong_length_is_noticed),
      cmocka_unit_test(a_sound_entry_of_another_key_is_unfit),
      cmocka_unit_test(an_entry_that_is_replaced_while_it_is_loaded_is_missing),
      cmocka_unit_test(either_function_may_be_left_out))
