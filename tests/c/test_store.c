/* The file container: what it refuses to read, and what a save leaves behind however it ends.
 * Each test runs in an empty folder of its own. */
#include "check.h"

#include "base/io.h"
#include "base/pool.h"
#include "base/random.h"
#include "store/file.h"
#include "store/format.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#define PATH "memory.lern"

enum {
    SMALL_PAGES = 3,
    SMALL_BODY = SMALL_PAGES * LERN_PAGE,
    SMALL_FILE = LERN_PAGE + SMALL_BODY + SMALL_PAGES * 8,
    NOBODY = 65534
};

static uint8_t noise[(2 << 20) + 12345];
static const lern_span old_content = {noise + 1, SMALL_BODY - 100},
                       new_content = {noise + 2, SMALL_BODY - 70}, large_content = {noise, sizeof noise};

typedef union image {
    lern_header header;
    uint64_t words[SMALL_FILE / 8];
    uint8_t bytes[SMALL_FILE + 1];
} image;

static char scratch[PATH_MAX];
static int free_descriptors;

/* A set of the lowest ones, which is where a leak would show. */
static int find_free_descriptors(void)
{
    int found = 0;
    for (int descriptor = 0; descriptor < 30; descriptor++)
        found |= (fcntl(descriptor, F_GETFD) < 0) << descriptor;
    return found;
}

static int enter_scratch(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(scratch, sizeof scratch, "%s/lern-store-XXXXXX", parent ? parent : "/tmp");
    umask(022);
    free_descriptors = find_free_descriptors();
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk)
{
    (void)about, (void)type, (void)walk;
    return remove(path);
}

static int leave_scratch(void **state)
{
    (void)state;
    lern_io_fail_after(-1, 0);
    lern_io_limit_transfers(0);
    lern_alloc_fail_after(-1);
    assert_int_equal(find_free_descriptors(), free_descriptors);
    return nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static lern_status save(const char *path, lern_span content, const lern_run *run)
{
    return lern_file_save(path, LERN_KIND_TABLE, &content, 1, run);
}

/* Opens and verifies everything. */
static lern_status check(const char *path)
{
    lern_file *file = NULL;
    lern_status status = lern_file_open(&file, path, LERN_KIND_TABLE);
    for (size_t i = 0; status == LERN_OK && i < lern_file_section_count(file); i++)
        status = lern_file_verify(file, lern_file_section(file, i).bytes, lern_file_section(file, i).size);
    lern_file_close(file);
    return status;
}

static void assert_section(const lern_file *file, size_t index, lern_span expected)
{
    const lern_span section = lern_file_section(file, index);
    assert_int_equal((uintptr_t)section.bytes % LERN_ALIGNMENT, 0);
    assert_int_equal(section.size, expected.size);
    assert_ok(lern_file_verify(file, section.bytes, section.size));
    assert_memory_equal(section.bytes, expected.bytes, expected.size);
}

static void assert_holds(const char *path, lern_span content)
{
    lern_file *file = NULL;
    assert_ok(lern_file_open(&file, path, LERN_KIND_TABLE));
    assert_section(file, 0, content);
    lern_file_close(file);
}

static void overwrite(const void *bytes, size_t size, size_t offset)
{
    const int descriptor = open(PATH, O_WRONLY | O_CREAT, 0644);
    assert_int_equal(pwrite(descriptor, bytes, size, (off_t)offset), size);
    close(descriptor);
}

static void save_and_read(image *saved, lern_span content)
{
    assert_ok(save(PATH, content, NULL));
    const int descriptor = open(PATH, O_RDONLY);
    assert_int_equal(read(descriptor, saved->bytes, sizeof saved->bytes), SMALL_FILE);
    close(descriptor);
}

static struct stat about(const char *path)
{
    struct stat found = {0};
    assert_int_equal(lstat(path, &found), 0);
    return found;
}

typedef struct listing {
    size_t count;
    mode_t modes; /* the union of them */
} listing;

static listing list_folder(void)
{
    listing found = {0};
    DIR *folder = opendir(".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            found.count++;
            found.modes |= about(entry->d_name).st_mode & 0777;
        }
    assert_true(folder && closedir(folder) == 0);
    return found;
}

static void assert_only_the_old_file_remains(void)
{
    assert_holds(PATH, old_content);
    assert_int_equal(list_folder().count, 1);
}

/* Gives the child's wait status. */
static int run_in_child(bool (*succeeds)(void))
{
    const pid_t child = fork();
    if (child == 0)
        _exit(!succeeds());
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    return outcome;
}

/* Reading */

static void sections_come_back_as_saved(void **state)
{
    (void)state;
    const size_t counts[] = {0, 1, 9, 504, 505}; /* 504 sizes fill the first page */
    const size_t sizes[] = {0, 1, 63, 64, 65, LERN_PAGE - 1, LERN_PAGE, LERN_PAGE + 1, 30000};
    lern_span sections[505];
    for (size_t i = 0; i < 505; i++)
        sections[i] = (lern_span){i ? noise + i : NULL, sizes[i % 9]};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        lern_file *file = NULL;
        assert_ok(lern_file_save(PATH, LERN_KIND_TABLE, sections, counts[i], NULL));
        assert_true(lern_is_learnt_file(PATH));
        assert_ok(lern_file_open(&file, PATH, LERN_KIND_TABLE));
        assert_int_equal(lern_file_section_count(file), counts[i]);
        for (size_t section = 0; section < counts[i]; section++)
            assert_section(file, section, sections[section]);
        lern_file_close(file);
    }
}

