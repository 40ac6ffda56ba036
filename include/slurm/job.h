/*
 * The records that every source yields and every view reads. Slurm's sentinels never get this
 * far: a missing number is UNKNOWN and missing text is null. Sizes are bytes, moments are seconds
 * since the epoch, and spans are seconds, but CPU times are microseconds so that sums are exact.
 */
#ifndef JEFF_SLURM_JOB_H
#define JEFF_SLURM_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/amount.h"
#include "base/arena.h"
#include "base/buffer.h"
#include "slurm/state.h"

/* In array_task, het_offset or het_component: the record is not one. */
#define NOT_A_MEMBER UINT32_C(0xfffffffe)

/* Step ids below zero, as Slurm stores them. */
enum {
	STEP_PENDING = -3,
	STEP_EXTERN = -4,
	STEP_BATCH = -5,
	STEP_INTERACTIVE = -6,
	/* Pasted text that does not say which step it is. */
	STEP_UNNAMED = -100,
};

/*
 * What a view will read, so that a source fetches no more. Ids, state and size always come. A need
 * only saves work: a figure that one covers is the same whatever other needs are set.
 */
enum need {
	NEED_USER = 1 << 0,
	NEED_GROUP = 1 << 1,
	NEED_ACCOUNT = 1 << 2,
	NEED_PARTITION = 1 << 3,
	NEED_QOS = 1 << 4,
	NEED_NAME = 1 << 5,
	NEED_COMMENT = 1 << 6,
	NEED_WORK_DIR = 1 << 7,
	NEED_SUBMIT_LINE = 1 << 8,
	NEED_NODE_LIST = 1 << 9,
	NEED_OUTCOME = 1 << 10,
	NEED_REQUEST = 1 << 11,
	NEED_ELIGIBLE = 1 << 12,
	/* With the summary from jobstats, which may be the only record of them. */
	NEED_GPUS = 1 << 13,
	/* The rest come from steps. */
	NEED_CPU = 1 << 14,
	NEED_MEMORY = 1 << 15,
	/* When and where each step ran. */
	NEED_LAYOUT = 1 << 16,
	/* Names, means, extremes by node and task, and output. */
	NEED_DETAIL = 1 << 17,
	NEED_STEPS = NEED_CPU | NEED_MEMORY | NEED_LAYOUT | NEED_DETAIL,
	/* What the script says, for which the steps' submit lines may have to stand. This need
	   alone can change findings and advice, so no column has it. */
	NEED_SCRIPT = 1 << 18,
	/* Advice can do without it, so it must not fail a report for want of a grant. */
	NEED_QOS_IF_READABLE = 1 << 19,
	/* Null where it is not stored or not granted. The bits between are other headers' needs. */
	NEED_OUTPUT_FILE = 1 << 26,
	NEED_EVERYTHING = ((1 << 20) - 1) | NEED_OUTPUT_FILE,
};

#define NEEDS_FOR_RULE (NEED_NAME | NEED_COMMENT | NEED_SUBMIT_LINE)

/* What a memory request is multiplied by. sacct from 21.08 tells only the total. */
enum memory_per { PER_UNKNOWN, PER_NODE, PER_CPU, PER_GPU, PER_JOB };

/* Why a source has no usage for a job, where it knows. */
enum no_usage_reason {
	NO_USAGE_UNEXPLAINED,
	/* The text has no usage columns, or no lines for this job's steps. */
	NO_USAGE_NOT_PASTED,
	/* The rest are about a running job, and sstat. */
	NO_USAGE_NOT_OWNER,
	NO_USAGE_OTHER_CLUSTER,
	NO_USAGE_NO_ANSWER,
	/* The controller is ahead of the database, which will catch up in a moment. */
	NO_USAGE_OUT_OF_DATE,
};

/* How a job or step ended. */
struct ending {
	amount code;
	amount signal;
	amount cancelled_by;
};

struct allocation {
	amount nodes;
	amount cpus;
	amount memory;
	amount gpus;
};

enum { GPU_TYPE_SIZE = 48 };

/* With NVML, Slurm 23.11 and 24.05.0 keep only the figures of a node's last GPU. */
enum gpu_release {
	GPU_RELEASE_UNKNOWN,
	GPU_RELEASE_OLDER,
	GPU_RELEASE_LAST_ONLY,
	GPU_RELEASE_MENDED
};

