#include "support.h"

#include "view/remarks.h"

static void reasons_for_waiting_are_safe_for_readers_of_seff(void **state)
{
	static const char *const cases[][2] = {
		{"JobHeldUser",
		 "Waiting: its owner has held it; 'scontrol release' lets it go (job held user)\n"},
		{"Priority", "Waiting: jobs of higher priority are ahead of it (Priority)\n"},
		{"QOSMaxJobsPerUserLimit",
		 "Waiting: Slurm gives the reason: QOS max jobs per user limit\n"},
		{"ReqNodeNotAvail, UnavailableNodes:n01",
		 "Waiting: Slurm gives the reason: req node not avail, unavailable nodes:n01\n"},
	};
	const struct policy policy = {.headroom = 1.2};
	const struct output output = {0};
	struct buffer out = {0};
	struct remarks remarks = remarks_as_lines(&output, &out);
	struct job job = job_blank;
	struct assessment assessment;

	(void)state;
	job.state = STATE_PENDING;
	FOR_EACH(row, cases) {
		job.wait_reason = (*row)[0];
		assess(&assessment, &job, NEEDS_FOR_FINDINGS, &policy);
		remarks_on_job(&remarks, &assessment);
		assert_buffer(&out, (*row)[1]);
	}
	remarks_free(&remarks);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reasons_for_waiting_are_safe_for_readers_of_seff),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
