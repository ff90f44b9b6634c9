/* The folder of the program cache: where it is, its bound, and several processes at once. */
#include "cache/folder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/ledger.h"
#include "support/shell.h"
#include "support/system.h"

enum { ENTRY_BYTES = 1000 };

static CacheFolder open_folder(size_t bound, const fk_allocator *allocator)
{
    CacheFolder folder;
    fk_cache_desc desc = {.folder = "cache", .folder_bytes = bound};
    assert_true(fk_cache_folder_open(&folder, &desc, allocator));
    return folder;
}

static const char *name_of(int number)
{
    return test_format("%016x", number);
}

static void put(CacheFolder *folder, int number)
{
    char entry[ENTRY_BYTES];
    memset(entry, number, sizeof entry);
    fk_cache_folder_store(name_of(number), entry, sizeof entry, folder);
}

/* It counts as a use. */
static bool holds(CacheFolder *folder, int number)
{
    char entry[ENTRY_BYTES];
    size_t size = fk_cache_folder_load(name_of(number), entry, sizeof entry, folder);
    return size == ENTRY_BYTES && entry[ENTRY_BYTES - 1] == (char)number;
}

static long bytes_in_folder(void)
{
    return strtol(SHELL(0, "cat cache/* | wc -c").out, NULL, 10);
}

/* Where it is -------------------------------------------------------------------------------- */

/* Relative to the working folder; "" for none. */
static const char *user_folder(const char *variable, const char *xdg, const char *home)
{
    char here[MAX_PATH_BYTES];
    assert_non_null(getcwd(here, sizeof here));
    set_variable("FRAGKIT_CACHE", variable);
    set_variable("XDG_CACHE_HOME", xdg && *xdg == '/' ? test_format("%s%s", here, xdg) : xdg);
    set_variable("HOME", home ? test_format("%s%s", here, home) : NULL);
    CacheFolder folder;
    bool is_open = fk_cache_folder_open(&folder, &(fk_cache_desc){.in_user_folder = true}, NULL);
    return is_open ? test_format("%s", folder.path + strlen(here)) : "";
}

TEST(the_users_folder_follows_the_environment)
{
    SHELL(0, "mkdir home");
    assert_string_equal(user_folder("off", "/xdg", "/home"), "");
    assert_string_equal(user_folder(NULL, NULL, "/no-home"), "");
    assert_string_equal(user_folder(NULL, NULL, NULL), "");
    ASSERT_PRINTS("home\nsamples\n", "ls -A . home | grep -v : | grep .");
    assert_string_equal(user_folder("a//b/", "/xdg", "/home"), "/a/b");
    assert_string_equal(user_folder("", "/xdg", "/home"), "/xdg/fragkit");
    assert_string_equal(user_folder(NULL, "relative", "/home"), "/home/.cache/fragkit");
    ASSERT_PRINTS("700\n700\n", "stat -c %%a home/.cache home/.cache/fragkit");
}

TEST(a_folder_stays_where_it_was_opened)
{
    CacheFolder folder = open_folder(0, NULL);
    assert_int_equal(chdir("cache"), 0);
    put(&folder, 1);
    assert_int_equal(chdir(".."), 0);
    ASSERT_PRINTS("0000000000000001.fkprogram\n", "ls -A cache");
}

TEST(what_stands_in_the_way_only_loses_entries)
{
    write_text("file", "");
    CacheFolder folder;
    assert_false(fk_cache_folder_open(&folder, &(fk_cache_desc){.folder = "file"}, NULL));
    assert_false(fk_cache_folder_open(&folder, &(fk_cache_desc){.folder = "file/below"}, NULL));

    folder = open_folder(0, NULL);
    SHELL(0, "mkdir cache/%s.fkprogram && mkfifo cache/%s.fkprogram", name_of(1), name_of(2));
    put(&folder, 1);
    assert_false(holds(&folder, 1) || holds(&folder, 2));
    ASSERT_PRINTS("2\n", "ls -A cache | wc -l");
    SHELL(0, "rm -r cache");
    put(&folder, 3);
    assert_false(holds(&folder, 3));
}