/* What kind of GPUs a job had. Zeroed if that is not known. */
struct gpu_kind {
	/* Such as "a100"; the first, if it had several. */
	char type[GPU_TYPE_SIZE];
	/* They are shards or MPS: parts of GPUs that other jobs use too, which `gpus` leaves out.
	 */
	bool shared;
	/* Slurm is known to measure them here, so a figure of 0 means no use. */
	bool measured;
	enum gpu_release release;
};

/* One resource over the tasks of a step. */
struct spread {
	amount total;
	amount most;
	amount least;
};

struct step {
	int32_t id;
	uint32_t het_component;
	enum state state;
	/* Its end is not recorded, so its usage is still to come or lost. */
	bool open;
	/* Slurm wrote usage for it, though a very short step may have no sample. */
	bool reported;
	/* The usage is from sstat, and so far. */
	bool live;
	/* A pasted figure was cut off. */
	bool cut_off;
	/* The pasted usage may be sstat's, from before the step ended. */
	bool maybe_early;
	struct ending ending;
	struct allocation allocated;
	amount tasks;
	amount start;
	amount end;
	amount elapsed;
	amount user_cpu;
	amount system_cpu;
	/* User and system time together, which a paste may give alone. */
	amount counted_cpu;
	struct spread sampled_cpu;
	struct spread memory;
	amount mean_memory;
	/* What a running step holds at this moment. */
	amount present_memory;
	/* Its CPU time by sstat's total alone, which can fall below an earlier peak. */
	amount present_cpu;
	amount max_rss_task;
	amount max_virtual_memory;
	amount disk_read;
	amount disk_written;
	amount energy;
	/* The sum of its tasks' highest samples, in which 100 is one GPU; and the least of those.
	 */
	amount gpu_use;
	amount least_gpu_use;
	amount gpu_memory;
	const char *name;
	const char *node_list;
	const char *max_rss_node;
	const char *busiest_task_node;
	const char *idlest_task_node;
	const char *submit_line;
};

/* A job's first so many steps are plain records. Those beyond are packed, in batches. */
enum { PLAIN_STEPS = 4096 };

/* In place of a step's index. */
#define NO_STEP SIZE_MAX

/* One GPU at one moment. */
struct gpu_reading {
	/* On the PCI bus, which tells it from the node's others. */
	uint64_t address;
	amount use;
	amount memory;
};

/* What is known of one node of a job. */
struct node_use {
	const char *name;
	struct allocation allocated;
	/* CPUs kept busy, on average. */
	amount busy;
	amount memory;
	amount gpu_use;
	amount gpu_memory;
	const char *command;
	const char *note;
	/* In a live sample: those GPUs that are surely the job's, and why any use is unknown. */
	const struct gpu_reading *gpus;
	size_t gpu_count;
	const char *gpus_missing;
	/* In a live sample: the CPU time so far of its processes, with all that they waited for. */
	amount cpu_seconds;
};

/* What seff's text says in place of a job's steps. Zeroed if none was pasted. */
struct seff_figures {
	/* Of the step that seff took for the largest. */
	amount memory;
	bool pasted;
	/* It is the largest task's times the number of tasks, as before 24.11. */
	bool estimated;
	bool incomplete;
};

