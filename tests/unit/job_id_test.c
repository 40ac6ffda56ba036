#include "support.h"

#include <stdlib.h>

#include "slurm/job_id.h"

static struct job_id only_id(const char *text)
{
	struct job_ids ids = {0};
	const char *cursor = text;

	assert_for(text, job_id_scan(&cursor, 0, &ids) && !*cursor && ids.count == 1);
	const struct job_id id = *ids.items;
	free(ids.items);
	return id;
}

static void reads_every_form(void **state)
{
	static const struct {
		const char *text;
		uint64_t number;
		enum id_kind kind;
		int32_t step;
		uint32_t first, last;
	} rows[] = {
		{"123", 123, ID_FAMILY, ALL_STEPS, 0, 0},
		{"123.batch", 123, ID_FAMILY, STEP_BATCH, 0, 0},
		{"123_4.0", 123, ID_TASKS, 0, 4, 4},
		{"123_[0-4000000%5]", 123, ID_TASKS, ALL_STEPS, 0, 4000000},
		{"123+1.extern", 123, ID_COMPONENT, STEP_EXTERN, 1, 1},
		{"123.2+1", 123, ID_FAMILY, 2, 0, 0},
		{"s000000000001Z", 63, ID_SLUID, ALL_STEPS, 0, 0},
		{"S0000000000oiL", 33, ID_SLUID, ALL_STEPS, 0, 0},
		{"sFZZZZZZZZZZZZ.1", UINT64_MAX, ID_SLUID, 1, 0, 0},
	};

	(void)state;
	FOR_EACH(row, rows) {
		const struct job_id id = only_id(row->text);
		assert_for(row->text, id.number == row->number && id.kind == row->kind &&
					      id.step == row->step);
		assert_for(row->text,
			   id.members.first == row->first && id.members.last == row->last);
	}
}

static void a_bad_id_adds_nothing(void **state)
{
	static const char *const bad[] = {"",
					  "0",
					  "-1",
					  "4294967294",
					  "1_",
					  "1+",
					  "1.",
					  "1.x",
					  "1.2147483648",
					  "1.0+",
					  "1_4294967294",
					  "1_[]",
					  "1_[1,2",
					  "1_[1,]",
					  "1_[2-1]",
					  "1_[1%]",
					  "1_[1-9,12...]",
					  "s0000000000000",
					  "s00000000001",
					  "sG000000000000",
					  "s000000000000U"};
	struct job_ids ids = {0};

	(void)state;
	FOR_EACH(text, bad) {
		const char *cursor = *text;
		assert_for(*text, !job_id_scan(&cursor, 0, &ids) && cursor == *text && !ids.count);
	}
	free(ids.items);
}

static void names_and_writes_each_kind_of_job(void **state)
{
	static const struct {
		struct job job;
		const char *written, *named_by, *not_by;
	} rows[] = {
		{{.id = 7}, "7", "7", "7_0"},
		{{.id = 9, .array_id = 7, .array_task = 0}, "7_0", "7", "7_1"},
		{{.id = 9, .array_id = 7, .array_task = 3}, "7_3", "9", "7_[0-8:2]"},
		{{.id = 7, .array_id = 7, .task_range = "4-20:4%2"}, "7_[4-20:4%2]", "7_8", "7_9"},
		{{.id = 8, .het_id = 7, .het_offset = 1}, "7+1", "7", "7+0"},
		{{.id = 7, .key = 2, .first_key = 1}, "7", "s0000000000001", "s0000000000007"},
	};

	(void)state;
	FOR_EACH(row, rows) {
		const struct job_id ids[] = {only_id(row->written), only_id(row->named_by),
					     only_id(row->not_by)};
		struct buffer out = {0};
		job_id_add(&out, &row->job);
		assert_buffer(&out, row->written);
		for (size_t i = 0; i < COUNT_OF(ids); i++)
			assert_for(row->written, job_id_names(&ids[i], &row->job) == (i < 2));
	}
}

static void writes_steps(void **state)
{
	static const struct {
		struct step step;
		const char *text;
	} rows[] = {
		{{.id = STEP_INTERACTIVE}, "interactive"},
		{{.id = STEP_UNNAMED}, "?"},
		{{.id = 3, .het_component = NOT_A_MEMBER}, "3"},
		{{.id = 3, .het_component = 1}, "3+1"},
	};
	struct buffer out = {0};

	(void)state;
	FOR_EACH(row, rows) {
		job_id_add_step(&out, &row->step);
		assert_buffer(&out, row->text);
	}
}

static void sluids_read_back(void **state)
{
	(void)state;
	random_seed(11);
	for (int i = 0; i < 1000; i++) {
		const uint64_t sluid = random_bits();
		struct buffer out = {0};
		job_id_add_sluid(&out, sluid);
		assert_int_equal(only_id(buffer_text(&out)).number, sluid);
		buffer_free(&out);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_every_form),
		cmocka_unit_test(a_bad_id_adds_nothing),
		cmocka_unit_test(names_and_writes_each_kind_of_job),
		cmocka_unit_test(writes_steps),
		cmocka_unit_test(sluids_read_back),
	};

	return cmocka_run_group_tests_name("job_id", tests, NULL, NULL);
}
