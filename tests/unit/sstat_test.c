/* sstat's own output, recorded and public, applied to running jobs. Run from the project's root. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

#include "source/live/sstat.h"

#define PUBLIC "../shared/public/"
#define SHORT_COLUMNS "JobID,NTasks,TRESUsageInTot,TRESUsageInMax,TRESUsageInMin"

static const struct step *step_with_id(const struct job *of, int32_t id)
{
	assert_true(job_has_step(of, id));
	return &of->steps[job_step_with_id(of, id)];
}

static struct arena arena;

static int free_arena(void **state)
{
	(void)state;
	arena_free(&arena);
	return 0;
}

/* Null if there is no such file. */
static char *read_file(const char *path)
{
	FILE *const file = fopen(path, "r");
	char *whole = NULL;
	size_t capacity = 0;

	if (!file)
		return NULL;
	assert_true(getdelim(&whole, &capacity, '\0', file) > 0);
	char *const text = arena_text(&arena, whole);
	free(whole);
	fclose(file);
	return text;
}

static char *read_public(const char *path)
{
	char *const text = read_file(path);

	if (!text) {
		fprintf(stderr, "*** SKIPPED: there is no %s ***\n", path);
		skip();
	}
	return text;
}

static struct job applied(uint32_t id, const char *text, const char *columns, struct step *stored)
{
	struct job job = job_blank;
	struct job *const jobs[] = {&job};

	job.id = id;
	job.steps = stored;
	job.step_count = stored != NULL;
	sstat_apply(arena_text(&arena, text), columns, jobs, 1, &arena);
	return job;
}

static struct step open_step(int32_t id, amount tasks)
{
	struct step step = step_blank;

	step.id = id;
	step.open = true;
	step.tasks = tasks;
	return step;
}

static void recordings_are_read(void **state)
{
	static const struct {
		const char *path;
		uint32_t id;
		size_t steps;
		amount batch_peak, batch_now, cpu, total, most;
	} recordings[] = {
		{"tests/recordings/20.11/sstat.psv", 1057, 2, 12480, 12360, 10, 434716, 308316},
		{"tests/recordings/22.05/sstat.psv", 1056, 2, 12556, 12556, 9, 434632, 308288},
		{"tests/recordings/23.11/sstat.psv", 1056, 2, 12672, 12636, 9, 434668, 308316},
		{"tests/recordings/24.11-cgroup/sstat.psv", 1058, 3, 4800, 4276, 10, 431560,
		 308128},
		{"tests/recordings/25.05.3/sstat.psv", 1056, 2, 12880, 12880, 9, 434784, 308432},
		{"tests/recordings/26.05/sstat.psv", 1056, 2, 13276, 13276, 10, 434932, 308448},
	};

	(void)state;
	FOR_EACH(row, recordings) {
		char *text = read_file(row->path);
		assert_non_null(text);
		char *const columns = strsep(&text, "\n");
		for (char *bar = columns; bar && (bar = strchr(bar, '|'));)
			*bar = ',';
		const struct job job = applied(row->id, text, columns, NULL);
		assert_int_equal(job.step_count, row->steps);
		const struct step *const batch = step_with_id(&job, STEP_BATCH);
		const struct step *const step = step_with_id(&job, 1);
		assert_for(row->path, batch->live && step->live && step->reported);
		assert_amount_for(row->path, batch->memory.total, row->batch_peak * KIB);
		assert_amount_for(row->path, batch->present_memory, row->batch_now * KIB);
		assert_amount_for(row->path, step->tasks, 4);
		assert_amount_for(row->path, step->sampled_cpu.total, row->cpu * MICROSECONDS);
		assert_amount_for(row->path, step->memory.total, row->total * KIB);
		assert_amount_for(row->path, step->memory.most, row->most * KIB);
		assert_string_equal(step->node_list, "n[01-02]");
		assert_string_equal(step->busiest_task_node, "n01");
		assert_string_equal(step->idlest_task_node, "n02");
	}
}