/* One run of a job. A resized job's segments are already joined. */
struct job {
	/* The database's key, which is the SLUID from 24.11, of the last segment and the first. */
	uint64_t key;
	uint64_t first_key;
	/* 0 if a paste does not give it. */
	uint32_t id;
	uint32_t array_id;
	uint32_t array_task;
	uint32_t het_id;
	uint32_t het_offset;
	uint32_t earlier_runs;
	enum state state;
	enum memory_per requested_memory_per;
	enum no_usage_reason why_no_usage;
	bool started;
	bool resized;
	/* The job was requeued, and has a later run. */
	bool superseded;
	bool exclusive;
	/* Slurm listed the allocation without memory: the cluster does not schedule it. */
	bool memory_unscheduled;
	/* A request of 0 can only be --mem=0, since GPUs are tracked and the job has none. */
	bool all_node_memory;
	/* Its paste says that lines were left out, as with "...". */
	bool abridged;
	/* Its exit codes are from sacct, which up to 25.05 takes 128 off those that are 128 or
	 * more. */
	bool codes_from_sacct;
	/* Its paste lacks its own line, or breaks off after its steps, so some may be missing. */
	bool may_lack_steps;
	/* It still runs, but only to run jeff, as the last line of its script. */
	bool at_last_line;
	struct ending ending;
	struct allocation allocated;
	amount uid;
	amount gid;
	amount submit;
	amount eligible;
	amount start;
	amount end;
	amount elapsed;
	amount suspended;
	/* Above 0 if Slurm lost the job's end: how long it seems to have run. `elapsed` is unknown.
	 */
	amount runaway_for;
	/* UNLIMITED if there is none. */
	amount time_limit;
	/* Set only where they are not the allocation times elapsed, as after a resize. */
	amount cpu_seconds;
	amount gpu_seconds;
	amount memory_seconds;
	amount billing_seconds;
	/* The billing TRES: what the site charges for each second of the allocation. */
	amount billing;
	/* Set only if memory was cut while the job ran; `allocated` then has what was left. */
	amount memory_before_cut;
	amount requested_cpus;
	amount requested_memory;
	/* Slurm's estimate of the total, made before the job was placed. */
	amount requested_total_memory;
	/* The same for CPUs. MaxMemPerCPU may raise requested_cpus, and leaves this. */
	amount requested_total_cpus;
	amount energy;
	/* From sacct's job line: the sum over all steps, even those that a paste lacks. */
	amount user_cpu;
	amount system_cpu;
	amount counted_cpu;
	struct seff_figures seff;
	struct gpu_kind gpu_kind;
	/* The id as pasted, where it is cut off. */
	const char *label;
	/* For a row that stands for the tasks of an array that never started: "5-20%2". */
	const char *task_range;
	const char *cluster;
	const char *user;
	const char *group;
	const char *account;
	const char *partition;
	const char *qos;
	const char *name;
	const char *comment;
	const char *work_dir;
	const char *submit_line;
	const char *failed_node;
	const char *node_list;
	/* A "JS1:" summary from jobstats, still encoded. */
	const char *jobstats;
	/* An AdminComment that does not start with such a summary. */
	const char *admin_comment;
	/* As given to sbatch, with their % patterns. */
	const char *std_out;
	const char *std_err;
	/* Why it is pending, from squeue. */
	const char *wait_reason;
	/* Only the first PLAIN_STEPS; JOB_STEP() gives any. */
	struct step *steps;
	struct step_batch *batches;
	size_t step_count;
	/* For job_add_step(): how many steps the job can have before its lists must grow. */
	size_t step_room;
	/* Lent by the live source, one for each node; a copy of the job has none. */
	const struct node_use *samples;
	size_t sample_count;
	/* What --watch has seen of it, or null. It lasts as long as the watch, so a copy has it
	 * too. */
	const struct health *health;
};

/* What submitted a job. The plugin is Snakemake's for Slurm, and so means release 8 or later. */
enum engine { ENGINE_NONE, ENGINE_SNAKEMAKE, ENGINE_SNAKEMAKE_PLUGIN, ENGINE_NEXTFLOW };

/* Each of Nextflow's scripts asks for a signal this many seconds before its limit, and ends on it.
 */
enum { NEXTFLOW_WARNING = 30 };

bool job_is_from_nextflow(const struct job *job);

/* A part of one of the job's texts. */
struct rule {
	const char *text;
	size_t length;
	enum engine engine;
};

/* Records in which everything is unknown. */
extern const struct job job_blank;
extern const struct step step_blank;
extern const struct node_use node_use_blank;

/* Batch, extern and interactive steps last as long as the job; the others come and go. */
static inline bool step_spans_job(const struct step *step)
{
	return step->id == STEP_BATCH || step->id == STEP_EXTERN || step->id == STEP_INTERACTIVE;
}

/*
 * Some releases store 0 for the CPU time of srun's steps. Whether that happened to such a step
 * depends on its elapsed time, so a source must give its times whatever the needs.
 */
static inline bool step_may_have_lost_cpu(const struct step *step)
{
	return step->counted_cpu == 0 && !known(step->sampled_cpu.total) && step->id >= 0 &&
	       step->memory.most > 0;
}

/*
 * A pointer to the step, which lasts only to the end of the enclosing block, as a packed step is
 * unpacked there. To remember a step, keep its index. Its texts last as long as the job.
 */
#define JOB_STEP(job, index)                                                                       \
	((index) < PLAIN_STEPS ? (const struct step *)&(job)->steps[index]                         \
			       : job_unpack_step(job, index, &(struct step){0}))

const struct step *job_unpack_step(const struct job *job, size_t index, struct step *room);

