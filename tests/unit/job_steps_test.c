#include "support.h"

#include <stdlib.h>

#include "slurm/packed_steps.h"

enum { MOST_STEPS = 2 * PLAIN_STEPS + 3 * BATCH_STEPS + 5 };

static struct step expected[2 * MOST_STEPS];

/* From constant to pure noise, and it changes along the job. */
static amount random_figure(size_t index, size_t field)
{
	const uint64_t bits = random_bits();
	amount noise;

	memcpy(&noise, &bits, sizeof noise);
	const amount choices[] = {4,	 (amount)index, (amount)random_below(1 << 30) * 4096,
				  noise, UNKNOWN,	random_below(2) ? UNKNOWN : -0.0};

	return choices[(index / 200 + field) % COUNT_OF(choices)];
}

static struct step random_step(size_t index)
{
	static const char *const texts[] = {NULL, "", "n01", "n01", "n02", "srun ./a longer line"};
	struct step step = step_blank;
	const char **const members[] = STEP_TEXTS(&step);
	size_t field = 0;

	step.id = random_below(900) ? (int32_t)index : STEP_EXTERN;
	step.state = random_below(900) ? STATE_COMPLETED : STATE_FAILED;
	step.open = !random_below(900);
	step.ending.signal = random_below(900) ? 0 : 9;
	for (size_t at = offsetof(struct step, allocated); at < offsetof(struct step, name);
	     at += sizeof(amount)) {
		const amount figure = random_figure(index, field++);

		memcpy((char *)&step + at, &figure, sizeof figure);
	}
	for (size_t i = 0; i < COUNT_OF(members); i++)
		*members[i] = texts[random_below(COUNT_OF(texts))];
	return step;
}

/* As a source does: each step's texts are taken from the arena too. */
static struct job job_of_steps(size_t first, size_t count, struct arena *arena)
{
	struct job job = job_blank;

	for (size_t i = first; i < first + count; i++) {
		struct step *const step = job_add_step(&job, arena);
		const char **const members[] = STEP_TEXTS(step);

		*step = expected[i] = random_step(i);
		for (size_t text = 0; text < COUNT_OF(members); text++)
			*members[text] = *members[text] ? arena_text(arena, *members[text]) : NULL;
		job_pack_full_batch(&job, arena);
	}
	return job;
}

static void check_steps(const struct job *job, size_t count)
{
	assert_int_equal(job->step_count, count);
	for (size_t i = 0; i < count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const char *const *const texts[] = STEP_TEXTS(step);
		const char *const *const wanted[] = STEP_TEXTS(&expected[i]);

		assert_true(step->id == expected[i].id && step->state == expected[i].state &&
			    step->open == expected[i].open);
		assert_memory_equal(&step->ending, &expected[i].ending,
				    offsetof(struct step, name) - offsetof(struct step, ending));
		for (size_t text = 0; text < COUNT_OF(texts); text++)
			assert_true(*wanted[text]
					    ? *texts[text] && !strcmp(*texts[text], *wanted[text])
					    : !*texts[text]);
	}
}

static const size_t counts[] = {
	0, 3, PLAIN_STEPS, PLAIN_STEPS + 1, PLAIN_STEPS + BATCH_STEPS, MOST_STEPS,
};

static void every_bit_comes_back_also_from_a_copy(void **state)
{
	(void)state;
	random_seed(17);
	FOR_EACH(count, counts) {
		struct arena arena = {0};
		const struct job job = job_of_steps(0, *count, &arena);
		struct job *const copy = job_copy(&job);

		check_steps(&job, *count);
		arena_free(&arena);
		check_steps(copy, *count);
		free(copy);
	}
}

static void steps_can_be_changed_and_joined(void **state)
{
	(void)state;
	random_seed(18);
	FOR_EACH(count, counts) {
		struct arena arena = {0};
		const struct job first = job_of_steps(0, *count, &arena);
		struct job second = job_of_steps(*count, MOST_STEPS, &arena);
		struct job *const job = job_copy(&first);

		for (size_t i = *count; i > 0; i = i > 999 ? i - 999 : 0)
			job_step_to_change(job, i - 1, &arena)->energy = expected[i - 1].energy = 7;
		const char *const bystander = arena_text(&arena, "still here");

		job_add_steps(job, (struct job *[]){&second}, 1, &arena);
		check_steps(job, *count + MOST_STEPS);
		assert_string_equal(bystander, "still here");
		free(job);
		arena_free(&arena);
	}
}

static void a_search_skips_only_usual_steps(void **state)
{
	struct arena arena = {0};
	size_t visited = 0;
	size_t found = 0;
	size_t unusual = 0;

	(void)state;
	random_seed(19);
	const struct job job = job_of_steps(0, MOST_STEPS, &arena);

	for (size_t i = 0; i < job.step_count; i = job_next_unusual(&job, i)) {
		visited++;
		found += !step_is_usual(JOB_STEP(&job, i));
	}
	for (size_t i = 0; i < MOST_STEPS; i++)
		unusual += !step_is_usual(&expected[i]);
	assert_int_equal(found, unusual);
	assert_in_range(visited, unusual, MOST_STEPS - BATCH_STEPS);
	arena_free(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_bit_comes_back_also_from_a_copy),
		cmocka_unit_test(steps_can_be_changed_and_joined),
		cmocka_unit_test(a_search_skips_only_usual_steps),
	};

	return cmocka_run_group_tests_name("job_steps", tests, NULL, NULL);
}
