#include "cli/follow.h"

#include "analysis/phrase.h"
#include "base/clock.h"
#include "cli/show.h"
#include "slurm/moment.h"

/* A new job reaches the database within about five seconds, or later if slurmdbd is busy. */
#define ARRIVAL_SECONDS 15.0
#define LONGEST_POLL 5.0
/* Each frame makes every node of the job take a sample. */
#define SHORTEST_REFRESH 2.0

enum { TREND_LENGTH = 30 };

bool follow_wait(struct run *run, bool *ran_out)
{
	const struct selection unfiltered = selection_without_filters(&run->options.selection);
	const double started = clock_steady();
	double pause = 0.25;
	struct pass pass;

	for (;;) {
		const bool read = pass_run(run, &unfiltered, NULL, 0, &pass);
		const double waited = clock_steady() - started;
		pass_free(&pass);
		*ran_out = pass.unfinished > 0;
		if (!read || waited >= run->options.wait ||
		    (!pass.unfinished && (!pass.missing || waited > ARRIVAL_SECONDS)))
			return read;
		clock_sleep(smaller(pause, run->options.wait - waited));
		pause = smaller(pause * 1.25, LONGEST_POLL);
	}
}

struct series {
	amount points[TREND_LENGTH];
	size_t count;
};

struct trend {
	struct series busy;
	struct series memory;
	amount last_cpu;
	double last_time;
};

static void add_point(struct series *series, amount point)
{
	if (!known(point))
		return;
	if (series->count == TREND_LENGTH)
		memmove(series->points, series->points + 1,
			--series->count * sizeof *series->points);
	series->points[series->count++] = point;
}

static void write_series(const struct series *series, const char *label, const char *latest,
			 struct buffer *out)
{
	static const char *const levels[2][8] = {{"_", ".", "-", "-", "=", "=", "#", "#"},
						 {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}};
	amount highest = 0;

	if (!series->count)
		return;
	for (size_t i = 0; i < series->count; i++)
		highest = larger(highest, series->points[i]);
	buffer_add(out, label);
	for (size_t i = 0; i < series->count; i++)
		buffer_add(out, levels[output_has_unicode()]
				      [(size_t)(or_else(percent_of(series->points[i], highest), 0) *
						0.0799)]);
	phrase(out, latest, series->points[series->count - 1]);
}

static void write_trend(struct trend *trend, const struct pass *pass, struct buffer *out)
{
	const double now = clock_steady();

	add_point(&trend->busy,
		  not_negative(pass->running_cpu - trend->last_cpu) / (now - trend->last_time));
	add_point(&trend->memory, pass->running_memory);
	trend->last_cpu = pass->running_cpu;
	trend->last_time = now;
	write_series(&trend->busy, "CPU trend:    ", " {x} busy\n", out);
	write_series(&trend->memory, "Memory trend: ", " {size}\n", out);
	moment_add(out, clock_now(), "Watching: at %H:%M:%S; Ctrl-C stops\n");
}

/* A frame taller than the screen would scroll, so its end is left out. */
static void crop(struct output *output, size_t lines_kept_free)
{
	size_t lines = lines_kept_free;

	for (size_t i = 0; output->height && i < output->text.length; i++)
		if (output->text.bytes[i] == '\n' && ++lines >= output->height)
			output->text.length = i + 1;
}

bool follow_watch(struct run *run, struct pass *pass)
{
	struct output *const output = &run->output;
	const double started = clock_steady();
	struct trend trend = {.last_cpu = UNKNOWN};

	output->held = true;
	for (;; pass_free(pass)) {
		const double frame_started = clock_steady();
		buffer_add(&output->text, !output->written	    ? ""
					  : output->terminal	    ? "\033[H\033[J"
					  : run->options.wants_rows ? ""
								    : "\n");
		const bool shown = show_once(run, pass);
		const bool arriving = pass->missing && clock_steady() - started < ARRIVAL_SECONDS;
		if ((!shown && run->error.status != STATUS_NOTHING &&
		     run->error.status != STATUS_NOT_FOUND) ||
		    (!pass->unfinished && !arriving))
			return shown;
		crop(output, 4);
		if (run->options.style.format == FORMAT_TABLE)
			write_trend(&trend, pass, &output->text);
		if (!output_flush(output))
			return true;
		const double took = clock_steady() - frame_started;
		clock_sleep(larger(larger(run->options.watch, SHORTEST_REFRESH) - took, took));
	}
}
