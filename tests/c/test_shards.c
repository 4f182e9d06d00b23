/* Sets of shards when calls fail, others read or write at once, or the old file is private. A team of one
 * does all that a larger team's leader does. */
#include "containers.h"

#include "store/shards.h"

#include <pthread.h>
#include <stdatomic.h>

#define FOLDER PATH ".shards"

static void sum(void *context, unsigned channel, uint64_t *values, size_t count)
{
    (void)context, (void)channel, (void)values, (void)count;
}

static void gather(void *context, unsigned channel, const void *own, size_t bytes, void *all)
{
    (void)context, (void)channel;
    memcpy(all, own, bytes);
}

static const lern_team team = {0, 1, true, sum, gather};

static lern_status save_shard(const void *content, lern_place place, const lern_run *run)
{
    return lern_file_save_at(place, LERN_KIND_TABLE, content, 1, 1, run);
}

static lern_status publish(const lern_span *content, lern_run run)
{
    run.team = &team;
    return lern_shards_publish(PATH, &(lern_shard_maker){LERN_KIND_TABLE, save_shard, NULL, content}, &run);
}

static lern_status store(bool as_set, const lern_span *content)
{
    return as_set ? publish(content, (lern_run){0}) : save(PATH, *content, NULL);
}

/* The content that PATH holds, or NULL if it cannot be read or is neither the old nor the new. */
static const lern_span *held(void)
{
    lern_shards shards = {0};
    const lern_span *found = NULL;
    if (lern_shards_open(&shards, LERN_AT_PATH(PATH), LERN_KIND_TABLE) == LERN_OK) {
        const lern_span section = lern_file_section(shards.files.items[0], 0);
        found = section.size == old_content.size ? &old_content : &new_content;
        if (section.size != found->size || memcmp(section.bytes, found->bytes, found->size) != 0)
            found = NULL;
    }
    lern_shards_close(&shards);
    return found;
}

static void assert_nothing_is_left_over(bool is_set)
{
    assert_int_equal(list_folder(".").count, 1 + is_set);
    if (is_set)
        assert_int_equal(list_folder(FOLDER).count, 1);
}

static void a_failed_call_or_allocation_leaves_one_whole_memory(void **state)
{
    (void)state;
    for (int trial = 2; trial < 8; trial++) {
        const bool of_allocation = trial & 1, from_set = trial & 2, to_set = trial & 4;
        for (long successes = 0, left = -1; left < 0; successes++) {
            assert_ok(store(from_set, &old_content));
            assert_nothing_is_left_over(from_set);
            assert_int_equal(chmod(PATH, 0600), 0);
            lern_io_fail_after(of_allocation ? -1 : successes, ENOSPC);
            lern_alloc_fail_after(of_allocation ? successes : -1);
            const lern_status status = store(to_set, &new_content);
            left = of_allocation ? lern_alloc_fail_after(-1) : lern_io_fail_after(-1, 0);
            if (status != LERN_OK)
                assert_int_equal(status, of_allocation ? LERN_NO_MEMORY : LERN_IO);
            assert_ptr_equal(held(), status == LERN_OK || strstr(lern_error(), "'" PATH "' was saved")
                                         ? &new_content
                                         : &old_content);
            assert_int_equal(about(PATH).st_mode & 0777, 0600);
            if (!from_set && access(FOLDER, F_OK) == 0)
                assert_int_equal((about(FOLDER).st_mode | list_folder(FOLDER).modes) & 077, 0);
        }
    }
}

static void a_dead_writers_draft_does_not_keep_the_folder(void **state)
{
    (void)state;
    assert_ok(store(true, &old_content));
    assert_int_equal(link(PATH, FOLDER "/.lern-0123456789abcdef.tmp"), 0);
    assert_ok(store(false, &new_content));
    assert_nothing_is_left_over(false);
}

static void an_impossible_list_is_refused_and_its_shards_are_kept(void **state)
{
    (void)state;
    const lern_span lists[][2] = {{{noise, 0}}, {{noise, 8}}, {{noise, 20}}, {{noise, 16}, {noise, 8}}};
    assert_ok(store(true, &old_content));
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        assert_ok(lern_file_save(PATH, LERN_KIND_TABLE | LERN_LIST_OF_SHARDS, lists[i], i < 3 ? 1 : 2, NULL));
        assert_fails(lern_check_file(PATH, NULL), LERN_DAMAGED, "list of shards is impossible");
        lern_shards_sweep(PATH);
        assert_int_equal(list_folder(FOLDER).count, 1);
    }
}

/* ---- Access ---- */

