#include "analysis/advice/replay.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/advice/past_evidence.h"
#include "analysis/advice/run_evidence.h"
#include "analysis/usage/outcome.h"
#include "base/numbering.h"
#include "base/squeeze.h"

/* Runs, arrays and places are known by numbers from 1, and 0 is none. */
struct run {
	struct run_evidence evidence;
	amount submit;
	uint32_t id;
	uint32_t array_task;
	uint32_t array;
	uint32_t name;
	uint32_t places[WORKLOAD_PLACE_COUNT];
	/* Its requirement, in parts that many runs share. */
	uint32_t request;
	uint32_t sizing;
	bool tells_of_size;
};

struct array {
	uint32_t id;
	uint32_t tasks_to_end;
	/* The first of any task, as a requeue gives a task a new one. */
	amount submit;
	/* The requirement of the tasks that have ended, squeezed. */
	struct buffer ended;
};

/* The last runs to have ended in one directory, or of one script. */
struct place {
	uint32_t latest;
	uint32_t latest_to_tell_of_size;
};

/* From a run to the one that ended before it in each of its places, and to the last one before it
 * that is not of its array. */
struct links {
	uint32_t previous[WORKLOAD_PLACE_COUNT];
	uint32_t before_array[WORKLOAD_PLACE_COUNT];
};

/* The runs of one cluster, owner and name, while they are replayed. */
struct namesakes {
	/* In the order in which they ended, which gives them their numbers. */
	const struct run *runs;
	struct links *links;
	const struct run **by_submit;
	uint32_t count;
	uint32_t ended;
	uint32_t taken;
};

struct replay {
	struct look_back look_back;
	const struct policy *policy;
	size_t left_out[LEFT_OUT_COUNT];
	struct {
		struct run *items;
		size_t count;
		size_t capacity;
	} runs;
	struct {
		struct array *items;
		size_t count;
		size_t capacity;
	} arrays;
	struct numbering names;
	struct numbering array_numbers;
	struct numbering place_numbers;
	struct numbering requests;
	struct numbering sizings;
	struct buffer key;

	/* Null until the first job is taken. */
	struct place *places;
	struct namesakes current;
	struct requirement known_before;
	size_t earlier_runs;
};

struct replay *replay_new(struct look_back look_back, const struct policy *policy)
{
	struct replay *const replay = alloc_zeroed(1, sizeof *replay);

	replay->look_back = look_back;
	replay->policy = policy;
	return replay;
}

static uint32_t take_key(struct replay *replay, struct numbering *numbering)
{
	const uint32_t number = numbering_add(numbering, replay->key.bytes, replay->key.length);

	replay->key.length = 0;
	return number;
}

static uint32_t number_name(struct replay *replay, const struct job *job)
{
	if (job->het_id || !workload_add_name(&replay->key, job))
		return 0;
	buffer_add_char(&replay->key, '\0');
	buffer_add(&replay->key, job->user ? job->user : "");
	buffer_add_char(&replay->key, '\0');
	buffer_add(&replay->key, job->cluster ? job->cluster : "");
	return take_key(replay, &replay->names);
}

static void number_places(struct replay *replay, const struct job *job, struct run *run)
{
	struct buffer places[WORKLOAD_PLACE_COUNT] = {0};

	workload_add_places(places, job);
	for (uint32_t i = 0; i < WORKLOAD_PLACE_COUNT; i++) {
		const uint32_t scope[] = {run->name, i};

		if (places[i].length) {
			buffer_add_bytes(&places[i], scope, sizeof scope);
			run->places[i] = numbering_add(&replay->place_numbers, places[i].bytes,
						       places[i].length);
		}
		buffer_free(&places[i]);
	}
}

static struct array *array_of(const struct replay *replay, const struct run *run)
{
	return run->array ? &replay->arrays.items[run->array - 1] : NULL;
}

