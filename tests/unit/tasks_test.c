#include "support.h"

#include "slurm/tasks.h"

static void masks_are_written_as_by_sacct(void **state)
{
	static const struct {
		const char *mask, *set;
		uint64_t count;
	} rows[] = {
		{"0x1C", "2-4", 3},
		{"0x0001", "0", 1},
		{"0x0", "", 0},
		{"0xf0B", "0-1,3,8-11", 7},
		/* A stride takes six tasks, which must span more than ten. */
		{"0x222222", "1-21:4", 6},
		{"0x22222", "1,5,9,13,17", 5},
		{"0x555", "0,2,4,6,8,10", 6},
		{"0x1555", "0-12:2", 7},
		{"0x3555", "0,2,4,6,8,10,12-13", 8},
		{"0xFFFF", "0-15", 16},
		{"5-20", "5-20", 16},
	};

	(void)state;
	FOR_EACH(row, rows) {
		struct buffer out = {0};
		tasks_add_mask(&out, row->mask);
		assert_buffer_for(row->mask, &out, row->set);
		assert_int_equal(tasks_count(row->set), row->count);
	}
	assert_int_equal(tasks_count("1-10%2"), 10);
}

static void bad_ranges_leave_the_cursor(void **state)
{
	static const char *const bad[] = {"",	  "-1",	   "1-",	 "2-1",
					  "1-5:", "1-5:0", "4294967294", "1-4294967296"};
	struct task_range range;

	(void)state;
	FOR_EACH(text, bad) {
		const char *cursor = *text;
		assert_for(*text, !tasks_scan(&cursor, &range) && cursor == *text);
	}
}

static struct task_range random_range(void)
{
	const uint32_t first = (uint32_t)random_below(60);

	return (struct task_range){first, first + (uint32_t)random_below(60),
				   1 + (uint32_t)random_below(12)};
}

static void ranges_meet_only_in_a_common_task(void **state)
{
	(void)state;
	random_seed(9);
	for (int i = 0; i < 20000; i++) {
		const struct task_range a = random_range();
		const struct task_range b = random_range();
		struct buffer set = {0};
		bool common = false;
		for (uint32_t task = a.first; task <= a.last; task += a.stride)
			common |= tasks_range_contains(b, task);
		buffer_printf(&set, "%u-%u:%u", a.first, a.last, a.stride);
		assert_for(set.bytes, tasks_meet(set.bytes, b) == common);
		buffer_free(&set);
	}
}

static void a_mask_and_its_text_hold_the_same_tasks(void **state)
{
	(void)state;
	random_seed(10);
	for (int i = 0; i < 2000; i++) {
		const uint64_t bits = random_bits() & (i % 2 ? UINT64_MAX : random_bits());
		struct buffer mask = {0};
		struct buffer set = {0};
		buffer_printf(&mask, "0x%jX", (uintmax_t)bits);
		tasks_add_mask(&set, mask.bytes);
		for (uint32_t task = 0; task < 64; task++)
			assert_for(mask.bytes, tasks_meet(buffer_text(&set),
							  (struct task_range){task, task, 1}) ==
						       (bits >> task & 1));
		buffer_free(&mask);
		buffer_free(&set);
	}
}

static void the_largest_array_is_one_range(void **state)
{
	struct buffer mask = {0};
	struct buffer set = {0};

	(void)state;
	buffer_add(&mask, "0x1");
	buffer_add_repeated(&mask, "F", ARRAY_TASK_LIMIT / 4);
	tasks_add_mask(&set, buffer_text(&mask));
	assert_buffer(&set, "0-4000000");
	buffer_free(&mask);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(masks_are_written_as_by_sacct),
		cmocka_unit_test(bad_ranges_leave_the_cursor),
		cmocka_unit_test(ranges_meet_only_in_a_common_task),
		cmocka_unit_test(a_mask_and_its_text_hold_the_same_tasks),
		cmocka_unit_test(the_largest_array_is_one_range),
	};

	return cmocka_run_group_tests_name("tasks", tests, NULL, NULL);
}