/* Built from docs/format.md alone, so that the format cannot drift unnoticed. */
static void the_bytes_are_as_documented(void **state)
{
    (void)state;
    image saved, expected = {.bytes = {0x89, 'L', 'E', 'R', 'N', 13, 10, 26, 1, 0, 0, 0, 1, 0, 0, 0}};
    uint64_t *words = expected.words, *checksums = words + 4 * 512;
    memcpy(expected.bytes + 4096, old_content.bytes, old_content.size);
    for (size_t page = 0; page < 3; page++)
        checksums[page] = XXH3_64bits_withSeed(expected.bytes + 4096 * (page + 1), 4096, page);
    words[2] = 1;
    words[3] = 3;
    words[4] = XXH3_64bits(checksums, 24);
    words[8] = old_content.size;
    words[5] = XXH3_64bits(words + 8, 4096 - 64);
    words[7] = XXH3_64bits(words, 56);
    for (size_t page = 0; page < 3; page++)
        checksums[page] ^= words[4];
    save_and_read(&saved, old_content);
    assert_memory_equal(saved.bytes, expected.bytes, SMALL_FILE);
}

static void other_things_are_refused_by_name(void **state)
{
    (void)state;
    assert_fails(check(PATH), LERN_IO, "cannot open '" PATH "': No such file");
    assert_fails(check("."), LERN_IO, "is a directory");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_fails(check("pipe"), LERN_IO, "not a regular file");
    overwrite("", 0, 0);
    assert_fails(check(PATH), LERN_FOREIGN, "empty");
    assert_false(lern_is_learnt_file(PATH));
    overwrite("name,town\n", 10, 0);
    assert_fails(check(PATH), LERN_FOREIGN, "not a Lernmatrix file");
    const char *paths[] = {PATH, ".", "pipe", "missing", NULL};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        assert_false(lern_is_learnt_file(paths[i]));
    assert_ok(lern_file_save(PATH, LERN_KIND_TABLE + 100, NULL, 0, NULL));
    assert_fails(check(PATH), LERN_FOREIGN, "not a table");
}

static void rewrite_word(image forged, size_t index, uint64_t value)
{
    forged.words[index] = value;
    forged.header.list_checksum = XXH3_64bits(forged.words + 8, LERN_PAGE - sizeof forged.header);
    forged.header.checksum = lern_header_checksum(&forged.header);
    overwrite(forged.bytes, SMALL_FILE, 0);
}

static void a_newer_version_is_refused(void **state)
{
    (void)state;
    image saved;
    save_and_read(&saved, old_content);
    rewrite_word(saved, 1, saved.words[1] + 1);
    assert_fails(check(PATH), LERN_NEWER, "newer release of Lernmatrix: its format version is 2");
}

static void impossible_heads_with_right_checksums_are_refused(void **state)
{
    (void)state;
    const uint64_t wraps = (uint64_t)1 << 61; /* vanishes when multiplied by 8 */
    const uint64_t changes[][2] = {
        {1, (uint64_t)1 << 32}, {2, 0}, {2, 505}, {2, wraps + 1},      {3, 2},         {3, 4},
        {3, wraps + 3},         {6, 1}, {8, 0},   {8, SMALL_BODY + 1}, {8, UINT64_MAX}};
    image saved;
    save_and_read(&saved, old_content);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        rewrite_word(saved, changes[i][0], changes[i][1]);
        assert_fails(check(PATH), LERN_DAMAGED, "'" PATH "' is damaged");
    }
}

