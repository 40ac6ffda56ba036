/* The replay against a plain search of all jobs, and the score against sums done by hand. */
#include "support.h"

#include "analysis/advice/backtest.h"
#include "analysis/advice/past_evidence.h"
#include "analysis/advice/run_evidence.h"

enum { SEEDS = 60, JOBS = 150, RUNS_LOOKED_AT = 6 };

static const struct look_back look_back = {RUNS_LOOKED_AT, 2 * DAY};

struct sample {
	struct job job;
	struct step batch;
};

static void make_job(struct sample *sample, uint32_t id, amount submit, amount elapsed, amount peak)
{
	struct job *const job = &sample->job;
	struct step *const batch = &sample->batch;

	*job = job_blank;
	*batch = step_blank;
	job->id = id;
	job->name = "align";
	job->user = "user1";
	job->state = batch->state = STATE_COMPLETED;
	job->started = batch->reported = true;
	job->submit = job->start = batch->start = submit;
	job->end = batch->end = submit + elapsed;
	job->elapsed = batch->elapsed = elapsed;
	job->time_limit = 10 * HOUR;
	job->allocated = batch->allocated = (struct allocation){1, 1, 16 * GIB, 0};
	job->requested_cpus = batch->tasks = 1;
	job->requested_memory = 16 * GIB;
	job->requested_memory_per = PER_NODE;
	job->steps = batch;
	job->step_count = 1;
	batch->id = STEP_BATCH;
	batch->user_cpu = batch->counted_cpu = elapsed * MICROSECONDS;
	batch->system_cpu = 0;
	batch->memory = (struct spread){peak, peak, peak};
}

/* Times are whole hours, so that many coincide. */
static void make_history(struct sample *samples)
{
	static const char *const directories[] = {"/a", "/b", "/c"};
	static const char *const lines[] = {"sbatch /one.sh", "sbatch /two.sh", "srun align"};

	for (uint32_t i = 0; i < JOBS; i++) {
		struct job *const job = &samples[i].job;
		const struct job *const sibling =
			i && samples[i - 1].job.array_id && random_below(4) ? &samples[i - 1].job
									    : NULL;

		make_job(&samples[i], i + 1,
			 sibling ? sibling->submit : (amount)random_below(200) * HOUR,
			 (amount)(1 + random_below(9)) * HOUR,
			 (amount)(100 + random_below(8000)) * MIB);
		job->state = random_below(8) ? STATE_COMPLETED : STATE_FAILED;
		job->user = sibling ? sibling->user : random_below(4) ? "user1" : "user2";
		job->name = sibling ? sibling->name : random_below(4) ? "align" : "sort";
		job->work_dir = sibling ? sibling->work_dir : directories[random_below(3)];
		job->submit_line = sibling ? sibling->submit_line : lines[random_below(3)];
		job->array_id = sibling ? sibling->array_id : random_below(6) ? 0 : job->id;
		job->array_task = job->array_id ? job->id - job->array_id : NOT_A_MEMBER;
	}
}

static struct requirement requirement_for(const struct job *job, struct assessment *assessment)
{
	struct requirement requirement;

	assess(assessment, job, NEEDS_FOR_ADVICE,
	       &(const struct job_context){.policy = &policy_defaults, .whole_array = true});
	requirement_of(assessment, &requirement);
	return requirement;
}

static struct replay *replay_shuffled(const struct sample *samples, size_t count)
{
	struct replay *const replay = replay_new(look_back, &policy_defaults);
	size_t order[JOBS] = {0};

