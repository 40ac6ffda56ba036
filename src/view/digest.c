/* --digest: one page on a period, or with --mail-dir a letter for each user who wasted much. */

#include <stdlib.h>

#include "base/clock.h"
#include "view/digest_letters.h"
#include "view/digest_page.h"
#include "view/digest_workloads.h"

struct digest_view {
	struct view view;
	struct digest_reading reading;
	struct letter_directory letters;
};

static bool add(struct view *view, const struct job *job)
{
	digest_reading_add(&((struct digest_view *)view)->reading, job);
	return true;
}

static void add_left_out(struct view *view, const struct job *job)
{
	unchosen_add_kill(&((struct digest_view *)view)->reading.unchosen, job);
}

static bool finish(struct view *view, struct error *error)
{
	struct digest_view *const own = (struct digest_view *)view;
	const struct view_context *const context = own->reading.context;
	struct document document = {0};

	if (!digest_reading_finish(&own->reading, error))
		return false;
	digest_read_arrays(&own->reading);
	if (!context->options->mail_directory)
		digest_write_page(&own->reading, &document);
	else if (!digest_write_letters(&own->reading, &own->letters, &document, error))
		return false;
	view_render(context, &document, &context->output->text);
	return true;
}

static void close_digest(struct view *view)
{
	struct digest_view *const own = (struct digest_view *)view;

	letter_directory_close(&own->letters);
	unchosen_free(&own->reading.unchosen);
	digest_free(&own->reading.digest);
	free(own);
}

static struct view *open_digest(const struct view_context *context, struct error *error)
{
	struct digest_view *const own = alloc_zeroed(1, sizeof *own);
	const char *const path = context->options->mail_directory;

	own->view = (struct view){NEEDS_FOR_DIGEST, add, finish, close_digest};
	digest_reading_init(&own->reading, context);
	if (!path || letter_directory_open(&own->letters, path, error))
		return &own->view;
	close_digest(&own->view);
	return NULL;
}

/* Letters are for the last whole month, so that cron needs no date. So is a page that ends with
 * one. */
static void choose_month(const struct view_options *options, struct selection_terms *terms)
{
	const amount until = calendar_start(PERIOD_MONTH, or_else(terms->until, clock_now()), 0);

	if (until == terms->until || (options->mail_directory && !known(terms->until))) {
		terms->since = calendar_start(PERIOD_MONTH, until, -1);
		terms->until = until;
		terms->flags |= SELECT_FLEXIBLE_WINDOW;
	}
}

const struct view_type view_digest = {
	.option = "digest",
	.help = "one page on 30 days of waste, and what to change",
	.accepts = ACCEPTS_MAIL_DIRECTORY,
	.introduces = ACCEPTS_MAIL_DIRECTORY,
	/* A requeued job's earlier runs used hours too. */
	.select = SELECT_EVERY_RUN | SELECT_ONE_JOB_AN_ID,
	.reads_period_before = true,
	.default_window = 30 * DAY,
	.choose_window = choose_month,
	.is_prose = true,
	.add_left_out = add_left_out,
	.open = open_digest,
};
