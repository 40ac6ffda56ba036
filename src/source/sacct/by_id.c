#include "source/sacct/by_id.h"

#include <stdlib.h>

/* slurmdbd makes one condition of each id, so past a few tasks the whole array is cheaper. */
enum { TASKS_BY_NAME = 50 };

static bool call_for_ids(struct sacct_request *request, const struct words *ids)
{
	bool done = true;

	for (size_t first = 0; done && first < ids->count && !request->assembly.collector.stopped;
	     first += SACCT_IDS_AT_ONCE) {
		const size_t left = ids->count - first;
		const struct words batch = {.items = ids->items + first,
					    .count = left < SACCT_IDS_AT_ONCE ? left
									      : SACCT_IDS_AT_ONCE};
		struct words filters = {0};
		sacct_add_list(&filters, "--jobs=", &batch);
		done = sacct_call(request, &filters);
		words_free(&filters);
	}
	return done;
}

/* How many of the ids have the number of the first. */
static size_t count_same_number(const struct job_id *ids, size_t count)
{
	size_t alike = 1;

	while (alike < count && ids[alike].number == ids->number)
		alike++;
	return alike;
}

static bool are_few_tasks(const struct job_id *ids, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (ids[i].kind != ID_TASKS || ids[i].members.first != ids[i].members.last)
			return false;
	return count <= TASKS_BY_NAME;
}

static void name_ids(const struct job_id *ids, size_t count, struct words *names)
{
	const bool by_task = are_few_tasks(ids, count);
	struct buffer name = {0};

	for (size_t i = 0; i < (by_task ? count : 1); i++) {
		if (ids[i].kind == ID_SLUID)
			job_id_add_sluid(&name, ids[i].number);
		else
			buffer_add_number(&name, ids[i].number);
		if (by_task)
			buffer_printf(&name, "_%u", ids[i].members.first);
		words_add_buffer(names, &name);
	}
}

/* sacct does not find a task by name while it is inside a range that has not started. */
static void name_array_of_missing(const struct numbers *tasks, const struct job_id *ids,
				  size_t count, struct words *names)
{
	struct buffer name = {0};
	bool missing = false;

	if (!are_few_tasks(ids, count))
		return;
	for (size_t i = 0; i < count; i++)
		missing |=
			!numbers_contain(tasks, sacct_task_key(ids->number, ids[i].members.first));
	if (missing) {
		buffer_add_number(&name, ids->number);
		words_add_buffer(names, &name);
	}
}

/* If any id of a number has no cluster, all go with it, or sacct would print some jobs twice. */
static void choose_ids(const struct sacct_request *request, struct job_ids *chosen)
{
	const struct selection *const selection = request->selection;
	const struct job_id *const ids = selection->ids_by_number;

	for (size_t first = 0, end; first < selection->ids.count; first = end) {
		bool all_tied = true;
		end = first + count_same_number(ids + first, selection->ids.count - first);
		for (size_t i = first; i < end; i++)
			all_tied = all_tied && selection_cluster_of(selection, &ids[i]);
		for (size_t i = first; i < end; i++)
			if (request->cluster ==
			    (all_tied ? selection_cluster_of(selection, &ids[i]) : NULL))
				*LIST_ADD(chosen) = ids[i];
	}
}

/* `cluster` is an entry of the selection's list, or null for the ids that are tied to none. */
static bool read_named_on(struct sacct_request *request, const char *cluster)
{
	struct job_ids ids = {0};
	struct numbers tasks = {0};
	struct words names = {0};
	struct words arrays = {0};

	request->cluster = cluster;
	choose_ids(request, &ids);
	for (size_t first = 0, alike; first < ids.count; first += alike) {
		alike = count_same_number(ids.items + first, ids.count - first);
		name_ids(ids.items + first, alike, &names);
		if (are_few_tasks(ids.items + first, alike))
			request->tasks = &tasks;
	}
	request->wants_only_ranges = false;
	bool done = call_for_ids(request, &names);

	request->tasks = NULL;
	numbers_sort(&tasks);
	for (size_t first = 0, alike; first < ids.count; first += alike) {
		alike = count_same_number(ids.items + first, ids.count - first);
		name_array_of_missing(&tasks, ids.items + first, alike, &arrays);
	}
	request->wants_only_ranges = true;
	done = done && call_for_ids(request, &arrays);
	words_free(&arrays);
	words_free(&names);
	numbers_free(&tasks);
	free(ids.items);
	return done;
}

bool sacct_read_by_id(struct sacct_request *request)
{
	const struct words *const clusters = &request->selection->lists[LIST_CLUSTERS];
	bool done = read_named_on(request, NULL);

	for (size_t i = 0; done && i < clusters->count; i++)
		done = read_named_on(request, clusters->items[i]);
	return done;
}
