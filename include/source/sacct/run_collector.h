/*
 * sacct prints a job's runs far apart, so each job is held for a while in case another run
 * follows: until the end if Slurm requeued it, else until megabytes of other jobs have passed
 * and, if it failed and there is room, until the text has reached its end time.
 * What another command, with other columns, says about the job in that while is joined to it.
 */
#ifndef JEFF_SOURCE_SACCT_RUN_COLLECTOR_H
#define JEFF_SOURCE_SACCT_RUN_COLLECTOR_H

#include "base/arena.h"
#include "select/source.h"
#include "source/sacct/named_jobs.h"

struct held_queue {
	struct held *oldest;
	struct held *newest;
};

/* Set `selection` and `sink`, and zero the rest. */
struct run_collector {
	const struct selection *selection;
	struct sink *sink;
	/* If set, it is shown each job's rows first, and returns true to leave the job out. */
	bool (*skip)(void *context, const struct job *rows, size_t count);
	void *context;

	struct held **buckets;
	struct held_queue recent;
	struct held_queue unfinished;
	size_t bytes;
	/* Jobs that failed, but may have been requeued after the latest submit time in the text. */
	struct held_queue failed;
	size_t failed_bytes;
	size_t released;
	struct arena arena;
	struct named_jobs named;
	struct words clusters;
	/* Some job came from two commands. */
	bool joined;
	/* The sink wants no more. */
	bool stopped;
};

/* `columns` tells one command's rows from another's. `steps_only` is for steps that came without
 * their job's line. */
void run_collector_add(struct run_collector *collector, const struct job *job, uint64_t columns,
		       bool steps_only);
/* Clusters are numbered from 0, in the order in which this is first called for them. */
uint32_t run_collector_cluster_number(struct run_collector *collector, const struct job *job);
/* Hands on everything that is held. More may be added afterwards. */
void run_collector_flush(struct run_collector *collector);
/* Flushes, and then hands on the named jobs. */
bool run_collector_finish(struct run_collector *collector, struct error *error);
void run_collector_free(struct run_collector *collector);

#endif
