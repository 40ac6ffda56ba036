/* Job ids as people and Slurm's commands write them. */
#ifndef JEFF_SLURM_JOB_ID_H
#define JEFF_SLURM_JOB_ID_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "slurm/job.h"
#include "slurm/tasks.h"

enum id_kind {
	/* 123: that job, every task of that array, or every component of that job. */
	ID_FAMILY,
	/* Only the job whose raw id is 123. */
	ID_RAW,
	/* 123_4, or one range of 123_[1-9,12]. */
	ID_TASKS,
	/* 123+1 */
	ID_COMPONENT,
	ID_SLUID,
	ID_KIND_COUNT
};

/* In job_id.step: the id names a job. */
enum { ALL_STEPS = -101 };

/* Plain numbers only, so that it can cross to the privileged reader as it is. */
struct job_id {
	/* A job id, or a SLUID. */
	uint64_t number;
	uint32_t kind;
	int32_t step;
	struct task_range members;
	/* Its place among the ids as given. The ranges of one id share a place. */
	uint32_t rank;
	/* For "123;alpha", its cluster's place in the selection's list, from 1. Else 0. */
	uint64_t cluster;
};

struct job_ids {
	struct job_id *items;
	size_t count;
	size_t capacity;
};

/* Reads one id and appends an entry for each of its ranges. */
bool job_id_scan(const char **cursor, uint32_t rank, struct job_ids *ids);
/* What follows the dot: a number, batch, extern or interactive. */
bool job_id_scan_step(const char **cursor, int32_t *step);
bool job_id_names(const struct job_id *id, const struct job *job);

/* The id as sacct's JobID column has it; nothing if a paste gave none. */
void job_id_add(struct buffer *out, const struct job *job);
/* What follows the dot. */
void job_id_add_step(struct buffer *out, const struct step *step);
void job_id_add_sluid(struct buffer *out, uint64_t sluid);

#endif
