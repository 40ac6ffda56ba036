/* Which jobs are worth waiting for. */
#include "support.h"

#include "base/clock.h"
#include "source/late_records.h"

static struct job ended(amount seconds_ago, struct step *batch)
{
	struct job job = job_blank;

	*batch = step_blank;
	batch->id = STEP_BATCH;
	batch->reported = true;
	job.state = STATE_COMPLETED;
	job.started = true;
	job.partition = "cpu";
	job.end = clock_now() - seconds_ago;
	job.steps = batch;
	job.step_count = 1;
	return job;
}

static bool waits(const struct job *job)
{
	return late_records_patience(job, NEED_EVERYTHING, false) > 0;
}

static void only_a_job_that_just_ended_waits(void **state)
{
	static const amount ages[] = {-DAY, 0, HOUR};

	(void)state;
	FOR_EACH(age, ages) {
		struct step batch;
		struct job job = ended(*age, &batch);
		assert_false(waits(&job));
		batch.open = true;
		assert_int_equal(waits(&job), *age == 0);
		job.step_count = 0;
		assert_int_equal(waits(&job), *age == 0);
		job = ended(*age, &batch);
		job.partition = NULL;
		assert_int_equal(waits(&job), *age == 0);
	}
}

static void usage_that_is_not_wanted_is_not_awaited(void **state)
{
	struct step batch;
	const struct job job = ended(0, &batch);

	(void)state;
	batch.open = true;
	assert_true(waits(&job));
	assert_true(late_records_patience(&job, NEED_NAME, false) == 0);
}

static void a_running_job_waits_only_for_the_database(void **state)
{
	struct step batch;
	struct job job = ended(UNKNOWN, &batch);

	(void)state;
	job.state = STATE_RUNNING;
	batch.open = true;
	for (job.why_no_usage = NO_USAGE_UNEXPLAINED; job.why_no_usage <= NO_USAGE_OUT_OF_DATE;
	     job.why_no_usage++)
		assert_int_equal(waits(&job), job.why_no_usage == NO_USAGE_OUT_OF_DATE);
	job.why_no_usage = NO_USAGE_OUT_OF_DATE;
	job.step_count = 0;
	job.elapsed = HOUR;
	assert_false(waits(&job));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_a_job_that_just_ended_waits),
		cmocka_unit_test(usage_that_is_not_wanted_is_not_awaited),
		cmocka_unit_test(a_running_job_waits_only_for_the_database),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