/* Gives the path of the one shard, and describes it. */
static const char *find_shard(struct stat *found)
{
    static char path[PATH_MAX];
    lern_shards shards = {0};
    assert_ok(lern_shards_open(&shards, LERN_AT_PATH(PATH), LERN_KIND_TABLE));
    (void)snprintf(path, sizeof path, "%s", lern_file_path(shards.files.items[0]));
    lern_shards_close(&shards);
    *found = about(path);
    return path;
}

static void a_set_takes_the_old_mode_whatever_the_umask(void **state)
{
    (void)state;
    const mode_t modes[][3] = {{022, 0600, 0700}, {077, 0644, 0755}, {022, 0660, 0770}, {0, 0400, 0700}};
    struct stat shard;
    assert_ok(store(false, &old_content));
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        umask(modes[i][0]);
        assert_int_equal(chmod(PATH, modes[i][1]), 0);
        assert_ok(store(true, &new_content));
        find_shard(&shard);
        assert_int_equal(shard.st_mode & 0777, modes[i][1]);
        assert_int_equal(about(FOLDER).st_mode & 0777, modes[i][2]);
    }
}

static void a_set_takes_the_old_owner_and_group(void **state)
{
    (void)state;
    assert_ok(store(false, &old_content));
    if (chown(PATH, NOBODY, 4321) != 0)
        skip(); /* it takes root */
    assert_ok(store(true, &new_content));
    struct stat found[] = {{0}, about(FOLDER)};
    find_shard(&found[0]);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(found[i].st_uid, NOBODY);
        assert_int_equal(found[i].st_gid, 4321);
    }
}

static void a_set_takes_the_old_access_list(void **state)
{
    (void)state;
#ifdef __linux__
    const uint32_t searchable[] = {2, 0x70001, ~0U, 0x50002, 1234, 0x4, ~0U, 0x50010, ~0U, 0x20, ~0U};
    uint32_t found[sizeof access_list / sizeof *access_list];
    assert_ok(store(false, &old_content));
    if (setxattr(PATH, ACCESS_LIST, access_list, sizeof access_list, 0) != 0)
        skip();
    assert_ok(store(true, &new_content));
    assert_int_equal(getxattr(find_shard(&(struct stat){0}), ACCESS_LIST, found, sizeof found), sizeof found);
    assert_memory_equal(found, access_list, sizeof found);
    assert_int_equal(getxattr(FOLDER, ACCESS_LIST, found, sizeof found), sizeof found);
    assert_memory_equal(found, searchable, sizeof found);
#else
    skip();
#endif
}

/* ---- Others at the same time ---- */

static bool fork_a_sleeper(void *child, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    if ((*(pid_t *)child = fork()) == 0)
        _exit((int)sleep(60));
    return true;
}

static void a_child_forked_during_a_save_keeps_no_lock(void **state)
{
    (void)state;
    pid_t child = -1;
    assert_ok(publish(&old_content, (lern_run){0, fork_a_sleeper, &child}));
    assert_true(child > 0);
    const int folder = open(FOLDER, O_RDONLY);
    const bool is_free = lern_io_try_shared_lock(folder);
    assert_int_equal(kill(child, SIGKILL) | close(folder), 0);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_true(is_free);
}

static atomic_int writers, failures;

/* An ordinary file now and then has the folder removed while another writer waits for it. */
static void *keep_replacing(void *unused)
{
    for (int round = 0; round < 30; round++)
        failures += store(round % 3 > 0, round % 2 ? &old_content : &new_content) != LERN_OK;
    writers--;
    return unused;
}

static void readers_and_writers_do_not_disturb_each_other(void **state)
{
    (void)state;
    pthread_t threads[3];
    assert_ok(store(true, &old_content));
    writers = 3;
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, keep_replacing, NULL), 0);
    while (writers > 0 && usleep(100) == 0)
        failures += held() == NULL;
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_int_equal(failures, 0);
    assert_non_null(held());
    assert_nothing_is_left_over(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_failed_call_or_allocation_leaves_one_whole_memory),
        IN_SCRATCH(a_dead_writers_draft_does_not_keep_the_folder),
        IN_SCRATCH(an_impossible_list_is_refused_and_its_shards_are_kept),
        IN_SCRATCH(a_set_takes_the_old_mode_whatever_the_umask),
        IN_SCRATCH(a_set_takes_the_old_owner_and_group),
        IN_SCRATCH(a_set_takes_the_old_access_list),
        IN_SCRATCH(a_child_forked_during_a_save_keeps_no_lock),
        IN_SCRATCH(readers_and_writers_do_not_disturb_each_other),
    };
    return cmocka_run_group_tests(tests, make_noise, NULL);
}
