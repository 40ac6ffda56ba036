#include "view/unchosen.h"

#include <search.h>
#include <stdlib.h>

#include "analysis/usage/outcome.h"
#include "view/feed.h"
#include "view/window.h"

struct unchosen_workload {
	char *key;
	struct requirement requirement;
};

/* What the query for arrays feeds. */
struct marker {
	struct view view;
	struct unchosen *unchosen;
};

static int compare_keys(const void *a, const void *b)
{
	return strcmp(((const struct unchosen_workload *)a)->key,
		      ((const struct unchosen_workload *)b)->key);
}

/* Without a name, only the tasks of one array are known to be the same work. */
static char *add_key(struct buffer *out, const struct workload_set *set)
{
	if (set->name.length)
		buffer_add_bytes(out, set->name.bytes, set->name.length);
	else
		buffer_add_number(out, set->family);
	return buffer_text(out);
}

static struct unchosen_workload *find(const struct unchosen *unchosen,
				      const struct workload_set *set)
{
	struct buffer key = {0};
	const struct unchosen_workload wanted = {.key = add_key(&key, set)};
	struct unchosen_workload *const *const found =
		tfind(&wanted, &unchosen->workloads, compare_keys);

	buffer_free(&key);
	return found ? *found : NULL;
}

static void keep(struct unchosen *unchosen, const struct row *row)
{
	struct workload_set set = {0};
	struct buffer key = {0};

	workload_set_add(&set, row->assessment.job);
	struct unchosen_workload *workload = find(unchosen, &set);

	if (!workload) {
		workload = alloc_zeroed(1, sizeof *workload);
		workload->key = add_key(&key, &set);
		if (!tsearch(workload, &unchosen->workloads, compare_keys))
			alloc_failed();
	}
	requirement_merge(&workload->requirement, &row->requirement);
	workload_set_free(&set);
}

void unchosen_add_kill(struct unchosen *unchosen, const struct job *job)
{
	struct row row;

	/* That advice is for the chosen jobs' own inputs. */
	if (unchosen->context->options->same_input)
		return;
	view_job_row(unchosen->context, job, NEEDS_FOR_ADVICE, false, &row);
	if (needed_more_memory(&row.assessment) || timed_out(&row.assessment))
		keep(unchosen, &row);
}

void unchosen_add_unfinished(struct unchosen *unchosen, const struct job *job)
{
	struct row row;

	view_job_row(unchosen->context, job, NEEDS_FOR_ADVICE, false, &row);
	keep(unchosen, &row);
}

/* Whether the selection alone does not show its arrays to be whole. Those of named jobs are as the
 * caller named them. */
static bool is_in_doubt(const struct view_context *context, const struct workload_set *set,
			const struct requirement *requirement)
{
	const bool site_cut_window = window_start(context) > context->selection->terms.since;

	return set->arrays.count && requirement->has_evidence && !set->mixed &&
	       !context->selection->ids.count &&
	       ((requirement->holds & HOLD_PART_OF_ARRAY) || site_cut_window);
}

void unchosen_ask_about_arrays(struct unchosen *unchosen, const struct workload_set *set,
			       const struct requirement *requirement)
{
	if (is_in_doubt(unchosen->context, set, requirement))
		for (size_t i = 0; i < set->arrays.count; i++)
			numbers_add(&unchosen->arrays, set->arrays.items[i]);
}

