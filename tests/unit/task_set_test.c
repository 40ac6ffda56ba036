#include "support.h"

#include "slurm/task_set.h"
#include "slurm/tasks.h"

static void it_agrees_with_a_sorted_list(void **state)
{
	(void)state;
	random_seed(3);
	for (unsigned round = 0; round < 200; round++) {
		const uint32_t span = 1 + (uint32_t)random_below(3000);
		const uint32_t base = round % 2 ? 0 : UINT32_MAX - span;
		struct task_set halves[2] = {0};
		struct numbers list = {0};
		struct buffer expected = {0};
		struct buffer written = {0};

		for (uint64_t left = random_below(2000); left; left--) {
			const uint32_t task = base + (uint32_t)random_below(span);

			task_set_add(&halves[left % 2], task);
			numbers_add(&list, task);
		}
		task_set_add_all(&halves[0], &halves[1]);
		task_set_sort(halves);
		numbers_sort(&list);
		assert_int_equal(task_set_count(halves), list.count);
		for (uint32_t task = base; task - base < span; task++)
			assert_int_equal(task_set_has(halves, task), numbers_contain(&list, task));
		tasks_add(&expected, &list);
		task_set_write(&written, halves);
		assert_buffer(&written, buffer_text(&expected));
		buffer_free(&expected);
		numbers_free(&list);
		task_set_free(&halves[0]);
		task_set_free(&halves[1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(it_agrees_with_a_sorted_list)};

	return cmocka_run_group_tests_name("task_set", tests, NULL, NULL);
}
