/* The containers, the worker pool and pixel arithmetic. */
#include "support.h"

#include "base/map.h"
#include "base/pool.h"
#include "image/pixel.h"

#include <stdatomic.h>

static void a_map_agrees_with_a_plain_array(void **state)
{
    (void)state;
    enum { KEYS = 500 };
    size_t values[KEYS] = {0}, count = 0;
    Map map = {0};
    uint64_t seed = 1;
    for (size_t step = 1; step < 50000; step++) {
        uint32_t slot = random_below(&seed, KEYS);
        uint64_t key = (uint64_t)(slot + 1) << (slot % 2 * 40);
        MapEntry *entry = map_find(&map, key);
        assert_int_equal(entry ? entry->index : 0, values[slot]);
        if (entry)
            map_remove(&map, entry);
        else
            map_insert(&map, key)->index = step;
        values[slot] = entry ? 0 : step;
        count = entry ? count - 1 : count + 1;
        assert_int_equal(map.count, count);
    }
    map_finish(&map);
}

typedef struct {
    int runs[100];
    atomic_int seated[3], clashes;
} Loop;

static void take_step(void *context, int index, int seat)
{
    Loop *loop = context;
    loop->clashes += loop->seated[seat]++;
    loop->runs[index]++;
    loop->seated[seat]--;
}

static void a_parallel_loop_runs_each_step_once_and_shares_no_seat(void **state)
{
    (void)state;
    Pool *pool = pool_create("test", 4);
    for (int round = 0; round < 2000; round++) {
        Loop loop = {0};
        pool_for(pool, round % 100, 1 + round % 3, take_step, &loop);
        for (int i = 0; i < 100; i++)
            assert_int_equal(loop.runs[i], i < round % 100);
        assert_int_equal(loop.clashes, 0);
    }
    pool_destroy(pool);
}

typedef struct {
    Job job;
    int endings;
} CountedJob;

static void count_ending(Job *job)
{
    ((CountedJob *)job)->endings++;
}

static void a_job_either_runs_or_is_cancelled(void **state)
{
    (void)state;
    static CountedJob jobs[2000];
    Pool *pool = pool_create("test", 2);
    for (int i = 0; i < 2000; i++) {
        jobs[i].job.run = count_ending;
        pool_submit(pool, &jobs[i].job);
        if (i % 2 && pool_cancel(pool, &jobs[i - 1].job))
            jobs[i - 1].endings++;
    }
    pool_destroy(pool);
    for (int i = 0; i < 2000; i++)
        assert_int_equal(jobs[i].endings, 1);
}

static void dividing_by_255_rounds_correctly(void **state)
{
    (void)state;
    for (uint32_t a = 0; a < 256; a++) {
        for (uint32_t b = 0; b < 256; b++) {
            uint32_t nearest = (2 * a * b + 255) / 510;
            assert_int_equal(multiply_255(a, b), nearest);
            assert_int_equal(pixel_scale(a * 0x01010101, b), nearest * 0x01010101);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_a_plain_array),
        cmocka_unit_test(a_parallel_loop_runs_each_step_once_and_shares_no_seat),
        cmocka_unit_test(a_job_either_runs_or_is_cancelled),
        cmocka_unit_test(dividing_by_255_rounds_correctly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
