#include "check/check.h"

#include "base/pool.h"
#include "store/format.h"
#include "store/shards.h"

enum {
    PAGES_PERCENT = 10
};

/* Of the file at `path`, and of any shards that it lists. */
static lern_status check_pages(const char *path, lern_kind kind, const lern_run *run)
{
    lern_file *file = NULL;
    lern_shards shards = {0};
    LERN_TRY(lern_file_open_or_list(&file, LERN_AT_PATH(path), kind));
    const bool is_list = lern_file_header(file)->kind & LERN_LIST_OF_SHARDS;
    lern_status status = is_list ? lern_shards_open(&shards, LERN_AT_PATH(path), kind) : LERN_OK;
    for (size_t i = 0, count = shards.files.count + 1; status == LERN_OK && i < count; i++) {
        lern_stage stage = {run, (unsigned)(PAGES_PERCENT * i / count),
                            (unsigned)(PAGES_PERCENT * (i + 1) / count)};
        const lern_run part = lern_stage_run(&stage);
        status = lern_file_verify_all(i < shards.files.count ? shards.files.items[i] : file, &part);
    }
    lern_shards_close(&shards);
    lern_file_close(file);
    return status;
}

lern_status lern_check_file(const char *path, const lern_run *run)
{
    lern_kind kind = LERN_KIND_TABLE;
    LERN_TRY(lern_kind_of_file(&kind, path));
    LERN_TRY(check_pages(path, kind, run));
    lern_stage stage = {run, PAGES_PERCENT, 100};
    const lern_run rest = lern_stage_run(&stage);
    if (kind == LERN_KIND_TABLE)
        return lern_check_table(path, &rest);
    return kind == LERN_KIND_PATTERNS ? lern_check_patterns(path, &rest) : lern_check_cues(path, &rest);
}