	for (size_t i = 0; i < count; i++) {
		const size_t other = random_below(i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	for (size_t i = 0; i < count; i++) {
		struct assessment assessment;
		const struct requirement requirement =
			requirement_for(&samples[order[i]].job, &assessment);

		replay_add(replay, &assessment, &requirement);
	}
	return replay;
}

static struct advice advice_from(const struct requirement *requirement)
{
	const struct sizing sizing = advice_sizing(requirement, &policy_defaults);
	struct advice advice;

	advice_settle(requirement, &sizing, &(const struct limits){0}, true, &advice);
	return advice;
}

static bool are_of_one_workload(const struct job *a, const struct job *b)
{
	struct workload_identity first;
	struct workload_identity second;

	workload_identify(&first, a);
	workload_identify(&second, b);
	const bool same = same_workload(&first, &second);

	workload_identity_free(&first);
	workload_identity_free(&second);
	return same;
}

/* The runs of its workload that had ended, the latest first. */
static size_t find_earlier(const struct sample *samples, const struct job *job,
			   const struct job **earlier)
{
	size_t count = 0;

	for (size_t i = 0; i < JOBS; i++) {
		const struct job *const other = &samples[i].job;
		size_t at = count;

		if (other->end >= job->submit || other->end < job->submit - look_back.window ||
		    !are_of_one_workload(job, other))
			continue;
		for (count++; at && earlier[at - 1]->end <= other->end; at--)
			earlier[at] = earlier[at - 1];
		earlier[at] = other;
	}
	return count;
}

static struct requirement search_all_jobs(const struct sample *samples, const struct job *job)
{
	const struct job *earlier[JOBS];
	const size_t count = find_earlier(samples, job, earlier);
	const struct job *subject = count ? earlier[0] : NULL;
	struct requirement requirement = {0};
	struct assessment assessment;
	bool unfinished = false;

	for (size_t i = count; i--;)
		subject = earlier[i]->state == STATE_COMPLETED ? earlier[i] : subject;
	for (size_t i = 0; subject && i < JOBS; i++) {
		const struct job *const task = &samples[i].job;
		const struct requirement own = requirement_for(task, &assessment);

		if (job_family_id(task) == job_family_id(subject) && task->end < job->submit)
			requirement_merge(&requirement, &own);
		else
			unfinished |= job_family_id(task) == job_family_id(subject);
	}
	requirement.lone_task |= unfinished;
	struct run_evidence evidence[RUNS_LOOKED_AT];
	struct past_evidence past = {0};

	for (size_t i = 0, met = 0; subject && i < count && met < RUNS_LOOKED_AT; i++) {
		const struct requirement own = requirement_for(earlier[i], &assessment);

		evidence[past.count] = run_evidence_of(&assessment, &own.shape, &own.asked);
		past.runs[past.count] = &evidence[past.count];
		met += !subject->array_id || earlier[i]->array_id != subject->array_id;
		past.count += job_family_id(earlier[i]) != job_family_id(subject);
	}
	requirement_add_past(&requirement, &past, &policy_defaults);
	return requirement;
}

static void each_job_knows_just_what_had_ended_in_any_order(void **state)
{
	static struct sample samples[JOBS];
	size_t lowered = 0;

	(void)state;
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		size_t taken = 0;

		random_seed(seed);
		make_history(samples);
		struct replay *const replay = replay_shuffled(samples, JOBS);

		for (struct replayed_job job; replay_next(replay, &job); taken++) {
			const struct requirement expected =
				search_all_jobs(samples, &samples[job.id - 1].job);
			const struct advice wanted = advice_from(&expected);
			const struct advice advice = advice_from(job.known_before);

			assert_int_equal(job.earlier_runs, expected.evidence.runs);
			assert_amount(job.known_before->evidence.worst_peak,
				      expected.evidence.worst_peak);
			assert_amount(advice.next.memory, wanted.next.memory);
			assert_amount(advice.next.time, wanted.next.time);
			lowered += advice.next.memory < advice.asked.memory;
		}
		assert_int_equal(taken, JOBS);
		replay_free(replay);
	}
	assert_true(lowered > SEEDS * JOBS / 10);
}

/* A job that asked for 16G and 10 hours on 4 CPUs, and held 5G for 3 hours on one of them. */
static const struct run_evidence plain_run = {.start = 0,
					      .end = 3 * HOUR,
					      .nodes = 1,
					      .cpus = 4,
					      .memory_request = 16 * GIB,
					      .time_limit = 10 * HOUR,
					      .peak = 5 * GIB,
					      .elapsed = 3 * HOUR,
					      .work = 3 * HOUR,
					      .memory_weight = 1,
					      .succeeded = true};

static void score_job(struct backtest *backtest, struct replayed_job job, struct request next)
{
	static const struct requirement one_node = {.node_count = 1};
	struct advice advice = {
		.next = next, .asked = {4, 16 * GIB, 16 * GIB, 10 * HOUR}, .memory_per = PER_NODE};

	job.known_before = &one_node;
	job.earlier_runs = 3;
	backtest_add(backtest, &job, &advice, &policy_defaults);
}

static struct score score_of(struct run_evidence run, const struct run_evidence *retry, amount cpus,
			     amount gigabytes, amount hours)
{
	struct backtest backtest = {0};

	score_job(&backtest, (struct replayed_job){.name = "align", .run = &run, .retry = retry},
		  (struct request){cpus, gigabytes * GIB, gigabytes * GIB, hours * HOUR});
	assert_int_equal(backtest.classes[2].jobs, 1);
	return backtest.total;
}

static void killed_attempts_are_paid_for(void **state)
{
	static const struct {
		const char *label;
		amount cpus, gigabytes, hours;
		amount for_memory, for_time;
		amount unused, time_asked, cpu_hours;
	} cases[] = {
		{"it fits", 4, 6, 4, 0, 0, 1 * 3, 4, 12},
		{"it just fits", 4, 5, 3, 0, 0, 0, 3, 12},
		{"2G and 4G fail", 4, 2, 4, 1, 0, (2 + 4 + 3) * 3, 3 * 4, 3 * 12},
		{"2 hours fail", 4, 6, 2, 0, 1, 6 * 2 + 1 * 3, 2 + 4, 4 * (2 + 3)},
		{"on 2 CPUs it may take 3.75 hours", 2, 6, 4, 0, 0, 3.75, 4, 7.5},
		{"on 1 CPU it may take 5.25 hours", 1, 6, 4, 0, 1, 6 * 4 + 5.25, 4 + 8, 4 + 5.25},
	};

	(void)state;
	FOR_EACH(row, cases) {
		const struct score score =
			score_of(plain_run, NULL, row->cpus, row->gigabytes, row->hours);
		const struct cost_score *const costs = score.costs;

		assert_amount_for(row->label, (amount)score.limits[RESOURCE_MEMORY].killed,
				  row->for_memory);
		assert_amount_for(row->label, (amount)score.limits[RESOURCE_TIME].killed,
				  row->for_time);
		assert_amount_for(row->label, costs[COST_UNUSED_MEMORY].before, 33 * GIB * HOUR);
		assert_amount_for(row->label, costs[COST_UNUSED_MEMORY].after,
				  row->unused * GIB * HOUR);
		assert_amount_for(row->label, costs[COST_TIME_ASKED].after, row->time_asked * HOUR);
		assert_amount_for(row->label, costs[COST_CPU_TIME].after, row->cpu_hours * HOUR);
	}
}

static void advice_to_change_nothing_leaves_a_job_its_own_request(void **state)
{
	struct run_evidence run = plain_run;

	(void)state;
	run.memory_request = 64 * GIB;
	run.peak = 40 * GIB;
	assert_int_equal(score_of(run, NULL, 4, 16, 4).limits[RESOURCE_MEMORY].killed, 0);
	assert_int_equal(score_of(run, NULL, 4, 12, 4).limits[RESOURCE_MEMORY].killed, 1);
	run.nodes = 2;
	assert_int_equal(score_of(run, NULL, 4, 12, 4).advised, 0);
}

static void an_unmeasured_peak_is_only_a_floor(void **state)
{
	struct run_evidence run = plain_run;

	(void)state;
	run.memory_weight = 0;
	const struct score above = score_of(run, NULL, 4, 6, 4);
	const struct score below = score_of(run, NULL, 4, 4, 4);

	assert_int_equal(above.limits[RESOURCE_MEMORY].unmeasured, 1);
	assert_int_equal(above.costs[COST_UNUSED_MEMORY].jobs, 0);
	assert_int_equal(below.limits[RESOURCE_MEMORY].unmeasured, 0);
	assert_int_equal(below.limits[RESOURCE_MEMORY].killed, 1);
}

static void only_a_retry_shows_that_a_job_was_saved(void **state)
{
	struct run_evidence killed = plain_run;
	struct run_evidence retry = plain_run;

	(void)state;
	killed.killed_for_memory = true;
	killed.memory_weight = 0;
	retry.memory_request = 64 * GIB;
	retry.peak = 20 * GIB;
	assert_int_equal(score_of(killed, NULL, 4, 32, 4).limits[RESOURCE_MEMORY].given_more, 1);
	assert_int_equal(score_of(killed, NULL, 4, 32, 4).limits[RESOURCE_MEMORY].saved, 0);
	assert_int_equal(score_of(killed, &retry, 4, 32, 4).limits[RESOURCE_MEMORY].saved, 1);
	assert_int_equal(score_of(killed, &retry, 4, 18, 4).limits[RESOURCE_MEMORY].saved, 0);
	assert_int_equal(score_of(killed, &retry, 4, 4, 4).limits[RESOURCE_MEMORY].killed, 0);
	/* The samples missed what killed the first run. */
	retry.peak = 10 * GIB;
	assert_int_equal(score_of(killed, &retry, 4, 32, 4).limits[RESOURCE_MEMORY].saved, 0);
	assert_int_equal(score_of(killed, &retry, 4, 64, 4).limits[RESOURCE_MEMORY].saved, 1);
}

static void the_workloads_with_most_kills_come_first(void **state)
{
	static const char *const names[] = {"3", "0", "1", "6", "2", "5", "4"};
	struct backtest backtest = {0};

	(void)state;
	FOR_EACH(name, names) {
		/* Job 1 is the shortest of memory, and job 0 fits. */
		for (uint32_t id = 0; id <= (uint32_t)(**name - '0'); id++)
			score_job(&backtest,
				  (struct replayed_job){id, .name = *name, .run = &plain_run},
				  (struct request){4, id ? id * 500 * MIB : 8 * GIB, UNKNOWN, DAY});
	}
	backtest_finish(&backtest);
	assert_int_equal(backtest.hurt_workloads, 6);
	for (size_t i = 0; i < HURT_WORKLOAD_LIMIT; i++) {
		assert_int_equal(backtest.most_hurt[i].hurt, 6 - i);
		assert_int_equal(backtest.most_hurt[i].advised, 7 - i);
		assert_int_equal(*backtest.most_hurt[i].worst.name, '6' - i);
		assert_int_equal(backtest.most_hurt[i].worst.id, 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_job_knows_just_what_had_ended_in_any_order),
		cmocka_unit_test(killed_attempts_are_paid_for),
		cmocka_unit_test(advice_to_change_nothing_leaves_a_job_its_own_request),
		cmocka_unit_test(an_unmeasured_peak_is_only_a_floor),
		cmocka_unit_test(only_a_retry_shows_that_a_job_was_saved),
		cmocka_unit_test(the_workloads_with_most_kills_come_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