static void a_wrong_length_is_noticed(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    overwrite("", 1, SMALL_FILE);
    assert_fails(check(PATH), LERN_DAMAGED, "too long");
    for (off_t size = SMALL_FILE - 1; size > 0; size -= size > 200 ? 97 : 1) {
        assert_int_equal(truncate(PATH, size), 0);
        assert_fails(check(PATH), LERN_DAMAGED, "truncated");
    }
}

static void a_flipped_bit_is_noticed_in_any_byte(void **state)
{
    (void)state;
    image saved;
    lern_random random = {1};
    save_and_read(&saved, old_content);
    for (size_t at = 0; at < SMALL_FILE; at++) {
        const uint8_t flipped = saved.bytes[at] ^ 1U << lern_random_below(&random, 8);
        overwrite(&flipped, 1, at);
        const lern_status status = check(PATH);
        assert_int_not_equal(status, LERN_OK);
        assert_non_null(strstr(lern_error(), at < LERN_MAGIC_BYTES ? "not a Lernmatrix file" : "is damaged"));
        overwrite(&saved.bytes[at], 1, at);
    }
    assert_ok(check(PATH));
}

static void copy_page_with_checksum(const image *source, size_t from, size_t to)
{
    overwrite(source->bytes + LERN_PAGE * (from + 1), LERN_PAGE, LERN_PAGE * (to + 1));
    overwrite(source->bytes + LERN_PAGE + SMALL_BODY + 8 * from, 8, LERN_PAGE + SMALL_BODY + 8 * to);
}

static void a_page_from_elsewhere_is_noticed(void **state)
{
    (void)state;
    image saved, other;
    save_and_read(&other, new_content);
    save_and_read(&saved, old_content);
    copy_page_with_checksum(&other, 1, 1);
    assert_fails(check(PATH), LERN_DAMAGED, "page at byte 8192");
    copy_page_with_checksum(&saved, 0, 1);
    assert_fails(check(PATH), LERN_DAMAGED, "page at byte 8192");
    copy_page_with_checksum(&saved, 1, 1);
    assert_ok(check(PATH));
}

static lern_status verify_range(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const lern_file *file = context;
    lern_random random = {task};
    /* Ranges start and end on, and either side of, the edges of pages. */
    const size_t start = (1 + lern_random_below(&random, 250)) * LERN_PAGE - lern_random_below(&random, 3);
    const size_t size = lern_random_below(&random, task % 8 ? 3 : 200) * LERN_PAGE + 1 + task % 3;
    bool damaged = false;
    for (size_t page = start / LERN_PAGE; page <= (start + size - 1) / LERN_PAGE; page++)
        damaged |= page == 63 || page == 192 || page == 230;
    const uint8_t *bytes = lern_file_section(file, 0).bytes;
    return lern_file_verify(file, bytes + start, size) == (damaged ? LERN_DAMAGED : LERN_OK) ? LERN_OK
                                                                                             : LERN_INVALID;
}

static void only_ranges_that_touch_damage_fail(void **state)
{
    (void)state;
    lern_file *file = NULL;
    assert_ok(save(PATH, large_content, NULL));
    overwrite("damage", 6, (1 + 63) * LERN_PAGE);
    overwrite("damage", 6, (1 + 192) * LERN_PAGE);
    overwrite("damage", 6, (1 + 230) * LERN_PAGE);
    assert_ok(lern_file_open(&file, PATH, LERN_KIND_TABLE));
    assert_ok(lern_pool_run(&(lern_run){.threads = 4}, 20000, verify_range, file));
    assert_fails(lern_file_verify(file, noise, 1), LERN_DAMAGED, "outside");
    assert_fails(lern_file_verify(file, lern_file_section(file, 0).bytes, SIZE_MAX), LERN_DAMAGED, "outside");
    assert_ok(lern_file_verify(NULL, noise, 1));
    lern_file_close(file);
}

static void opening_survives_each_failure(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    for (long successes = 0; successes < 3; successes++) {
        lern_io_fail_after(successes, EIO);
        assert_fails(check(PATH), LERN_IO, strerror(EIO));
        lern_alloc_fail_after(successes);
        assert_fails(check(PATH), LERN_NO_MEMORY, "out of memory");
    }
}

