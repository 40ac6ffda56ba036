#include "analysis/phrase.h"

#include "base/scan.h"
#include "slurm/job_id.h"
#include "slurm/units.h"

static void add_whole(struct buffer *out, amount value)
{
	buffer_add_decimal(out, value, 0);
}

static void add_fraction(struct buffer *out, amount value)
{
	buffer_add_decimal(out, value, value < 0.95 ? 2 : value < 999.95 ? 1 : 0);
}

static void add_rough_percent(struct buffer *out, amount value)
{
	buffer_add_decimal(out, value, value > 0 && value < 9.95);
	buffer_add_char(out, '%');
}

static void add_exact_percent(struct buffer *out, amount value)
{
	buffer_add_decimal(out, value, 2);
	buffer_add_char(out, '%');
}

/* Limits such as 2-23:59:00 are common, and two units would misstate them. */
static void add_limit(struct buffer *out, amount seconds)
{
	const amount rest = seconds - round_down(seconds / HOUR) * HOUR;

	span_add_words(out, seconds);
	if (seconds > DAY && rest >= MINUTE) {
		buffer_add_char(out, ' ');
		span_add_words(out, rest);
	}
}

static const struct {
	const char *mark;
	void (*add)(struct buffer *out, amount value);
} marks[] = {
	{"{n}", add_whole},	     {"{x}", add_fraction},  {"{%}", add_rough_percent},
	{"{%%}", add_exact_percent}, {"{size}", size_add},   {"{span}", span_add_words},
	{"{clock}", span_add},	     {"{limit}", add_limit},
};

void phrase_add(struct buffer *out, const char *text, const amount *values)
{
	amount count = 0;

	while (*text) {
		size_t i = *text == '{' ? 0 : COUNT_OF(marks);
		while (i < COUNT_OF(marks) && !scan_word(&text, marks[i].mark))
			i++;
		if (i < COUNT_OF(marks)) {
			const amount value = *values++;
			if (isfinite(value))
				marks[i].add(out, value);
			else
				buffer_add(out, known(value) ? "unlimited" : "unknown");
			count = marks[i].add == add_whole ? round_nearest(value) : count;
		} else if (*text == '{' && scan_word(&text, "{s}")) {
			buffer_add(out, count == 1 ? "" : "s");
		} else {
			buffer_add_char(out, *text++);
		}
	}
}

void phrase_add_step(struct buffer *out, const struct step *step)
{
	if (step->id == STEP_BATCH || step->id == STEP_UNNAMED) {
		buffer_add(out, step->id == STEP_BATCH ? "the batch script" : "a step");
		return;
	}
	buffer_add(out, step->id < 0 ? "the " : "step ");
	job_id_add_step(out, step);
	buffer_add(out, step->id < 0 ? " step" : "");
}
