/*
 * A packed job is the job, its plain steps, its list of batches, the batches, and then each text
 * that is not null.
 */
#include <stdlib.h>

#include "slurm/packed_steps.h"

#define JOB_TEXTS(job)                                                                             \
	{                                                                                          \
		&(job)->label, &(job)->task_range, &(job)->cluster, &(job)->user, &(job)->group,   \
			&(job)->account, &(job)->partition, &(job)->qos, &(job)->name,             \
			&(job)->comment, &(job)->work_dir, &(job)->submit_line,                    \
			&(job)->failed_node, &(job)->node_list, &(job)->jobstats,                  \
			&(job)->admin_comment, &(job)->std_out, &(job)->std_err,                   \
			&(job)->wait_reason                                                        \
	}

/* Unrolled, these two need no array of pointers, which makes copying a job much cheaper. */
static inline void pack_texts(const char *const *const *texts, size_t count, struct buffer *out)
{
#pragma GCC unroll 20
	for (size_t i = 0; i < count; i++)
		if (*texts[i])
			buffer_add_bytes(out, *texts[i], strlen(*texts[i]) + 1);
}

static inline const char *unpack_texts(const char **const *texts, size_t count, const char *next)
{
#pragma GCC unroll 20
	for (size_t i = 0; i < count; i++) {
		if (*texts[i]) {
			*texts[i] = next;
			next += strlen(next) + 1;
		}
	}
	return next;
}

static size_t plain_steps(const struct job *job)
{
	return job->step_count < PLAIN_STEPS ? job->step_count : PLAIN_STEPS;
}

/* Of the batches and the texts that follow them. What is not used costs no memory. */
static size_t size_estimate(const struct job *job, size_t batches)
{
	size_t size = PLAIN_STEPS * sizeof(struct step);

	for (size_t i = 0; i < batches; i++)
		size += job->batches[i].open ? sizeof(struct open_batch)
					     : packed_steps_size(job->batches[i].packed);
	return size;
}

static void pack_batches(const struct job *job, struct buffer *out)
{
	const size_t count = batches_for(job->step_count);

	if (!count)
		return;
	/* Growing bit by bit would leave freed blocks that together are larger than the job. */
	buffer_reserve(out, size_estimate(job, count));
	buffer_add_bytes(out, job->batches, count * sizeof *job->batches);
	for (size_t i = 0; i < count; i++) {
		const struct step_batch batch = job->batches[i];

		if (batch.open)
			packed_steps_add(out, batch.open->steps, steps_in_batch(job, i));
		else
			buffer_add_bytes(out, batch.packed, packed_steps_size(batch.packed));
	}
}

/* Returns where they end. */
static const char *unpack_batches(struct job *job)
{
	const size_t count = batches_for(job->step_count);

	job->batches = (struct step_batch *)(job->steps + plain_steps(job));
	const char *next = (const char *)(job->batches + count);

	for (size_t i = 0; i < count; i++) {
		job->batches[i] = (struct step_batch){.packed = (const struct packed_steps *)next};
		next += packed_steps_size(job->batches[i].packed);
	}
	return next;
}

void job_pack(const struct job *job, struct buffer *out)
{
	const size_t start = out->length;
	const size_t plain = plain_steps(job);
	const char *const *const job_texts[] = JOB_TEXTS(job);

	buffer_add_bytes(out, job, sizeof *job);
	buffer_add_bytes(out, job->steps, plain * sizeof *job->steps);
	pack_batches(job, out);
	pack_texts(job_texts, COUNT_OF(job_texts), out);
	for (size_t i = 0; i < plain; i++) {
		const char *const *const step_texts[] = STEP_TEXTS(&job->steps[i]);
		pack_texts(step_texts, COUNT_OF(step_texts), out);
	}
	while ((out->length - start) % 8)
		buffer_add_char(out, '\0');
}

struct job *job_unpack(void *block)
{
	struct job *const job = block;
	const size_t plain = plain_steps(job);
	const char **const job_texts[] = JOB_TEXTS(job);

	job->steps = (struct step *)(job + 1);
	job->step_room = 0;
	job->samples = NULL;
	job->sample_count = 0;
	const char *next = unpack_texts(job_texts, COUNT_OF(job_texts), unpack_batches(job));

	for (size_t i = 0; i < plain; i++) {
		const char **const step_texts[] = STEP_TEXTS(&job->steps[i]);
		next = unpack_texts(step_texts, COUNT_OF(step_texts), next);
	}
	return job;
}

struct job *job_copy(const struct job *job)
{
	enum { USUAL_TEXT = 200 };
	struct buffer block = {0};

	buffer_reserve(&block, sizeof *job + plain_steps(job) * sizeof *job->steps + USUAL_TEXT);
	job_pack(job, &block);
	return job_unpack(block.bytes);
}

struct job *job_copy_outline(const struct job *job)
{
	enum { FEW_STEPS = 16 };
	struct job outline = *job;

	outline.step_count = job->step_count < FEW_STEPS ? job->step_count : FEW_STEPS;
	return job_copy(&outline);
}
