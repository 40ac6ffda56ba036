#include "view/basis.h"

#include <string.h>

#include "analysis/advice/scaling.h"
#include "analysis/phrase.h"
#include "slurm/units.h"

/* The share of the runs that count for memory, below which the reader is told. */
#define WORTH_SAYING_BELOW 0.9

void describe_old_request(const struct requirement *requirement, struct buffer *out)
{
	const struct request *const asked = &requirement->asked;
	const enum memory_per per = requirement->shape.memory_per;
	const bool per_unit = (per == PER_CPU || per == PER_GPU) && known(asked->memory_option);

	if (known(asked->cpus))
		phrase(out, "{n} CPU{s}", asked->cpus);
	if (known(asked->memory)) {
		buffer_add_item(out, ", ", "");
		size_add_option(out, per_unit ? asked->memory_option : asked->memory);
		buffer_add(out, per_unit ? (per == PER_CPU ? " per CPU" : " per GPU")
				: requirement->node_count > 1 ? " per node"
							      : "");
	}
	if (known(asked->time)) {
		buffer_add_item(out, ", ", "");
		phrase(out, isfinite(asked->time) ? "{limit}" : "no time limit", asked->time);
	}
}

void describe_unknown_time_limit(const struct requirement *requirement, const struct advice *advice,
				 struct buffer *out)
{
	if (!known(advice->asked.time) && known(advice->options[SBATCH_TIME]) &&
	    !advice->sizing.time_is_guess && !requirement->same_input)
		buffer_add_item(out, "; ",
				"the old time limit is not known, so --time is generous; keep the "
				"old one if it is shorter and has left enough room");
}

/* One figure, or two if they do not read the same. */
static void add_range(struct buffer *out, struct series series,
		      void (*add)(struct buffer *, amount))
{
	struct buffer most = {0};
	const size_t start = out->length;

	add(out, series.least);
	add(&most, series.most);
	if (strcmp(buffer_text(out) + start, buffer_text(&most)) != 0)
		buffer_printf(out, " to %s", most.bytes);
	buffer_free(&most);
}

/* Beside tens of minutes, the seconds only make a range harder to read. */
static void add_run_time(struct buffer *out, amount seconds)
{
	span_add_words(out,
		       seconds < 10 * MINUTE ? seconds : round_down(seconds / MINUTE) * MINUTE);
}

static void describe_successes(const struct requirement *requirement, struct buffer *out)
{
	const struct evidence *const evidence = &requirement->evidence;
	const struct series elapsed = evidence_elapsed(evidence);

	phrase(out, "{n} successful run{s}", (amount)evidence->successes);
	if (evidence->memory.runs > 0) {
		buffer_add(out, ", which held ");
		add_range(out, evidence->memory, size_add_short);
	}
	if (elapsed.runs > 0) {
		buffer_add(out, evidence->memory.runs > 0 ? " and took " : ", which took ");
		add_range(out, elapsed, add_run_time);
	}
	if (requirement->memory_of_one_step && evidence->memory.runs < 1)
		buffer_add(out, "; seff's figure for memory covers only one step");
	else if (evidence->memory.runs == 0)
		buffer_add(out, "; no sample shows the peak of memory");
	else if (evidence->memory.runs < (amount)evidence->successes * WORTH_SAYING_BELOW)
		phrase(out, "; with so few samples, that counts as {x} for memory",
		       evidence->memory.runs);
}

/* Runs that failed, were cancelled or still go on can be what sets the advice. */
static void describe_floors(const struct evidence *evidence, struct buffer *out)
{
	amount longest = 0;

	for (size_t i = 0; i < evidence->class_count; i++)
		longest = larger(longest, evidence->classes[i].longest);
	if (evidence->memory.runs > 0 && evidence->certain_peak > evidence->memory.most &&
	    !evidence->memory_kills.count) {
		buffer_add(out, "; another run held ");
		size_add_short(out, evidence->certain_peak);
	}
	if (longest > evidence_elapsed(evidence).most && !evidence->time_kills.count)
		phrase(out, "; another ran for {span}", longest);
}

void describe_basis(const struct requirement *requirement, struct buffer *out)
{
	const struct evidence *const evidence = &requirement->evidence;

	if (evidence->successes) {
		describe_successes(requirement, out);
		describe_floors(evidence, out);
	}
	if (evidence->memory_kills.count && evidence->runs > 1) {
		buffer_add_item(out, "; ", "");
		phrase(out,
		       evidence->memory_kills.count > 1 ? "{n} ran out of memory with up to "
							: "{n} ran out of memory with ",
		       (amount)evidence->memory_kills.count);
		size_add_short(out, evidence->memory_kills.largest.request);
	}
	if (evidence->time_kills.count && evidence->runs > 1) {
		buffer_add_item(out, "; ", "");
		phrase(out,
		       evidence->time_kills.count > 1 ? "{n} timed out after up to {span}"
						      : "{n} timed out after {span}",
		       (amount)evidence->time_kills.count, evidence->time_kills.largest.request);
	}
	if (requirement->holds & HOLD_OUTLASTED)
		buffer_add_item(out, "; ",
				"others are still running and have taken longer, so nothing is "
				"lowered yet");
	if (requirement->past_unread)
		buffer_add_item(out, "; ", "past runs could not be read");
}

void describe_scaling(const struct evidence *evidence, const struct policy *policy,
		      struct buffer *out)
{
	const struct scaling scaling = scaling_of(evidence, policy);

	for (size_t i = 0; i < scaling.count; i++) {
		const struct scaling_point *const point = &scaling.points[i];
		const struct scaling_point *const last = &scaling.points[scaling.count - 1];

		if (point->cpu_class != scaling.best)
			continue;
		phrase(out,
		       point == last ? "more CPUs still paid at {n}, the most tried"
				     : "more than {n} CPU{s} did not pay",
		       point->cpu_class->cpus);
		if (point != last)
			phrase(out, "; a run took {span} on {n} and {span} on {n}", point->elapsed,
			       point->cpu_class->cpus, last->elapsed, last->cpu_class->cpus);
	}
}

void write_scaling_table(const struct evidence *evidence, const struct policy *policy,
			 struct document *document)
{
	static const struct table_column headings[] = {
		{.heading = "CPUs", .width = 6},
		{.heading = "Runs", .gap = 1, .width = 5},
		{.heading = "Mean time", .gap = 1, .width = 11},
		{.heading = "Speed-up", .gap = 1, .width = 9},
		{.heading = "CPU hours", .gap = 1, .width = 10},
	};
	const struct scaling scaling = scaling_of(evidence, policy);

	if (scaling.count < 2)
		return;
	struct document_table *const table =
		document_add_table(document, headings, COUNT_OF(headings));

	for (const struct scaling_point *point = scaling.points;
	     point < scaling.points + scaling.count; point++) {
		phrase(document_table_add_cell(table), "{n}", point->cpu_class->cpus);
		phrase(document_table_add_cell(table), "{n}", point->cpu_class->elapsed.runs);
		phrase(document_table_add_cell(table), "{clock}", round_nearest(point->elapsed));
		phrase(document_table_add_cell(table), "{x}", point->speed_up);
		phrase(document_table_add_cell(table), "{x}",
		       point->cpu_class->cpus * point->elapsed / HOUR);
	}
	if (!scaling.best)
		buffer_add(&table->footnote, "These runs seem to have had different inputs, so "
					     "they do not show what pays.");
}
