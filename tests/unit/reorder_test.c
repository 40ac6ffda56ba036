#include "support.h"

#include "source/database/reorder.h"

enum { TASKS = 65536, DISORDER = 4095 };

struct counter {
	struct sink sink;
	uint32_t next;
};

static bool expect_next(struct sink *sink, const struct job *job)
{
	struct counter *const counter = (struct counter *)sink;

	assert_int_equal(job->array_task, counter->next++);
	return true;
}

static void tasks_come_out_in_order_before_all_have_gone_in(void **state)
{
	struct counter counter = {.sink.take = expect_next};
	struct reorder reorder = {0};
	struct job job = job_blank;

	(void)state;
	random_seed(3);
	const uint32_t shuffle = (uint32_t)random_below(DISORDER);
	job.array_id = 1;
	for (uint32_t i = 0; i < TASKS; i++) {
		job.array_task = i ^ shuffle;
		assert_true(reorder_add(&reorder, &job, &counter.sink));
	}
	assert_in_range(counter.next, TASKS / 2, TASKS - DISORDER);
	assert_true(reorder_flush(&reorder, &counter.sink));
	assert_int_equal(counter.next, TASKS);
	reorder_free(&reorder);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tasks_come_out_in_order_before_all_have_gone_in)};

	return cmocka_run_group_tests_name("reorder", tests, NULL, NULL);
}
