/* What the columns read: a job, a step, a node or a group of jobs. */
#ifndef JEFF_OUTPUT_ROWS_ROW_H
#define JEFF_OUTPUT_ROWS_ROW_H

#include "analysis/advice/advice.h"
#include "analysis/findings/findings.h"
#include "analysis/groups/node_health.h"
#include "analysis/groups/totals.h"

enum row_kind { ROW_JOB, ROW_STEP, ROW_NODE, ROW_GROUP };

/* Work that is done for groups only if a column needs it. */
enum { NEED_MEDIANS = 1 << 28, NEED_NODE_HEALTH = 1 << 29 };

/* Where a job counts in several groups: which of its nodes and findings a row is for. */
struct job_part {
	const char *node;
	const char *finding;
};

/* What a group has that is no sum over its jobs. */
struct group_figures {
	amount median_elapsed;
	amount median_wait;
	/* Percent of its day, week or month that lies in the window. */
	amount covered;
	struct node_verdict node;
};

/* It may point into itself, so it must not be copied. */
struct row {
	enum row_kind kind;
	struct assessment assessment;
	/* Filled in only if needed. Advice is left to the view, which can ask the cluster for its
	 * limits. */
	struct findings findings;
	struct totals totals;
	/* Of a job, with NEEDS_FOR_WASTE. */
	struct waste waste;
	struct requirement requirement;
	struct advice advice;
	struct job_part part;
	struct group_figures group;
	/* For the tasks of an array as one row: their states in a few words. Else null. */
	const char *states;
	/* For a step or a node: the job that it is part of, and itself. */
	const struct job *parent;
	const struct step *step;
	const struct node_use *node;
	/* A step, a node or a group written as a job's record, so that one calculation and one
	 * column table serve all. */
	struct job as_job;
	struct step own_step;
};

void row_of_job(struct row *row, const struct job *job, uint32_t needs,
		const struct job_context *context);
void row_of_step(struct row *row, const struct job *job, size_t step, uint32_t needs,
		 const struct policy *policy);
void row_of_node(struct row *row, const struct job *job, const struct node_use *node,
		 const struct policy *policy);
/* `member` is any one of the group's jobs, and gives the values of its keys. */
void row_of_group(struct row *row, const struct job *member, const struct totals *totals,
		  const struct policy *policy);

#endif
