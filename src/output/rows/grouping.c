#include "output/rows/grouping.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/groups/median.h"
#include "base/squeeze.h"

struct group {
	const char *key;
	/* Its first job, without steps. */
	struct job *member;
	char *node;
	const char *finding;
	struct totals totals;
	struct median elapsed;
	struct median wait;
	/* Squeezed, as it would otherwise be most of a group. Empty unless it is kept. */
	struct buffer requirement;
	struct workload_set workloads;
};

static void free_group(struct group *group)
{
	free(group->member);
	free(group->node);
	median_free(&group->elapsed);
	median_free(&group->wait);
	buffer_free(&group->requirement);
	workload_set_free(&group->workloads);
	free(group);
}

/* Each value follows its length, so that no two sets of values make the same key. */
static void add_to_key(struct buffer *key, const char *text)
{
	const size_t length = text ? strlen(text) : 0;

	buffer_add_number(key, length);
	buffer_add_char(key, ':');
	buffer_add_bytes(key, text, length);
}

static uint32_t number_of(struct grouping *grouping, const struct row *row)
{
	grouping->key.length = 0;
	for (size_t i = 0; i < grouping->keys.count; i++) {
		const struct column *const column = grouping->keys.items[i].column;
		const char *const text = column_value(column, row, &grouping->scratch).text;

		add_to_key(&grouping->key, text);
		if (text && (column->flags & WITHIN_CLUSTER))
			add_to_key(&grouping->key, row->assessment.job->cluster);
	}
	return numbering_add(&grouping->numbering, grouping->key.bytes, grouping->key.length);
}

static struct group *group_of(struct grouping *grouping, const struct row *row)
{
	const uint32_t number = number_of(grouping, row);

	if (number <= grouping->groups.count)
		return grouping->groups.items[number - 1];
	struct job member = *row->assessment.job;

	member.step_count = 0;
	member.jobstats = NULL;
	struct group *const group = alloc_zeroed(1, sizeof *group);
	*group = (struct group){.key = numbering_bytes(&grouping->numbering, number),
				.member = job_copy(&member),
				.node = row->part.node ? alloc_text(row->part.node) : NULL,
				.finding = row->part.finding};
	totals_init(&group->totals);
	*LIST_ADD(&grouping->groups) = group;
	return group;
}

static int compare_entries(const void *a, const void *b)
{
	return strcmp((*(struct group *const *)a)->key, (*(struct group *const *)b)->key);
}

static void add_part(struct grouping *grouping, const struct row *row)
{
	struct group *const group = group_of(grouping, row);
	const struct job *const job = row->assessment.job;
	const char *const cluster = job->cluster;

	/* A group that spans clusters has none to show. */
	if (group->member->cluster && (!cluster || strcmp(cluster, group->member->cluster) != 0))
		group->member->cluster = NULL;
	totals_merge(&group->totals, &row->totals);
	if (grouping->with_medians && job->started) {
		median_add(&group->elapsed,
			   state_is_unfinished(job->state) ? UNKNOWN : job->elapsed);
		median_add(&group->wait, job_wait(job));
	}
	if (!grouping->with_requirements)
		return;
	requirement_merge_squeezed(&group->requirement, &row->requirement);
	workload_set_add(&group->workloads, row->assessment.job);
}

/* A job that never started was on no node. */
static void add_on_each_node(struct grouping *grouping, struct row *row)
{
	const struct job *const job = row->assessment.job;
	const amount node_fails = row->totals.of[TOTAL_NODE_FAILS];
	const bool by_node = column_list_flags(&grouping->keys) & EACH_NODE;

	if (!by_node || !hostlist_expand(&grouping->nodes, job->node_list)) {
		if (!by_node || job->started)
			add_part(grouping, row);
		return;
	}
	totals_share(&row->totals, grouping->nodes.count);
	for (size_t i = 0; i < grouping->nodes.count; i++) {
		row->part.node = hostlist_name(&grouping->nodes, i);
		if (node_fails > 0)
			row->totals.of[TOTAL_NODE_FAILS] = may_have_lost_node(job, row->part.node);
		add_part(grouping, row);
	}
}

/* A finding's group has all of the job's hours, but as waste only those that it blames. */
static void add_for_each_finding(struct grouping *grouping, struct row *row)
{
	const struct totals whole = row->totals;

	for (size_t i = 0; i < row->findings.count; i++) {
		struct waste blamed = row->waste;

		waste_keep_only(&blamed, row->findings.ids[i]);
		row->totals = whole;
		totals_set_waste(&row->totals, &blamed);
		row->part.finding = remarks[row->findings.ids[i]].code;
		add_on_each_node(grouping, row);
	}
}

void grouping_add(struct grouping *grouping, struct row *row)
{
	row->part.finding = "none";
	if (row->findings.count && (column_list_flags(&grouping->keys) & EACH_FINDING))
		add_for_each_finding(grouping, row);
	else
		add_on_each_node(grouping, row);
}

void grouping_sort(struct grouping *grouping)
{
	if (grouping->groups.count)
		qsort(grouping->groups.items, grouping->groups.count, sizeof(struct group *),
		      compare_entries);
}

void grouping_row(const struct grouping *grouping, size_t index, const struct policy *policy,
		  struct row *row)
{
	struct group *const group = grouping->groups.items[index];

	row_of_group(row, group->member, &group->totals, policy);
	row->part = (struct job_part){group->node, group->finding};
	row->group.median_elapsed = median_of(&group->elapsed);
	row->group.median_wait = median_of(&group->wait);
	if (!grouping->with_requirements)
		return;
	unsqueeze(&row->requirement, sizeof row->requirement, group->requirement.bytes);
	requirement_of_gathered(&row->requirement, &group->workloads);
}

const struct workload_set *grouping_workloads(const struct grouping *grouping, size_t index)
{
	return &grouping->groups.items[index]->workloads;
}

void grouping_free(struct grouping *grouping)
{
	for (size_t i = 0; i < grouping->groups.count; i++)
		free_group(grouping->groups.items[i]);
	numbering_free(&grouping->numbering);
	free(grouping->groups.items);
	hostlist_free(&grouping->nodes);
	buffer_free(&grouping->key);
	buffer_free(&grouping->scratch);
}