/* Saving */

static void a_reader_keeps_the_file_it_opened(void **state)
{
    (void)state;
    lern_file *file = NULL;
    assert_ok(save(PATH, old_content, NULL));
    assert_ok(lern_file_open(&file, PATH, LERN_KIND_TABLE));
    assert_ok(save(PATH, large_content, NULL));
    assert_section(file, 0, old_content);
    assert_holds(PATH, large_content);
    lern_file_close(file);
}

static void a_failed_call_leaves_one_whole_file(void **state)
{
    (void)state;
    int kept = 0, unsynced = 0;
    for (long successes = 0, left = -1; left < 0; successes++) {
        assert_ok(save(PATH, old_content, NULL));
        lern_io_fail_after(successes, ENOSPC);
        const lern_status status = save(PATH, new_content, NULL);
        left = lern_io_fail_after(-1, 0);
        if (status != LERN_OK)
            assert_fails(status, LERN_IO, strerror(ENOSPC));
        const bool replaced = status == LERN_OK || strstr(lern_error(), "was saved");
        kept += !replaced;
        unsynced += replaced && status != LERN_OK;
        assert_holds(PATH, replaced ? new_content : old_content);
        assert_int_equal(list_folder().count, 1);
    }
    assert_true(kept >= 10);
    assert_int_equal(unsynced, 1);
}

static void a_failed_allocation_leaves_the_old_file(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    for (long successes = 0;; successes++) {
        lern_alloc_fail_after(successes);
        const lern_status status = save(PATH, new_content, NULL);
        if (lern_alloc_fail_after(-1) >= 0)
            break;
        assert_fails(status, LERN_NO_MEMORY, "out of memory");
        assert_only_the_old_file_remains();
    }
    assert_holds(PATH, new_content);
}

static void interruptions_and_short_writes_are_harmless(void **state)
{
    (void)state;
    lern_io_limit_transfers(3001);
    for (long successes = 0, left = -1; left < 0; successes++) {
        const lern_span content = successes % 2 ? old_content : new_content;
        lern_io_fail_after(successes, EINTR);
        assert_ok(save(PATH, content, NULL));
        left = lern_io_fail_after(-1, 0);
        assert_holds(PATH, content);
    }
    lern_io_limit_transfers(3);
    assert_true(lern_is_learnt_file(PATH));
}

static bool run_out_of_room(void)
{
    return signal(SIGXFSZ, SIG_IGN) != SIG_ERR &&
           setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000}) == 0 &&
           save(PATH, large_content, NULL) == LERN_IO;
}

static void running_out_of_room_leaves_the_old_file(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    assert_int_equal(run_in_child(run_out_of_room), 0);
    assert_only_the_old_file_remains();
}

typedef struct watcher {
    int reports_left;
    uint64_t done, total;
    listing folder;
} watcher;

static bool watch(void *context, uint64_t done, uint64_t total)
{
    watcher *seen = context;
    assert_in_range(done, seen->done + 1, total);
    *seen = (watcher){seen->reports_left - 1, done, total, list_folder()};
    return seen->reports_left != 0;
}

static void any_report_can_cancel(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    for (int reports = 1; reports <= 3; reports++) {
        watcher seen = {.reports_left = reports};
        assert_fails(save(PATH, large_content, &(lern_run){0, watch, &seen}), LERN_CANCELLED, "cancelled");
        assert_int_equal(seen.done == seen.total, reports == 3);
        assert_only_the_old_file_remains();
    }
}

/* One of the refused calls is the request for an unnamed draft. */
static void a_named_draft_is_private_and_is_removed(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    assert_int_equal(chmod(PATH, 0600), 0);
    bool named = false;
    for (long successes = 0, left = -1; left < 0 && !named; successes++) {
        watcher seen = {.reports_left = 1};
        lern_io_fail_after(successes, ENOTSUP);
        assert_int_not_equal(save(PATH, new_content, &(lern_run){0, watch, &seen}), LERN_OK);
        left = lern_io_fail_after(-1, 0);
        named = seen.folder.count == 2;
        assert_int_equal(seen.folder.modes & 077, 0);
        assert_only_the_old_file_remains();
    }
    assert_true(named);
}

static bool die(void *context, uint64_t done, uint64_t total)
{
    (void)context, (void)done, (void)total;
    return raise(SIGKILL) == 0;
}

