#include "cli/trend.h"

#include "analysis/phrase.h"
#include "analysis/usage/steps.h"
#include "output/stream.h"

/* sstat gives whole seconds of CPU time, so a rate needs a span of several. */
#define RATE_SECONDS 9.5

enum { LEVELS = 8 };

void load_add_job(void *sum, const struct job *job)
{
	struct load *const load = sum;

	for (size_t i = 0; i < job->step_count; i++) {
		load->cpu_seconds = sum_known(load->cpu_seconds,
					      step_cpu(job, JOB_STEP(job, i)) / MICROSECONDS);
		load->memory = sum_known(load->memory, JOB_STEP(job, i)->present_memory);
	}
	for (size_t node = 0; node < job->sample_count; node++) {
		for (size_t i = 0; i < job->samples[node].gpu_count; i++) {
			load->gpus += known(job->samples[node].gpus[i].use);
			load->gpu_use += or_else(job->samples[node].gpus[i].use, 0);
		}
	}
	if (job->started && state_is_unfinished(job->state)) {
		load->allocated_cpus = sum_known(load->allocated_cpus, job->allocated.cpus);
		load->allocated_memory = sum_known(load->allocated_memory, job->allocated.memory);
	}
}

static amount busy_until(const struct trend *trend, const struct trend_point *now)
{
	const struct trend_point *from = NULL;

	for (size_t i = trend->count; i-- && (!from || now->time - from->time < RATE_SECONDS);)
		if (known(trend->points[i].load.cpu_seconds))
			from = &trend->points[i];
	if (!from || now->load.cpu_seconds < from->load.cpu_seconds)
		return UNKNOWN;
	return (now->load.cpu_seconds - from->load.cpu_seconds) / (now->time - from->time);
}

void trend_note(struct trend *trend, const struct load *load, double time)
{
	struct trend_point now = {time, *load, UNKNOWN};

	/* With no running step measured, the total stands still though the job may not. */
	if (!known(load->memory))
		now.load.cpu_seconds = UNKNOWN;
	now.busy = busy_until(trend, &now);
	trend->gpu_samples += load->gpus;
	trend->gpu_use += load->gpu_use;
	if (trend->count == TREND_LENGTH)
		memmove(trend->points, trend->points + 1, --trend->count * sizeof *trend->points);
	trend->points[trend->count++] = now;
}

/* A full bar is the allocation, or the highest point if that is more. Unknown is a blank, and
 * if all is unknown there is no line. */
static bool add_line(struct buffer *out, const char *label, const amount *values, size_t count,
		     amount allocated, const char *latest)
{
	static const char *const bars[2][LEVELS] = {{"_", ".", "-", "-", "=", "=", "#", "#"},
						    {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
	amount full = allocated;
	size_t first = 0;

	while (first < count && !known(values[first]))
		first++;
	if (first == count)
		return false;
	for (size_t i = first; i < count; i++)
		full = larger(full, values[i]);
	buffer_add(out, label);
	for (size_t i = first; i < count; i++) {
		const amount level = smaller(or_else(values[i] / full, 0) * LEVELS, LEVELS - 1);
		buffer_add(out, known(values[i]) ? bars[output_has_unicode()][(size_t)level] : " ");
	}
	phrase(out, latest, values[count - 1], allocated);
	return true;
}

void trend_add(struct buffer *out, const struct trend *trend)
{
	amount busy[TREND_LENGTH];
	amount memory[TREND_LENGTH];
	amount gpu_use[TREND_LENGTH];

	if (!trend->count)
		return;
	for (size_t i = 0; i < trend->count; i++) {
		busy[i] = trend->points[i].busy;
		memory[i] = trend->points[i].load.memory;
		gpu_use[i] =
			trend->points[i].load.gpu_use / if_positive(trend->points[i].load.gpus);
	}
	const struct load *const now = &trend->points[trend->count - 1].load;
	add_line(out, "CPU trend:    ", busy, trend->count, now->allocated_cpus,
		 " {x} of {n} busy\n");
	add_line(out, "Memory trend: ", memory, trend->count, now->allocated_memory,
		 known(now->allocated_memory) ? " {size} of {size}\n" : " {size}\n");
	if (add_line(out, "GPU trend:    ", gpu_use, trend->count, 100, " {%} now"))
		phrase(out, ", {%} on average\n", trend->gpu_use / trend->gpu_samples);
}