static int compare_arrays(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Null for an array that was not read. */
static uint64_t *mark_of(const struct unchosen *unchosen, uint64_t array)
{
	const uint64_t *const arrays = unchosen->arrays.items;
	const uint64_t *const found = unchosen->marks
					      ? bsearch(&array, arrays, unchosen->arrays.count,
							sizeof array, compare_arrays)
					      : NULL;

	return found ? &unchosen->marks[found - arrays] : NULL;
}

static bool mark_task(struct view *view, const struct job *job)
{
	const struct unchosen *const unchosen = ((struct marker *)view)->unchosen;
	const struct view_context *const context = unchosen->context;
	uint64_t *const mark = mark_of(unchosen, job->array_id);
	/* The text may have been made with the same start, and then lacks the earlier tasks. */
	const bool may_be_cut = !context->on_site && known(context->selection->terms.since) &&
				unknown_or_below(job->submit, context->selection->terms.since);

	/* One more makes a sum that no choice of tasks has. */
	if (mark)
		*mark += task_mark(job) +
			 (state_is_unfinished(job->state) || job->abridged || may_be_cut);
	return true;
}

static bool can_read_again(const struct view_context *context)
{
	return context->showing &&
	       (context->on_site || context->showing->site->options->paste.reread);
}

void unchosen_read_arrays(struct unchosen *unchosen)
{
	const struct view_context *const context = unchosen->context;
	const struct words *const clusters = &context->selection->lists[LIST_CLUSTERS];
	struct marker marker = {{.add = mark_task}, unchosen};
	struct query_result result = {0};
	struct selection arrays;
	struct error ignored;

	numbers_sort(&unchosen->arrays);
	if (!unchosen->arrays.count || !can_read_again(context))
		return;
	selection_init(&arrays);
	arrays.terms.flags =
		context->selection->terms.flags & (SELECT_ALL_CLUSTERS | SELECT_EVERY_RUN);
	for (size_t i = 0; i < clusters->count; i++)
		words_add(&arrays.lists[LIST_CLUSTERS], clusters->items[i]);
	for (size_t i = 0; i < unchosen->arrays.count; i++)
		*LIST_ADD(&arrays.ids) = (struct job_id){.number = unchosen->arrays.items[i],
							 .kind = ID_FAMILY,
							 .step = ALL_STEPS,
							 .members.stride = 1,
							 .rank = (uint32_t)i};
	unchosen->marks = alloc_zeroed(unchosen->arrays.count, sizeof *unchosen->marks);
	if (!selection_prepare(&arrays, &ignored) ||
	    !feed_view(context->showing, &arrays, &marker.view, 0, &result, &ignored))
		unchosen->arrays.count = 0;
	query_result_free(&result);
	selection_free(&arrays);
}

void unchosen_read_for_groups(struct unchosen *unchosen, const struct grouping *grouping)
{
	struct row row;

	for (size_t i = 0; grouping->with_requirements && i < grouping->groups.count; i++) {
		grouping_row(grouping, i, unchosen->context->policy, &row);
		unchosen_ask_about_arrays(unchosen, grouping_workloads(grouping, i),
					  &row.requirement);
	}
	unchosen_read_arrays(unchosen);
}

/* The source has no task of these arrays but the set's own. */
static bool has_whole_arrays(const struct unchosen *unchosen, const struct workload_set *set)
{
	struct numbers arrays = {0};
	uint64_t sum = 0;
	bool read = true;

	numbers_merge(&arrays, &set->arrays);
	for (size_t i = 0; read && i < arrays.count; i++) {
		const uint64_t *const mark = mark_of(unchosen, arrays.items[i]);

		read = mark != NULL;
		sum += read ? *mark : 0;
	}
	numbers_free(&arrays);
	return read && sum == set->task_marks;
}

bool unchosen_allow_for(const struct unchosen *unchosen, const struct workload_set *set,
			struct requirement *requirement)
{
	const struct unchosen_workload *const others =
		unchosen->workloads ? find(unchosen, set) : NULL;
	const bool in_doubt = is_in_doubt(unchosen->context, set, requirement);
	const bool whole = in_doubt && has_whole_arrays(unchosen, set);

	if (whole)
		requirement->holds &= ~(unsigned)HOLD_PART_OF_ARRAY;
	else if (in_doubt)
		requirement_hold_for_array(requirement);
	if (others && requirement->has_evidence) {
		requirement_merge(requirement, &others->requirement);
		requirement_of_gathered(requirement, set);
	}
	return whole;
}

static void free_workload(void *workload)
{
	free(((struct unchosen_workload *)workload)->key);
	free(workload);
}

void unchosen_free(struct unchosen *unchosen)
{
	tdestroy(unchosen->workloads, free_workload);
	numbers_free(&unchosen->arrays);
	free(unchosen->marks);
	*unchosen = (struct unchosen){0};
}
