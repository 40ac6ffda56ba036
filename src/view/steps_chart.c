#include "view/steps_chart.h"

#include "analysis/phrase.h"
#include "output/rows/row.h"
#include "slurm/job_id.h"

/* Up to MOST_LANES steps have one each; more share about half as many. */
enum { MOST_LANES = 24, SHARED_LANES = 12 };

static bool ended_badly(const struct step *step)
{
	return step->state && step->state != STATE_COMPLETED && !state_is_unfinished(step->state);
}

static amount end_of(const struct step *step)
{
	return or_else(step->end, step->start + step->elapsed);
}

static void describe_step(const struct assessment *assessment, size_t index,
			  struct chart_item *lane)
{
	const struct step *const step = JOB_STEP(assessment->job, index);
	struct row row;

	row_of_step(&row, assessment->job, index, NEED_CPU | NEEDS_FOR_PEAKS, assessment->policy);
	const struct usage *const usage = &row.assessment.usage;

	job_id_add_step(&lane->label, step);
	if (step->id >= 0 && step->name)
		buffer_printf(&lane->label, " %s", step->name);
	phrase(&lane->note,
	       usage->shortfall == SHORT_OF_USAGE && known(usage->cpu_efficiency)
		       ? "CPU at least {%}, "
		       : "CPU {%}, ",
	       usage->cpu_efficiency);
	if (known(usage->memory_used) && step->state != STATE_OUT_OF_MEMORY)
		phrase(&lane->note, "{size}", usage->memory_used);
	else
		phrase(&lane->note,
		       known(usage->memory_floor) ? "at least {size}" : "memory unknown",
		       usage->memory_floor);
	if (step->state && step->state != STATE_COMPLETED)
		buffer_printf(&lane->note, ", %s", state_name(step->state));
}

/* One lane for `count` steps, from the first start among them to the last end. */
static void add_lane(const struct assessment *assessment, size_t first, size_t count,
		     struct chart *chart)
{
	const struct job *const job = assessment->job;
	struct chart_item *const lane = chart_add_item(chart);
	amount start = UNKNOWN;
	amount end = UNKNOWN;
	amount bad = 0;

	for (size_t i = first; i < first + count; i++) {
		const struct step *const step = JOB_STEP(job, i);

		start = smaller(start, step->start);
		end = larger(end, end_of(step));
		bad += ended_badly(step);
		lane->at_least |=
			state_is_unfinished(step->state) || (count > 1 && !known(end_of(step)));
	}
	lane->from = not_negative(start - job->start);
	lane->values[0] = not_negative(
		or_else(end - start, count > 1 ? UNKNOWN : JOB_STEP(job, first)->elapsed));
	lane->emphasis = bad > 0 ? EMPHASIS_DANGER : EMPHASIS_PLAIN;
	if (count == 1) {
		describe_step(assessment, first, lane);
		return;
	}
	job_id_add_step(&lane->label, JOB_STEP(job, first));
	buffer_add(&lane->label, " to ");
	job_id_add_step(&lane->label, JOB_STEP(job, first + count - 1));
	phrase(&lane->note, bad > 0 ? "{n} steps, {n} not completed" : "{n} steps", (amount)count,
	       bad);
}

void write_steps_chart(const struct assessment *assessment, struct document *document)
{
	static const struct chart_series lasted = {"Lasted", EMPHASIS_PLAIN};
	const struct job *const job = assessment->job;
	bool placed = false;

	for (size_t i = 0; !placed && i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);

		placed = !step_spans_job(step) && known(step->start - job->start);
	}
	if (!placed)
		return;
	struct chart *const chart =
		document_add_chart(document, CHART_TIMELINE, TYPE_SPAN, &lasted, 1);
	const size_t in_lane = job->step_count <= MOST_LANES
				       ? 1
				       : (job->step_count + SHARED_LANES - 1) / SHARED_LANES;

	buffer_add(&chart->title, "Steps, from the start of the job");
	chart->emphasis_names[EMPHASIS_DANGER] =
		in_lane > 1 ? "some did not complete" : "did not complete";
	if (in_lane > 1)
		phrase(&chart->footnote,
		       "A bar stands for up to {n} steps, from the first start to the last end. "
		       "--steps lists them all.",
		       (amount)in_lane);
	for (size_t first = 0, count; first < job->step_count; first += count) {
		/* The script keeps a lane to itself, unless the job has absurdly many of them. */
		const bool apart = chart->items.count < MOST_LANES;

		for (count = 1; count < in_lane && first + count < job->step_count; count++)
			if (apart && (step_spans_job(JOB_STEP(job, first)) ||
				      step_spans_job(JOB_STEP(job, first + count))))
				break;
		add_lane(assessment, first, count, chart);
	}
}
