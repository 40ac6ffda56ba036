#include "view/job_mail.h"

#include <stdlib.h>

#include "base/clock.h"
#include "view/cause.h"

extern const struct view_type view_report;

/* The controller and the database round the time that a job was suspended differently. */
#define RUN_TIME_SLACK 2.0
/* Slurm gives steps 30 seconds to stop, unless the site has changed KillWait. */
#define STEP_END_SECONDS 40.0
#define OLDEST_NEWS (7 * DAY)

/* The report in one format. */
struct part {
	struct output output;
	struct style style;
	struct view_context context;
	struct view *report;
};

enum { PART_TEXT, PART_HTML, PART_COUNT };

struct mail_view {
	struct view view;
	struct job_mail *mail;
	struct part parts[PART_COUNT];
	/* The best run so far of the job or component whose runs are coming. */
	struct job *chosen;
	size_t shown;
	size_t started;
	bool late;
	/* Even under ARRAY_TASKS, tasks that are cancelled while they wait share one notice. */
	bool of_array;
	struct buffer cause;
	struct task_endings endings;
};

static bool has_name(const struct notice *notice, const struct job *job)
{
	return job->name && strlen(job->name) == notice->name_length &&
	       memcmp(job->name, notice->name, notice->name_length) == 0;
}

/* False only if the notice and the record are both known, and disagree. */
static bool has_run_time(const struct notice *notice, const struct job *run)
{
	const amount apart = run->elapsed - notice->run_time;

	return unknown_or_at_most(larger(apart, -apart), RUN_TIME_SLACK);
}

/*
 * An id may also name an old job of the same owner, or of the same name. A job can be renamed or
 * resized, so only a record that is too old to be news must agree with the notice.
 */
static bool is_earlier_job(const struct notice *notice, const struct job *job)
{
	const bool is_named = job->array_id ? notice->task != NOT_A_MEMBER : job->id == notice->id;

	if (!is_named || unknown_or_at_most(clock_now() - job->end, OLDEST_NEWS))
		return false;
	return !has_name(notice, job) ||
	       (notice->event == EVENT_ENDED && !has_run_time(notice, job));
}

/*
 * SlurmUser sees every job, and ids are used again. So until the new job's record arrives, its id
 * may name a stranger's. The search for past runs goes by the user's name.
 */
static bool is_owners(const struct job_mail *mail, const struct job *job)
{
	if (!job->user || !job->partition)
		return false;
	return known(mail->owner) ? job->uid == mail->owner : has_name(mail->notice, job);
}

/* By the time of the mail, a job may be back in the queue; or the database may be a run behind. */
static bool is_run_that_ended(const struct notice *notice, const struct job *run)
{
	const bool continues = run->superseded || state_may_continue(run->state);
	const bool requeued = notice->event == EVENT_REQUEUED;

	if (state_is_unfinished(run->state) || (requeued && !continues))
		return false;
	if (!run->superseded && !run->earlier_runs && (!continues || run->state == notice->state))
		return true;
	return has_run_time(notice, run) &&
	       (run->superseded || !notice->state || run->state == notice->state ||
		state_may_continue(notice->state));
}

/* A mail cannot be corrected, and the step that is still to report may be the one that was killed.
 */
static bool awaits_a_step(const struct job *job)
{
	if (job->state == STATE_NODE_FAIL ||
	    unknown_or_above(clock_now() - job->end, STEP_END_SECONDS))
		return false;
	for (size_t i = 0; i < job->step_count; i++)
		if (JOB_STEP(job, i)->open)
			return true;
	return false;
}

static bool suits_notice(const struct notice *notice, const struct job *job)
{
	if (notice->whole_array)
		return !notice_tells_of_end(notice) || !state_is_unfinished(job->state);
	if (is_earlier_job(notice, job))
		return false;
	if (notice_tells_of_end(notice))
		return is_run_that_ended(notice, job);
	return notice->event == EVENT_INVALID_DEPENDENCY ||
	       (job->started && job->state != STATE_REQUEUED);
}

/* A heterogeneous job's cause is that of its first component, unless only a later one failed. */
static void note_cause(struct mail_view *own, const struct job *job)
{
	const struct view_context *const context = &own->parts[PART_TEXT].context;
	struct row row;

	view_job_row(context, job, NEEDS_FOR_FINDINGS | view_script_need(context), false, &row);
	const bool were_well = task_endings_are_well(&own->endings);

	task_endings_count(&own->endings, &row.assessment);
	if (!own->shown || (were_well && !task_endings_are_well(&own->endings))) {
		own->cause.length = 0;
		cause_add(&own->cause, &row);
	}
}