static void count_task(struct replay *replay, const struct job *job, struct run *run)
{
	const uint32_t key[] = {run->name, job->array_id};

	run->array = numbering_add(&replay->array_numbers, key, sizeof key);
	if (run->array > replay->arrays.count)
		*LIST_ADD(&replay->arrays) = (struct array){job->array_id, .submit = UNKNOWN};
	struct array *const array = array_of(replay, run);

	array->tasks_to_end++;
	array->submit = smaller(array->submit, job->submit);
}

static void pack_requirement(struct replay *replay, struct requirement requirement, struct run *run)
{
	run->sizing = numbering_add(&replay->sizings, &requirement.again, sizeof requirement.again);
	memset(&requirement.again, 0, sizeof requirement.again);
	/* That of one run can be made again. */
	memset(&requirement.evidence, 0, sizeof requirement.evidence);
	squeeze(&replay->key, &requirement, sizeof requirement);
	run->request = take_key(replay, &replay->requests);
}

static void unpack_requirement(const struct replay *replay, const struct run *run,
			       struct requirement *requirement)
{
	unsqueeze(requirement, sizeof *requirement,
		  numbering_bytes(&replay->requests, run->request));
	memcpy(&requirement->again, numbering_bytes(&replay->sizings, run->sizing),
	       sizeof requirement->again);
	if (!requirement->same_input)
		evidence_add(&requirement->evidence, &run->evidence);
}

void replay_add(struct replay *replay, const struct assessment *assessment,
		const struct requirement *requirement)
{
	const struct job *const job = assessment->job;
	struct run run = {.submit = job->submit,
			  .id = job->id,
			  .array_task = job->array_task,
			  .name = number_name(replay, job),
			  .tells_of_size = tells_of_size(job)};

	/* A task that never ran to an end keeps its array from ever being whole. */
	if (run.name && job->array_id)
		count_task(replay, job, &run);
	if (!job->started || state_is_unfinished(job->state))
		return;
	if (!known(job->submit) || !known(job->end) || !run.name) {
		replay->left_out[!known(job->submit) ? LEFT_OUT_NO_SUBMIT
				 : !known(job->end)  ? LEFT_OUT_NO_END
						     : LEFT_OUT_NO_WORKLOAD]++;
		return;
	}
	run.evidence = run_evidence_of(assessment, &requirement->shape, &requirement->asked);
	number_places(replay, job, &run);
	pack_requirement(replay, *requirement, &run);
	*LIST_ADD(&replay->runs) = run;
}

size_t replay_left_out(const struct replay *replay, enum left_out why)
{
	return replay->left_out[why];
}

static int compare_names_and_ends(const void *first, const void *second)
{
	const struct run *const a = first;
	const struct run *const b = second;

	if (a->name != b->name)
		return COMPARE(a->name, b->name);
	if (a->evidence.end != b->evidence.end)
		return COMPARE(a->evidence.end, b->evidence.end);
	return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->array_task, b->array_task);
}

static int compare_submits(const void *first, const void *second)
{
	const struct run *const a = *(const struct run *const *)first;
	const struct run *const b = *(const struct run *const *)second;

	return a->submit != b->submit ? COMPARE(a->submit, b->submit) : COMPARE(a, b);
}

static void begin(struct replay *replay)
{
	for (size_t i = 0; i < replay->runs.count; i++) {
		struct run *const run = &replay->runs.items[i];

		/* Where clocks disagree, a run must still not be its own evidence. */
		run->submit = smaller(run->array ? array_of(replay, run)->submit : run->submit,
				      run->evidence.end);
	}
	if (replay->runs.count)
		qsort(replay->runs.items, replay->runs.count, sizeof *replay->runs.items,
		      compare_names_and_ends);
	/* Place 0 stays empty. */
	replay->places = alloc_zeroed(replay->place_numbers.count + 1, sizeof *replay->places);
}

static void free_namesakes(struct replay *replay)
{
	struct namesakes *const current = &replay->current;

	for (uint32_t i = 0; i < current->ended; i++) {
		struct array *const array = array_of(replay, &current->runs[i]);

		if (array)
			buffer_free(&array->ended);
	}
	free(current->links);
	free(current->by_submit);
}

