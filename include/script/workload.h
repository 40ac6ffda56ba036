/* Which jobs are runs of the same work, so that one may be sized by the others. */
#ifndef JEFF_SCRIPT_WORKLOAD_H
#define JEFF_SCRIPT_WORKLOAD_H

#include "base/buffer.h"
#include "base/numbers.h"
#include "slurm/job.h"

#define NEEDS_FOR_WORKLOAD (NEED_USER | NEED_NAME | NEED_COMMENT | NEED_SUBMIT_LINE)

/* The job's Rule; for a name that Slurm gave it, such as "wrap", with its command. False, with
 * nothing added, if that does not say what the job ran. */
bool workload_add_name(struct buffer *out, const struct job *job);
/* The path of the script in its submit line, made absolute if the job's directory is known. False
 * if there is none. */
bool workload_add_script(struct buffer *out, const struct job *job);

/* What tells a job's workload, worked out once for many comparisons. It borrows the job. */
struct workload_identity {
	const struct job *job;
	struct buffer name;
	struct buffer directory;
	struct buffer script;
	/* Without a name that says what it ran, a job is not even of its own workload. */
	bool has_name;
	bool has_directory;
	bool has_script;
};

void workload_identify(struct workload_identity *workload, const struct job *job);
/* Same cluster, owner and name; and the same script or directory, where Slurm tells those. */
bool same_workload(const struct workload_identity *a, const struct workload_identity *b);
void workload_identity_free(struct workload_identity *workload);

/* For finding a job's workload among many: its directory and its script, each empty if untold.
 * Jobs of one cluster, owner and name that have either in common are of the same workload. */
enum { WORKLOAD_PLACE_COUNT = 2 };
void workload_add_places(struct buffer places[WORKLOAD_PLACE_COUNT], const struct job *job);

/* Whether a set of jobs is all of one owner and name. A zeroed struct has seen none. */
struct workload_set {
	/* Of the first job; empty if it has no name. */
	struct buffer name;
	/* While they are all runs or tasks of one job, its id. Else 0. */
	uint32_t family;
	size_t jobs;
	bool mixed;
	/* Until it is mixed: its arrays, with some repeats, and the sum of task_mark() over its
	 * tasks. */
	struct numbers arrays;
	uint64_t task_marks;
	/* How many arrays there were when repeats were last dropped. */
	size_t distinct_arrays;
};

/* A hash of one run of a task. Two sets of runs are the same if their sums are. */
uint64_t task_mark(const struct job *job);
void workload_set_add(struct workload_set *set, const struct job *job);
void workload_set_free(struct workload_set *set);

#endif