/* Most steps of a job that has very many are such. */
static inline bool step_is_usual(const struct step *step)
{
	return step->id >= 0 && step->state == STATE_COMPLETED && !step->open &&
	       unknown_or_zero(step->ending.signal);
}

size_t job_skip_usual_batches(const struct job *job, size_t index);

/* The index after this one, for a search that no usual step can satisfy. It may skip those. */
static inline size_t job_next_unusual(const struct job *job, size_t index)
{
	return index + 1 < PLAIN_STEPS ? index + 1 : job_skip_usual_batches(job, index + 1);
}

/* The index of the first, or NO_STEP. */
size_t job_step_with_id(const struct job *job, int32_t id);

static inline bool job_has_step(const struct job *job, int32_t id)
{
	return job_step_with_id(job, id) != NO_STEP;
}

/* What these take from `arena` becomes part of the job. A changed step's batch stays unpacked. */
struct step *job_step_to_change(struct job *job, size_t index, struct arena *arena);
/* Appends a step for the caller to fill in. */
struct step *job_add_step(struct job *job, struct arena *arena);
/*
 * If the step just added has filled a batch, this packs it. All that the arena gave out since the
 * batch began is taken back, so it must have been only for those steps.
 */
void job_pack_full_batch(struct job *job, struct arena *arena);
void job_add_steps(struct job *job, struct job *const *others, size_t count, struct arena *arena);
/* A step whose end was never stored takes the job's end and state, as in sacct. */
void job_close_steps(struct job *job, struct arena *arena);
/* In place of its own, and without copying them. */
void job_take_steps(struct job *job, const struct job *from);

/* Minutes as Slurm stores them, in seconds. */
amount job_time_limit(amount minutes);
/* The workflow rule or process that the job ran, else its name. */
struct rule job_rule(const struct job *job);
void job_add_rule(struct buffer *out, const struct job *job);

/* Appends the job, its steps and its text as one block, whose size is a multiple of 8. */
void job_pack(const struct job *job, struct buffer *out);
/* Turns such a block into a job in place. */
struct job *job_unpack(void *block);
/* A job that owns everything it points to; release it with free(). */
struct job *job_copy(const struct job *job);
/* The same with only its first few steps, which still show whether it had a script. */
struct job *job_copy_outline(const struct job *job);

static inline amount job_cpu_seconds(const struct job *job)
{
	return or_else(job->cpu_seconds, job->allocated.cpus * job->elapsed);
}

static inline amount job_gpu_seconds(const struct job *job)
{
	return or_else(job->gpu_seconds, job->allocated.gpus * job->elapsed);
}

/* The highest gpu_use of its steps, whether or not that can be believed. */
static inline amount job_top_gpu_sample(const struct job *job)
{
	amount top = UNKNOWN;

	for (size_t i = 0; i < job->step_count; i++)
		top = larger(top, JOB_STEP(job, i)->gpu_use);
	return top;
}

static inline amount job_memory_seconds(const struct job *job)
{
	return or_else(job->memory_seconds, job->allocated.memory * job->elapsed);
}

static inline amount job_billing_seconds(const struct job *job)
{
	return job->started ? or_else(job->billing_seconds, job->billing * job->elapsed) : 0;
}

static inline amount job_wait(const struct job *job)
{
	return not_negative(job->start - job->eligible);
}

/* A script runs on one node, so if its step has all the job's CPUs, there is no other. */
static inline bool step_shows_one_node(const struct job *job, const struct step *step)
{
	return step->id == STEP_BATCH && step->allocated.cpus > 0 &&
	       step->allocated.cpus == job->allocated.cpus;
}

static inline amount job_cpus_asked_for(const struct job *job)
{
	return smaller(if_positive(job->requested_cpus), if_positive(job->requested_total_cpus));
}

/* How many times more memory the job started with than it ended with. */
static inline amount job_memory_cut(const struct job *job)
{
	return or_else(job->memory_before_cut / job->allocated.memory, 1);
}

/* Whether they are records of one run, from one query or from two. */
static inline bool job_is_same_run(const struct job *a, const struct job *b)
{
	return a->id == b->id && a->array_id == b->array_id && a->array_task == b->array_task &&
	       !differ(a->submit, b->submit) && !differ(a->end, b->end);
}

/* The id that names the job with all the tasks or components that it belongs with. */
static inline uint32_t job_family_id(const struct job *job)
{
	return job->array_id ? job->array_id : job->het_id ? job->het_id : job->id;
}

#endif