static void habrok_is_read(void **state)
{
	static const char columns[] =
		"JobID,NTasks,MaxRSS,MaxVMSize,TRESUsageInMax,TRESUsageInTot,TRESUsageOutTot,"
		"MaxDiskRead,MaxDiskWrite,MaxRSSNode,MaxRSSTask,MaxVMSizeNode,MaxVMSizeTask,"
		"MaxDiskReadNode,MaxDiskReadTask,MaxDiskWriteNode,MaxDiskWriteTask";
	const char *const text = read_public(PUBLIC "habrok/sstat.txt");
	const struct job job = applied(8202099, text, columns, NULL);
	const struct step *const batch = step_with_id(&job, STEP_BATCH);

	(void)state;
	assert_int_equal(job.step_count, 2);
	assert_amount(batch->sampled_cpu.total,
		      (6 * DAY + 19 * HOUR + 49 * MINUTE + 34) * MICROSECONDS);
	assert_amount(batch->memory.total, 5136948 * KIB);
	assert_amount(batch->gpu_use, 98);
	assert_amount(batch->gpu_memory, 30778 * MIB);
	assert_amount(batch->disk_written, 674463468);
	assert_string_equal(batch->max_rss_node, "a100gpu3");
	for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
		const struct job each =
			applied((uint32_t)strtoul(line, NULL, 10), text, columns, NULL);
		const struct step *const script = step_with_id(&each, STEP_BATCH);
		assert_true(script->live && script->memory.total > 0);
		assert_true(known(script->sampled_cpu.total));
	}
}

static void peregrine_is_read(void **state)
{
	const struct job job = applied(21085537, read_public(PUBLIC "peregrine/sstat.txt"),
				       "JobID,NTasks,MaxRSS,MaxDiskWrite,MaxDiskRead,MaxRSSNode,"
				       "MaxDiskWriteNode,MaxDiskReadNode",
				       NULL);
	const struct step *const step = step_with_id(&job, 1);

	(void)state;
	assert_int_equal(job.step_count, 2);
	assert_amount(step->tasks, 80);
	assert_amount(step->memory.most, 114660 * KIB);
	assert_unknown(step->sampled_cpu.total);
	assert_string_equal(step->max_rss_node, "mycluster2-node141");
}

static void peaks_outlast_freed_memory(void **state)
{
	const struct job job = applied(7, "7.0|3|mem=30K|mem=500K|mem=200K", SHORT_COLUMNS, NULL);

	(void)state;
	assert_amount(job.steps->present_memory, 30 * KIB);
	assert_amount(job.steps->memory.total, 900 * KIB);
}

static void a_stored_end_is_kept(void **state)
{
	struct step step = open_step(0, 1);

	(void)state;
	step.open = false;
	const struct job job = applied(7, "7.0|1|mem=1K|mem=1K|mem=1K", SHORT_COLUMNS, &step);
	assert_int_equal(job.step_count, 1);
	assert_false(step.live);
	assert_unknown(step.memory.total);
}

static void exited_tasks_leave_a_floor(void **state)
{
	struct step step = open_step(0, 4);

	(void)state;
	applied(7, "7.0|3|cpu=00:01:00|cpu=00:00:20|cpu=00:00:20", SHORT_COLUMNS, &step);
	assert_true(step.live && !step.reported);
	assert_amount(step.sampled_cpu.total, 60 * MICROSECONDS);
}

static void components_of_a_step_stay_apart(void **state)
{
	const struct job job =
		applied(7, "7.0+0|1|mem=1K||\n7.0+1|2|mem=2K||", SHORT_COLUMNS, NULL);

	(void)state;
	assert_int_equal(job.step_count, 2);
	assert_amount(job.steps[0].memory.total, 1 * KIB);
	assert_amount(job.steps[1].memory.total, 2 * KIB);
}

static void what_was_not_measured_stays_unknown(void **state)
{
	static const char *const lines[] = {
		"7.0|0|||",
		"7.0|1|cpu=213503982334-14:25:51,mem=18446744073709551614||",
		"7.0|1|mem=18014398509481984K||",
		"8.0|1|cpu=00:00:01,mem=1K||",
		"7.0|1|cpu=00:00:01,mem=1K",
		"sstat: error: couldn't get steps for job 7",
	};

	(void)state;
	FOR_EACH(line, lines) {
		struct step step = open_step(0, 1);
		applied(7, *line, SHORT_COLUMNS, &step);
		assert_amount_for(*line, step.sampled_cpu.total, UNKNOWN);
		assert_amount_for(*line, step.memory.total, UNKNOWN);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(recordings_are_read),
		cmocka_unit_test(habrok_is_read),
		cmocka_unit_test(peregrine_is_read),
		cmocka_unit_test(peaks_outlast_freed_memory),
		cmocka_unit_test(a_stored_end_is_kept),
		cmocka_unit_test(exited_tasks_leave_a_floor),
		cmocka_unit_test(components_of_a_step_stay_apart),
		cmocka_unit_test(what_was_not_measured_stays_unknown),
	};

	return cmocka_run_group_tests(tests, NULL, free_arena);
}