static bool die_while_saving(void)
{
    return save(PATH, large_content, &(lern_run){.progress = die}) == LERN_OK;
}

static void a_kill_leaves_the_old_file(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    const int outcome = run_in_child(die_while_saving);
    assert_true(WIFSIGNALED(outcome));
    assert_holds(PATH, old_content);
    const int unnamed = lern_io_open_unnamed(AT_FDCWD, 0600);
    assert_int_equal(list_folder().count, unnamed >= 0 ? 1 : 2);
    assert_true(lern_io_close(unnamed));
}

static void leave_file(const char *name, size_t size, time_t age)
{
    const int descriptor = lern_io_open(AT_FDCWD, name, O_WRONLY | O_CREAT, 0600);
    const struct timespec then[] = {{time(NULL) - age}, {time(NULL) - age}};
    assert_true(lern_io_write(descriptor, noise, size, 0));
    assert_int_equal(futimens(descriptor, then), 0);
    assert_true(lern_io_close(descriptor));
}

static void a_save_clears_only_drafts_without_writers(void **state)
{
    (void)state;
    leave_file(".lern-0123456789abcdef.tmp", 100, 0);
    leave_file(".lern-1123456789abcdef.tmp", 0, 3600);
    assert_ok(save(PATH, old_content, NULL));
    assert_only_the_old_file_remains();

    leave_file(".lern-0123456789abcdef.tmp", 0, 0);
    leave_file(".lern-0123456789abcdef.tmp.mine", 100, 3600);
    leave_file(".lern-notes.tmp", 100, 3600);
    assert_int_equal(symlink(PATH, ".lern-1123456789abcdef.tmp"), 0);
    assert_ok(save(PATH, old_content, NULL));
    assert_int_equal(list_folder().count, 5);
}

static bool save_another(void *context, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    const long left = lern_io_fail_after(-1, 0);
    assert_ok(save("another.lern", old_content, NULL));
    if (list_folder().count == 3)
        *(bool *)context = true;
    lern_io_fail_after(left, ENOTSUP);
    return true;
}

static void a_draft_that_is_being_written_is_left_alone(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    bool named = false;
    for (long successes = 0, left = -1; left < 0 && !named; successes++) {
        lern_io_fail_after(successes, ENOTSUP);
        const lern_status status = save(PATH, new_content, &(lern_run){0, save_another, &named});
        left = lern_io_fail_after(-1, 0);
        assert_true(status == LERN_OK || !named);
    }
    assert_true(named);
}

static void permissions_are_kept(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    assert_int_equal(about(PATH).st_mode & 0777, 0644);
    const mode_t modes[] = {0600, 0640, 0666, 0400};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        assert_int_equal(chmod(PATH, modes[i]), 0);
        assert_ok(save(PATH, new_content, NULL));
        assert_int_equal(about(PATH).st_mode & 0777, modes[i]);
    }
}

static bool save_as_nobody(void)
{
    return setgid(NOBODY) == 0 && setuid(NOBODY) == 0 && save(PATH, old_content, NULL) == LERN_OK;
}

static void the_owners_are_kept_or_the_group_shut_out(void **state)
{
    (void)state;
    assert_ok(save(PATH, old_content, NULL));
    if (chown(PATH, NOBODY, 4321) != 0)
        skip(); /* it takes root */
    assert_int_equal(chmod(PATH, 0640) | chmod(".", 0777), 0);
    assert_ok(save(PATH, new_content, NULL));
    assert_int_equal(about(PATH).st_uid, NOBODY);
    assert_int_equal(about(PATH).st_gid, 4321);
    assert_int_equal(run_in_child(save_as_nobody), 0);
    assert_int_equal(about(PATH).st_mode & 0777, 0600);
}

