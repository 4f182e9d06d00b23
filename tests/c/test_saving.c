/* What a save leaves behind, however it ends. */
#include "containers.h"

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
        assert_int_equal(list_folder(".").count, 1);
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
    *seen = (watcher){seen->reports_left - 1, done, total, list_folder(".")};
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
    assert_int_equal(list_folder(".").count, unnamed >= 0 ? 1 : 2);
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
    assert_int_equal(list_folder(".").count, 5);
}

static bool save_another(void *context, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    const long left = lern_io_fail_after(-1, 0);
    assert_ok(save("another.lern", old_content, NULL));
    if (list_folder(".").count == 3)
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

static bool is_locked(const char *path)
{
    const int descriptor = open(path, O_RDONLY);
    const bool locked = !lern_io_try_shared_lock(descriptor);
    assert_true(lern_io_close(descriptor));
    return locked;
}

/* First on the folder, as there is no file, and then on the file. */
static void a_lock_is_held_or_absent_whatever_fails(void **state)
{
    (void)state;
    for (int exists = 0; exists < 2; exists++) {
        const char *subject = exists ? PATH : ".";
        lern_lock *lock = NULL;
        lern_alloc_fail_after(0);
        assert_int_equal(lern_lock_file(&lock, PATH), LERN_NO_MEMORY);
        for (long successes = 0, left = -1; left < 0; successes++) {
            lern_io_fail_after(successes, EIO);
            const lern_status status = lern_lock_file(&lock, PATH);
            left = lern_io_fail_after(-1, 0);
            assert_int_equal(status, left < 0 ? LERN_IO : LERN_OK);
            assert_int_equal(is_locked(subject), status == LERN_OK);
            lern_unlock_file(lock);
            assert_false(is_locked(subject));
        }
        assert_ok(save(PATH, old_content, NULL));
    }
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

/* Among the calls that a save can do without are those that set the group, the mode and the owner. */
static int count_harmless_failures(int error)
{
    int harmless = 0;
    for (long successes = 0, left = -1; left < 0; successes++) {
        assert_ok(save(PATH, old_content, NULL));
        lern_io_fail_after(successes, error);
        harmless += save(PATH, new_content, NULL) == LERN_OK;
        left = lern_io_fail_after(-1, 0);
    }
    return harmless;
}

static void a_file_system_may_refuse_owners_and_modes(void **state)
{
    (void)state;
    assert_true(count_harmless_failures(EPERM) > count_harmless_failures(EIO));
    assert_int_equal(count_harmless_failures(EACCES), count_harmless_failures(EPERM));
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
    uint32_t found[sizeof access_list / sizeof *access_list];
    assert_ok(save(PATH, old_content, NULL));
    if (setxattr(".", "system.posix_acl_default", access_list, sizeof access_list, 0) != 0)
        skip();
    assert_ok(save(PATH, new_content, NULL));
    assert_int_equal(getxattr(PATH, ACCESS_LIST, found, sizeof found), -1);
    assert_int_equal(removexattr(".", "system.posix_acl_default"), 0);
    assert_int_equal(setxattr(PATH, ACCESS_LIST, access_list, sizeof access_list, 0), 0);
    assert_ok(save(PATH, old_content, NULL));
    assert_int_equal(getxattr(PATH, ACCESS_LIST, found, sizeof found), sizeof access_list);
    assert_memory_equal(found, access_list, sizeof access_list);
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
    assert_int_equal(list_folder(".").count, 2);
}

static void the_longest_name_can_be_saved(void **state)
{
    (void)state;
    char name[NAME_MAX + 1] = {0};
    memset(name, 'n', NAME_MAX);
    assert_ok(save(name, old_content, NULL));
    assert_holds(name, old_content);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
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
        IN_SCRATCH(a_lock_is_held_or_absent_whatever_fails),
        IN_SCRATCH(permissions_are_kept),
        IN_SCRATCH(a_file_system_may_refuse_owners_and_modes),
        IN_SCRATCH(the_owners_are_kept_or_the_group_shut_out),
        IN_SCRATCH(the_access_list_is_the_old_files_not_the_folders),
        IN_SCRATCH(links_are_followed_to_their_target),
        IN_SCRATCH(only_regular_files_are_replaced),
        IN_SCRATCH(the_longest_name_can_be_saved),
    };
    return cmocka_run_group_tests(tests, make_noise, NULL);
}
