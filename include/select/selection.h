/*
 * Which jobs are wanted. Only selection_matches() decides: a source may use the same criteria
 * to fetch less, but must still call it.
 */
#ifndef JEFF_SELECT_SELECTION_H
#define JEFF_SELECT_SELECTION_H

#include <stdbool.h>
#include <stdint.h>

#include "base/numbers.h"
#include "base/words.h"
#include "slurm/hostlist.h"
#include "slurm/job.h"
#include "slurm/job_id.h"

enum { SELECTION_ID_LIMIT = 1000000, SELECTION_NAME_LIMIT = 10000 };

#define RANK_NONE UINT32_MAX
/* A window with no end grows while jeff and sacct start, and sacct adds a second to it. */
#define WINDOW_SLACK MINUTE

/* A job must match one entry of each list that is not empty. */
enum selection_list {
	LIST_CLUSTERS,
	/* These five hold names or globs. */
	LIST_USERS,
	LIST_ACCOUNTS,
	LIST_PARTITIONS,
	LIST_QOS,
	LIST_NAMES,
	/* Hostlists or globs. */
	LIST_NODES,
	/* Exact names. */
	LIST_RULES,
	/* Absolute paths. A job's WorkDir is one of them or lies below it. */
	LIST_DIRECTORIES,
	LIST_COUNT
};

enum selection_flag {
	/* The list of clusters then only holds those that ids are tied to. */
	SELECT_ALL_CLUSTERS = 1 << 0,
	/* Every run, not just each job's last. */
	SELECT_EVERY_RUN = 1 << 1,
	/* A resized job's first segment, as seff shows it. */
	SELECT_FIRST_SEGMENT = 1 << 2,
	/* The window may be cut to what the site allows, instead of being refused. */
	SELECT_FLEXIBLE_WINDOW = 1 << 3,
	/* Even with every run, a named id is only its newest job, and a revoked sibling is none. */
	SELECT_ONE_JOB_AN_ID = 1 << 4,
	/* The arguments named no job, as an empty directory does, which is not the same as every
	   job. */
	SELECT_NO_JOB = 1 << 5,
	/* Tasks that never started stay in the one row that Slurm has for them, even if only some
	   are named. */
	SELECT_WHOLE_RANGES = 1 << 6,
	/* Another read comes at once, so the source may keep its connection for that. */
	SELECT_ANOTHER_FOLLOWS = 1 << 7,
	/* A job that was killed for its memory or time passes any test of how its run went, as
	 * advice must know of it.
	 */
	SELECT_KILLS_PASS = 1 << 8,
};

/* Plain numbers only, so that they can cross to the privileged reader as they are. */
struct selection_terms {
	/* Jobs that ended from `since` to just before `until`; unfinished ones too with no `until`.
	 */
	amount since;
	amount until;
	/*
	 * If `enough` is not 0, speed matters more than finding every job: a source may look only
	 * at those that ended close to `near`, and stop at that many.
	 */
	amount near;
	/* In such a search: the only uid to look under, or unknown for all that the users have had.
	 */
	amount near_uid;
	uint32_t enough;
	/* In such a search: an array whose tasks may be left out. */
	uint32_t unwanted_array;
	/* STATE_BIT()s to leave out. */
	uint32_t unwanted_states;
	uint32_t flags;
	uint32_t needs;
	/* jeff.conf's Timeout, for the privileged reader, which does not open that file. */
	uint32_t connect_seconds;
};

enum test_result { TEST_FAILED, TEST_PASSED, TEST_LACKS_FIGURE };

/* A test of a job's figures. No source has those, so query_run() applies it to what they find. */
struct job_test {
	uint32_t needs;
	enum test_result (*judge)(struct job_test *test, const struct job *job, bool kills_pass);
};

/* Work that the caller must do anyway. A source that has to wait for its answer may do it then. */
struct errand {
	void (*run)(const void *context);
	const void *context;
};

static inline void errand_run(struct errand errand)
{
	if (errand.run)
		errand.run(errand.context);
}

struct selection {
	struct selection_terms terms;
	struct job_ids ids;
	struct words lists[LIST_COUNT];
	/* Borrowed, and may be null. */
	struct job_test *test;
	struct errand errand;

	/* Made by selection_prepare(). */
	struct job_id *ids_by_number;
	struct numbers uids;
	struct hostlist nodes;
};

/* Selects everything. */
void selection_init(struct selection *selection);
bool selection_has_near_uid(const struct selection *selection);
/* The place of a cluster in the list, from 1, as job_id.cluster has it. It is added if need be. */
uint64_t selection_add_cluster(struct selection *selection, const char *cluster);
/* Checks every field, and must follow any change. Adds what matching needs to terms.needs. */
bool selection_prepare(struct selection *selection, struct error *error);
/* Cuts the window to its latest `widest` seconds, or in a search near a moment, to those around it.
 */
void selection_narrow_window(struct selection_terms *terms, amount widest);
bool selection_matches(const struct selection *selection, const struct job *job);
/* By its test, which selection_matches() leaves out. */
enum test_result selection_judge(const struct selection *selection, const struct job *job);

/* The cluster that the id is tied to, or null if it may be on any of the selected ones. */
const char *selection_cluster_of(const struct selection *selection, const struct job_id *id);
/* Whether the id can name a job on that cluster, which is null if a paste does not give it. */
bool selection_id_is_on(const struct selection *selection, const struct job_id *id,
			const char *cluster);
/* Calls `visit` for each of the ids that names the job. */
void selection_visit_ids(const struct selection *selection, const struct job *job,
			 void (*visit)(void *context, const struct job_id *id), void *context);
/* The place of the first id that names the job, or RANK_NONE. */
uint32_t selection_rank(const struct selection *selection, const struct job *job);
/* Whether a SLUID names this very run. */
bool selection_names_run(const struct selection *selection, const struct job *job);
/* Whether an id names the whole array that the job is a task of. */
bool selection_names_array(const struct selection *selection, const struct job *job);
/* Whether a step of a chosen job is wanted: some id names it or its whole job, or there are none.
 */
bool selection_names_step(const struct selection *selection, const struct job *job, int32_t step);
/* Whether any id names a step. */
bool selection_has_steps(const struct selection *selection);
/* How many ids were given, counting the ranges of one as one. */
size_t selection_rank_count(const struct selection *selection);
/* Whether anything but ids and clusters limits which jobs match. */
bool selection_has_filters(const struct selection *selection);
/* Whether all the tasks of the job's array are chosen, or all that are in a listing's window. */
bool selection_takes_whole_array(const struct selection *selection, const struct job *job);
/* A view of `selection`, not to be freed, with only its ids and clusters. */
struct selection selection_without_filters(const struct selection *selection);
/* Whether one of the names or globs of -A, if there are any, matches the account. */
bool selection_names_account(const struct words *patterns, const char *account);
bool selection_is_glob(const char *name);
void selection_free(struct selection *selection);

#endif