static void show_chosen(struct mail_view *own)
{
	if (!own->chosen)
		return;
	note_cause(own, own->chosen);
	for (struct part *part = own->parts; part < own->parts + PART_COUNT; part++)
		part->report->add(part->report, own->chosen);
	own->shown++;
	own->late |= notice_tells_of_end(own->mail->notice) && awaits_a_step(own->chosen);
	own->of_array = own->chosen->array_id && own->mail->notice->task == NOT_A_MEMBER;
	own->started += own->chosen->started;
	free(own->chosen);
	own->chosen = NULL;
}

static bool add(struct view *view, const struct job *job)
{
	struct mail_view *const own = (struct mail_view *)view;

	if (is_owners(own->mail, job) && suits_notice(own->mail->notice, job)) {
		free(own->chosen);
		own->chosen = job_copy(job);
	}
	/* A job's runs come in order, and only the last is not superseded. */
	if (!job->superseded) {
		own->late |= !own->chosen && (!job->partition || is_owners(own->mail, job));
		show_chosen(own);
	}
	return true;
}

/* It starts as Slurm's does, so that people's mail filters still work. */
static void add_subject(struct buffer *out, struct mail_view *own)
{
	const struct notice *const notice = own->mail->notice;

	if (notice->event != EVENT_ENDED) {
		buffer_add(out, notice->subject);
		return;
	}
	buffer_add_bytes(out, notice->subject, (size_t)(notice->figures - notice->subject));
	buffer_add(out, ": ");
	if (own->of_array)
		task_endings_add(out, &own->endings);
	else
		buffer_add(out, buffer_text(&own->cause));
}

static void write_foot(const struct notice *notice, struct document *document)
{
	document_add_block(document, BLOCK_PARAGRAPH);
	document_add_words(document, "Slurm's own notice was: ");
	buffer_add(document_add_span(document, SPAN_TEXT), notice->subject);
	document_add_block(document, BLOCK_PARAGRAPH);
	document_add_words(document, "To see this again on the cluster, run ");
	struct buffer *const command = document_add_span(document, SPAN_CODE);

	buffer_add(command, "jeff ");
	notice_add_id(command, notice);
}

static bool finish_part(struct part *part, const struct notice *notice, struct buffer *out,
			struct error *error)
{
	struct document foot = {0};

	if (!part->report->finish(part->report, error))
		return false;
	write_foot(notice, &foot);
	buffer_add_char(&part->output.text, '\n');
	view_render(&part->context, &foot, &part->output.text);
	format_end_page(part->style.format, &part->output, true);
	buffer_add(out, buffer_text(&part->output.text));
	return true;
}

static bool finish(struct view *view, struct error *error)
{
	struct mail_view *const own = (struct mail_view *)view;
	struct job_mail *const mail = own->mail;

	show_chosen(own);
	if (own->late || !own->shown || (mail->notice->event == EVENT_BEGAN && !own->started)) {
		error_set(error, STATUS_NOTHING, "the job's records have yet to arrive");
		return false;
	}
	if (!finish_part(&own->parts[PART_TEXT], mail->notice, &mail->text, error) ||
	    !finish_part(&own->parts[PART_HTML], mail->notice, &mail->html, error))
		return false;
	add_subject(&mail->subject, own);
	return true;
}

static void close_mail(struct view *view)
{
	struct mail_view *const own = (struct mail_view *)view;

	for (struct part *part = own->parts; part < own->parts + PART_COUNT; part++) {
		if (part->report)
			part->report->close(part->report);
		output_free(&part->output);
	}
	buffer_free(&own->cause);
	free(own->chosen);
	free(own);
}

static bool open_part(struct part *part, const struct view_context *context,
		      const struct format *format, struct error *error)
{
	*part = (struct part){.output.held = true, .style = *context->style, .context = *context};
	part->style.format = format;
	part->context.output = &part->output;
	part->context.style = &part->style;
	part->report = view_report.open(&part->context, error);
	return part->report != NULL;
}

static struct view *open_mail(const struct view_context *context, struct error *error)
{
	struct mail_view *const own = alloc_zeroed(1, sizeof *own);

	/* A job can name any file as its script, such as one that only SlurmUser may read. */
	context->scripts->stored_only = true;
	own->mail = (struct job_mail *)context->output;
	if (!open_part(&own->parts[PART_TEXT], context, &format_text, error) ||
	    !open_part(&own->parts[PART_HTML], context, &format_html_mail, error)) {
		close_mail(&own->view);
		return NULL;
	}
	own->view = (struct view){own->parts[PART_TEXT].report->needs |
					  own->parts[PART_HTML].report->needs,
				  add, finish, close_mail};
	return &own->view;
}

struct view_type job_mail_view(const struct notice *notice)
{
	struct view_type type = view_report;

	type.open = open_mail;
	if (notice_tells_of_end(notice) && !notice->whole_array)
		type.select |= SELECT_EVERY_RUN | SELECT_ONE_JOB_AN_ID;
	return type;
}

void job_mail_free(struct job_mail *mail)
{
	output_free(&mail->output);
	buffer_free(&mail->subject);
	buffer_free(&mail->text);
	buffer_free(&mail->html);
}
