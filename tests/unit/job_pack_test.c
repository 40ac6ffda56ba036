#include "support.h"

#include <stdlib.h>

#include "slurm/job.h"

/* The texts of each record lie together, so this also covers any that is added among them. */
#define JOB_TEXT_COUNT                                                                             \
	((offsetof(struct job, steps) - offsetof(struct job, label)) / sizeof(char *))
#define STEP_TEXT_COUNT ((sizeof(struct step) - offsetof(struct step, name)) / sizeof(char *))

static void fill_texts(const char **texts, size_t count)
{
	static const char *const choices[] = {NULL, "", "a", "seven b", "a longer text"};

	for (size_t i = 0; i < count; i++)
		texts[i] = choices[random_below(COUNT_OF(choices))];
}

static void check_texts(const char *const *copies, const char *const *texts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		assert_true(texts[i] ? copies[i] != texts[i] && strcmp(copies[i], texts[i]) == 0
				     : !copies[i]);
}

static void a_copy_owns_every_text(void **state)
{
	(void)state;
	random_seed(12);
	for (uint32_t i = 0; i < 200; i++) {
		struct step steps[3] = {step_blank, step_blank, step_blank};
		struct job job = job_blank;
		job.id = i;
		job.steps = steps;
		job.step_count = i % 4;
		job.samples = &node_use_blank;
		job.sample_count = 1;
		fill_texts(&job.label, JOB_TEXT_COUNT);
		FOR_EACH(step, steps)
			fill_texts(&step->name, STEP_TEXT_COUNT);
		struct job *const copy = job_copy(&job);
		assert_true(copy->id == i && copy->step_count == job.step_count &&
			    !copy->sample_count);
		assert_unknown(copy->elapsed);
		check_texts(&copy->label, &job.label, JOB_TEXT_COUNT);
		for (size_t step = 0; step < job.step_count; step++)
			check_texts(&copy->steps[step].name, &steps[step].name, STEP_TEXT_COUNT);
		free(copy);
	}
}

static void blocks_can_follow_each_other(void **state)
{
	struct job job = job_blank;
	struct buffer out = {0};

	(void)state;
	job.name = "odd";
	job_pack(&job, &out);
	const size_t second = out.length;
	job.name = "second";
	job_pack(&job, &out);
	assert_int_equal(second % 8, 0);
	assert_string_equal(job_unpack(out.bytes)->name, "odd");
	assert_string_equal(job_unpack(out.bytes + second)->name, "second");
	buffer_free(&out);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_copy_owns_every_text),
		cmocka_unit_test(blocks_can_follow_each_other),
	};

	return cmocka_run_group_tests_name("job_pack", tests, NULL, NULL);
}