static bool go_to_next_name(struct replay *replay)
{
	struct namesakes *const current = &replay->current;
	const size_t first =
		current->runs ? (size_t)(current->runs - replay->runs.items) + current->count : 0;
	uint32_t count = 1;

	if (first == replay->runs.count)
		return false;
	const struct run *const runs = &replay->runs.items[first];

	while (first + count < replay->runs.count && runs[count].name == runs->name)
		count++;
	free_namesakes(replay);
	*current = (struct namesakes){runs, alloc_zeroed(count, sizeof(struct links)),
				      alloc_zeroed(count, sizeof(struct run *)), .count = count};
	for (uint32_t i = 0; i < count; i++)
		current->by_submit[i] = &runs[i];
	qsort(current->by_submit, count, sizeof(struct run *), compare_submits);
	return true;
}

static void end_task(const struct replay *replay, const struct run *run)
{
	struct array *const array = array_of(replay, run);
	struct requirement requirement;

	unpack_requirement(replay, run, &requirement);
	requirement_merge_squeezed(&array->ended, &requirement);
	array->tasks_to_end--;
}

static void end_next_run(struct replay *replay)
{
	struct namesakes *const current = &replay->current;
	const struct run *const run = &current->runs[current->ended];
	struct links *const links = &current->links[current->ended++];

	for (size_t i = 0; i < WORKLOAD_PLACE_COUNT; i++) {
		struct place *const place = &replay->places[run->places[i]];
		const uint32_t previous = place->latest;

		if (!run->places[i])
			continue;
		links->previous[i] = previous;
		links->before_array[i] = previous && current->runs[previous - 1].array == run->array
						 ? current->links[previous - 1].before_array[i]
						 : previous;
		place->latest = current->ended;
		if (run->tells_of_size)
			place->latest_to_tell_of_size = current->ended;
	}
	if (run->array)
		end_task(replay, run);
}

static uint32_t later_of(uint32_t a, uint32_t b)
{
	return a > b ? a : b;
}

/* The run with this number, or null if there is none or it is too old for `job` to go by. */
static const struct run *recent_run(const struct replay *replay, uint32_t number,
				    const struct run *job)
{
	const struct run *const run = number ? &replay->current.runs[number - 1] : NULL;

	return run && run->evidence.end >= job->submit - replay->look_back.window ? run : NULL;
}

/* The run whose request the advice starts from, or null. */
static const struct run *subject_for(const struct replay *replay, const struct run *job)
{
	struct place both = {0};

	for (size_t i = 0; i < WORKLOAD_PLACE_COUNT; i++) {
		const struct place *const place = &replay->places[job->places[i]];

		both.latest = later_of(both.latest, place->latest);
		both.latest_to_tell_of_size =
			later_of(both.latest_to_tell_of_size, place->latest_to_tell_of_size);
	}
	const struct run *const subject = recent_run(replay, both.latest_to_tell_of_size, job);

	return subject ? subject : recent_run(replay, both.latest, job);
}

/* Goes back through the job's places side by side, so that a run in both is met once. */
static void find_past_runs(const struct replay *replay, const struct run *job,
			   const struct run *subject, struct past_evidence *past)
{
	uint32_t next[WORKLOAD_PLACE_COUNT];

	for (size_t i = 0; i < WORKLOAD_PLACE_COUNT; i++)
		next[i] = replay->places[job->places[i]].latest;
	for (size_t met = 0; met < replay->look_back.runs;) {
		uint32_t number = 0;

		for (size_t i = 0; i < WORKLOAD_PLACE_COUNT; i++)
			number = later_of(number, next[i]);
		const struct run *const run = recent_run(replay, number, job);

		if (!run)
			return;
		const struct links *const links = &replay->current.links[number - 1];
		const bool of_subjects_array = run->array && run->array == subject->array;

		for (size_t i = 0; i < WORKLOAD_PLACE_COUNT; i++)
			if (next[i] == number)
				next[i] = of_subjects_array ? links->before_array[i]
							    : links->previous[i];
		met += !of_subjects_array;
		if (!of_subjects_array && run != subject)
			past->runs[past->count++] = &run->evidence;
	}
}