static void assert_succeeds(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* Root may write anywhere, so it reads as another user. */
TEST(a_read_only_folder_is_read)
{
    enum { NOBODY = 65534 };
    CacheFolder folder = open_folder(ENTRY_BYTES, NULL);
    put(&folder, 1);
    SHELL(0, "chmod a+rx .. . && chmod -R a=rX cache");
    pid_t child = fork();
    if (child == 0) {
        if (geteuid() == 0 && setuid(NOBODY) != 0)
            _exit(2);
        put(&folder, 2);
        _exit(!holds(&folder, 1) || holds(&folder, 2));
    }
    assert_succeeds(child);
    SHELL(0, "chmod u+w cache");
}

/* The bound ---------------------------------------------------------------------------------- */

TEST(the_bound_holds_after_each_store)
{
    enum { BOUND = 70 * ENTRY_BYTES + 1 };
    CacheFolder folder = open_folder(BOUND, NULL);
    for (int number = 0; number < 100; number++) {
        put(&folder, number);
        assert_true(holds(&folder, number));
        if (number >= 65)
            assert_in_range(bytes_in_folder(), 64 * ENTRY_BYTES, BOUND);
    }
    folder = open_folder(ENTRY_BYTES - 1, NULL);
    put(&folder, 100);
    assert_true(holds(&folder, 99) && !holds(&folder, 100));
}

TEST(what_was_used_longest_ago_goes_first)
{
    CacheFolder folder = open_folder(3 * ENTRY_BYTES, NULL);
    for (int number = 1; number <= 3; number++) {
        put(&folder, number);
        SHELL(0, "touch -t 200%d01010000 cache/%s.fkprogram", number, name_of(number));
    }
    assert_true(holds(&folder, 1));
    put(&folder, 4);
    assert_true(holds(&folder, 1) && !holds(&folder, 2) && holds(&folder, 3) && holds(&folder, 4));
}

TEST(only_entries_and_forgotten_drafts_are_evicted)
{
    static const char others[] = "0000000000000001 000000000000001.fkprogram notes.fkprogram "
                                 "00000000000000001.fkprogram 0000000000000001.fkprogram.bak";
    CacheFolder folder = open_folder(ENTRY_BYTES, NULL);
    SHELL(0, "cd cache && for name in %s %s.fkdraft; do seq 1000 >$name; done", others, name_of(7));
    SHELL(0, "seq 1000 >target && ln -s ../target cache/%s.fkprogram", name_of(8));
    put(&folder, 1);
    put(&folder, 2);
    ASSERT_PRINTS("0000000000000002.fkprogram\n", "cd cache && rm %s ../target && ls -A", others);
}

TEST(without_memory_to_measure_nothing_is_stored)
{
    enum { COUNT = 200 };
    CacheFolder folder = open_folder(COUNT * ENTRY_BYTES, NULL);
    for (int number = 0; number < COUNT; number++)
        put(&folder, number);
    for (size_t request = 1;; request++) {
        Ledger ledger = {.failing_request = request};
        fk_allocator allocator = allocator_of(&ledger);
        folder = open_folder(COUNT * ENTRY_BYTES, &allocator);
        put(&folder, COUNT);
        assert_int_equal(ledger.live_blocks, 0);
        assert_in_range(bytes_in_folder(), 1, COUNT * ENTRY_BYTES);
        assert_int_equal(holds(&folder, COUNT), ledger.requests < request);
        if (ledger.requests < request)
            break;
    }
}

/* Several processes -------------------------------------------------------------------------- */

enum { PROCESSES = 4, TURNS = 300, NAMES = 40, LARGE_BYTES = 1 << 16 };

/* Each process writes entries that are all of its own byte, and of a size that follows from that.
 */
static bool only_finds_whole_entries(CacheFolder *folder, char mark)
{
    static char entry[LARGE_BYTES];
    int found = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        const char *name = name_of(turn % 2 ? 0 : turn / 2 % NAMES);
        memset(entry, mark, sizeof entry);
        fk_cache_folder_store(name, entry, sizeof entry - (size_t)mark, folder);
        size_t size = fk_cache_folder_load(name, entry, sizeof entry, folder);
        if (size &&
            (size != sizeof entry - (size_t)*entry || memcmp(entry, entry + 1, size - 1) != 0))
            return false;
        found += size > 0;
    }
    return found > 0;
}

TEST(processes_replace_and_evict_each_others_entries)
{
    enum { BOUND = NAMES / 2 * LARGE_BYTES };
    pid_t children[PROCESSES];
    for (int i = 0; i < PROCESSES; i++) {
        children[i] = fork();
        if (children[i] == 0) {
            CacheFolder folder;
            fk_cache_desc desc = {.folder = "cache", .folder_bytes = BOUND};
            _exit(!fk_cache_folder_open(&folder, &desc, NULL) ||
                  !only_finds_whole_entries(&folder, (char)(i + 1)));
        }
    }
    for (int i = 0; i < PROCESSES; i++)
        assert_succeeds(children[i]);
    assert_in_range(bytes_in_folder(), 1, BOUND + (PROCESSES - 1) * BOUND / 16);
    ASSERT_LACKS(SHELL(0, "ls -A cache").out, "draft");
}

SUITE(IN_SCRATCH(the_users_folder_follows_the_environment),
      IN_SCRATCH(a_folder_stays_where_it_was_opened),
      IN_SCRATCH(what_stands_in_the_way_only_loses_entries), IN_SCRATCH(a_read_only_folder_is_read),
      IN_SCRATCH(the_bound_holds_after_each_store),
      IN_SCRATCH(what_was_used_longest_ago_goes_first),
      IN_SCRATCH(only_entries_and_forgotten_drafts_are_evicted),
      IN_SCRATCH(without_memory_to_measure_nothing_is_stored),
      IN_SCRATCH(processes_replace_and_evict_each_others_entries))