static void the_access_list_is_the_old_files_not_the_folders(void **state)
{
    (void)state;
#ifdef __linux__
    /* user::rw- user:1234:r-- group::--- mask::r-- other::---, as pairs of (rights << 16 | tag, id) */
    const uint32_t list[] = {2, 0x60001, ~0U, 0x40002, 1234, 0x4, ~0U, 0x40010, ~0U, 0x20, ~0U};
    uint32_t found[sizeof list / sizeof *list];
    assert_ok(save(PATH, old_content, NULL));
    if (setxattr(".", "system.posix_acl_default", list, sizeof list, 0) != 0)
        skip();
    assert_ok(save(PATH, new_content, NULL));
    assert_int_equal(getxattr(PATH, "system.posix_acl_access", found, sizeof found), -1);
    assert_int_equal(removexattr(".", "system.posix_acl_default"), 0);
    assert_int_equal(setxattr(PATH, "system.posix_acl_access", list, sizeof list, 0), 0);
    assert_ok(save(PATH, old_content, NULL));
    assert_int_equal(getxattr(PATH, "system.posix_acl_access", found, sizeof found), sizeof list);
    assert_memory_equal(found, list, sizeof list);
#else
    skip();
#endif
}

static void links_are_followed_to_their_target(void **state)
{
    (void)state;
    assert_int_equal(mkdir("inner", 0700) | symlink("inner/link", PATH) | symlink("real", "inner/link"), 0);
    assert_ok(save(PATH, old_content, NULL)); /* while they dangle */
    assert_ok(save(PATH, new_content, NULL));
    assert_holds("inner/real", new_content);
    assert_true(S_ISLNK(about(PATH).st_mode) && S_ISLNK(about("inner/link").st_mode));
    char absolute[PATH_MAX];
    assert_non_null(realpath("inner/real", absolute));
    assert_int_equal(symlink(absolute, "inner/absolute") | symlink("loop", "loop"), 0);
    assert_ok(save("inner/absolute", old_content, NULL));
    assert_holds("inner/real", old_content);
    assert_fails(save("loop", old_content, NULL), LERN_IO, strerror(ELOOP));
}

static void only_regular_files_are_replaced(void **state)
{
    (void)state;
    assert_int_equal(mkdir("inner", 0700) | mkfifo("pipe", 0600), 0);
    assert_fails(save("inner", old_content, NULL), LERN_IO, "is a directory");
    assert_fails(save("pipe", old_content, NULL), LERN_IO, "not a regular file");
    assert_fails(save("missing/" PATH, old_content, NULL), LERN_IO, "cannot save 'missing/" PATH "'");
    assert_fails(save("missing/", old_content, NULL), LERN_IO, "No such file");
    assert_fails(save("", old_content, NULL), LERN_INVALID, "no file");
    assert_int_equal(list_folder().count, 2);
}

static void the_longest_name_can_be_saved(void **state)
{
    (void)state;
    char name[NAME_MAX + 1] = {0};
    memset(name, 'n', NAME_MAX);
    assert_ok(save(name, old_content, NULL));
    assert_holds(name, old_content);
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

int main(void)
{
    lern_random random = {0};
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)lern_random_next(&random);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(sections_come_back_as_saved),
        IN_SCRATCH(the_bytes_are_as_documented),
        IN_SCRATCH(other_things_are_refused_by_name),
        IN_SCRATCH(a_newer_version_is_refused),
        IN_SCRATCH(impossible_heads_with_right_checksums_are_refused),
        IN_SCRATCH(a_wrong_length_is_noticed),
        IN_SCRATCH(a_flipped_bit_is_noticed_in_any_byte),
        IN_SCRATCH(a_page_from_elsewhere_is_noticed),
        IN_SCRATCH(only_ranges_that_touch_damage_fail),
        IN_SCRATCH(opening_survives_each_failure),
        IN_SCRATCH(a_reader_keeps_the_file_it_opened),
        IN_SCRATCH(a_failed_call_leaves_one_whole_file),
        IN_SCRATCH(a_failed_allocation_leaves_the_old_file),
        IN_SCRATCH(interruptions_and_short_writes_are_harmless),
        IN_SCRATCH(running_out_of_room_leaves_the_old_file),
        IN_SCRATCH(any_report_can_cancel),
        IN_SCRATCH(a_named_draft_is_private_and_is_removed),
        IN_SCRATCH(a_kill_leaves_the_old_file),
        IN_SCRATCH(a_save_clears_only_drafts_without_writers),
        IN_SCRATCH(a_draft_that_is_being_written_is_left_alone),
        IN_SCRATCH(permissions_are_kept),
        IN_SCRATCH(the_owners_are_kept_or_the_group_shut_out),
        IN_SCRATCH(the_access_list_is_the_old_files_not_the_folders),
        IN_SCRATCH(links_are_followed_to_their_target),
        IN_SCRATCH(only_regular_files_are_replaced),
        IN_SCRATCH(the_longest_name_can_be_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