static void recall(struct replay *replay, const struct run *job)
{
	const struct run *const subject = subject_for(replay, job);
	const struct array *const array = subject ? array_of(replay, subject) : NULL;
	struct requirement *const requirement = &replay->known_before;
	struct past_evidence past;

	past.count = 0;

	if (array) {
		unsqueeze(requirement, sizeof *requirement, array->ended.bytes);
		/* The tasks that were still to end may have been the large ones. */
		requirement->lone_task |= array->tasks_to_end > 0;
	} else if (subject) {
		unpack_requirement(replay, subject, requirement);
	} else {
		*requirement = (struct requirement){0};
	}
	if (subject)
		find_past_runs(replay, job, subject, &past);
	requirement_add_past(requirement, &past, replay->policy);
	replay->earlier_runs = requirement->jobs + past.count;
}

static bool share_a_place(const struct run *a, const struct run *b)
{
	for (size_t i = 0; i < WORKLOAD_PLACE_COUNT; i++)
		if (a->places[i] && a->places[i] == b->places[i])
			return true;
	return false;
}

/* The index in `by_submit` of the first run that was submitted at `moment` or later. */
static size_t first_submitted_from(const struct namesakes *current, amount moment)
{
	size_t low = 0;

	for (size_t high = current->count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (current->by_submit[middle]->submit < moment)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Slurm does not link a retry to the run that it repeats. It is taken to be the next success with
 * more of what ran out, and for a task, with the same index. */
static const struct run_evidence *retry_of(const struct replay *replay, const struct run *killed)
{
	const struct namesakes *const current = &replay->current;
	const struct run_evidence *const before = &killed->evidence;
	const size_t first = first_submitted_from(current, before->end);

	for (size_t i = first; i < current->count && i - first < replay->look_back.runs; i++) {
		const struct run *const later = current->by_submit[i];
		const struct run_evidence *const after = &later->evidence;

		if (after->succeeded && later->array_task == killed->array_task &&
		    share_a_place(later, killed) && !differ(after->nodes, before->nodes) &&
		    (before->killed_for_memory ? after->memory_request > before->memory_request
					       : after->time_limit > before->time_limit))
			return after;
	}
	return NULL;
}

bool replay_next(struct replay *replay, struct replayed_job *job)
{
	struct namesakes *const current = &replay->current;

	if (!replay->places)
		begin(replay);
	if (current->taken == current->count && !go_to_next_name(replay))
		return false;
	const struct run *const run = current->by_submit[current->taken++];
	const char *const name = numbering_bytes(&replay->names, run->name);
	const bool killed = run->evidence.killed_for_memory || run->evidence.killed_for_time;

	while (current->ended < current->count &&
	       current->runs[current->ended].evidence.end < run->submit)
		end_next_run(replay);
	recall(replay, run);
	*job = (struct replayed_job){.id = run->id,
				     .array_id = run->array ? array_of(replay, run)->id : 0,
				     .array_task = run->array_task,
				     .name = name,
				     .owner = name + strlen(name) + 1,
				     .run = &run->evidence,
				     .retry = killed ? retry_of(replay, run) : NULL,
				     .known_before = &replay->known_before,
				     .earlier_runs = replay->earlier_runs};
	return true;
}

void replay_free(struct replay *replay)
{
	free_namesakes(replay);
	numbering_free(&replay->names);
	numbering_free(&replay->array_numbers);
	numbering_free(&replay->place_numbers);
	numbering_free(&replay->requests);
	numbering_free(&replay->sizings);
	buffer_free(&replay->key);
	free(replay->places);
	free(replay->arrays.items);
	free(replay->runs.items);
	free(replay);
}
