/*
 * Rows of the database, through the reader's replies and to every view. Each line is "job" or
 * "step", followed by column=value after tabs. A step belongs to the job above it.
 */
#include <stdlib.h>

#include "base/scan.h"
#include "harness.h"
#include "reader/database/rows.h"
#include "reader/protocol.h"
#include "select/runs.h"
#include "slurm/packed_steps.h"
#include "source/reader_client.h"

enum { JOB_LIMIT = 20, STEP_LIMIT = 100 };

struct row_text {
	struct words fields;
	const struct row_shape *shape;
	const char *cells[ROW_COLUMN_LIMIT];
	size_t column;
};

static void fill_cell(void *context, const char *name, unsigned since)
{
	struct row_text *const row = context;
	const int place = row->shape->place[row->column++];

	(void)since;
	if (place < 0)
		return;
	row->cells[place] = "";
	for (size_t i = 0; i < row->fields.count; i++) {
		const char *field = row->fields.items[i];
		if (*field == *name && scan_word(&field, name) && scan_char(&field, '='))
			row->cells[place] = field;
	}
}

static size_t read_rows(char *text, const struct row_shape *shapes, struct job *jobs,
			struct step *steps)
{
	struct step *next = steps;
	size_t count = 0;

	for (const char *line;
	     count < JOB_LIMIT && next < steps + STEP_LIMIT && (line = strsep(&text, "\n"));) {
		const enum table table =
			count && starts_with(line, "step") ? STEP_TABLE : JOB_TABLE;
		struct row_text row = {.shape = &shapes[table]};
		words_split(&row.fields, line, "\t");
		rows_list_columns(table, fill_cell, &row);
		if (table == STEP_TABLE) {
			rows_read_step(row.shape, row.cells, next++);
			jobs[count - 1].step_count++;
		} else if (*line) {
			rows_read_job(row.shape, row.cells, &jobs[count]);
			jobs[count++].steps = next;
		}
		words_free(&row.fields);
	}
	return count;
}

/* A record's texts are side by side, after its figures. */
static void require_same_record(const void *sent, const void *received, size_t texts_at, size_t end)
{
	REQUIRE(memcmp(sent, received, texts_at) == 0);
	for (size_t at = texts_at; at < end; at += sizeof(const char *)) {
		const char *const before = *(const char *const *)((const char *)sent + at);
		const char *const after = *(const char *const *)((const char *)received + at);

		REQUIRE(before ? after && after != before && strcmp(before, after) == 0 : !after);
	}
}

struct receiver {
	struct sink sink;
	const struct job *next;
};

static bool receive(struct sink *sink, const struct job *job)
{
	const struct job *const sent = ((struct receiver *)sink)->next++;

	require_same_record(sent, job, offsetof(struct job, label), offsetof(struct job, steps));
	REQUIRE(job->step_count == sent->step_count);
	for (size_t i = 0; i < job->step_count; i++)
		require_same_record(JOB_STEP(sent, i), JOB_STEP(job, i),
				    offsetof(struct step, name), sizeof(struct step));
	return true;
}

static void pass_through_reader(const struct job *jobs, size_t count,
				const struct selection *selection)
{
	struct receiver receiver = {{.take = receive}, jobs};
	struct buffer stream = {0};
	struct error error;
	bool no_database;

	/* The client writes its request over this one, and so reads on at the replies. */
	reader_client_add_request(&stream, selection);
	for (size_t i = 0; i < count; i++)
		message_add_job(&stream, &jobs[i]);
	message_add(&stream, MESSAGE_DONE, &(struct reply_end){0}, sizeof(struct reply_end));
	struct source *const client =
		reader_client_open(open_bytes(stream.bytes, stream.length), &no_database);

	REQUIRE(client->read(client, selection, &receiver.sink, &error));
	REQUIRE(receiver.next == jobs + count);
	client->close(client);
	buffer_free(&stream);
}

/* No input has room for so many steps that some are packed, so the job's own follow blank ones. */
static void pass_with_packed_steps(struct job job, size_t count, const struct selection *selection)
{
	static struct step plain[PLAIN_STEPS];
	const struct job given = job;
	struct arena arena = {0};

	job.steps = plain;
	job.step_count = job.step_room = PLAIN_STEPS;
	for (size_t i = 0; i < count; i++) {
		memcpy(job_add_step(&job, &arena), &given.steps[i % given.step_count],
		       sizeof *plain);
		job_pack_full_batch(&job, &arena);
	}
	for (size_t i = 0; i < count; i++)
		if (job.batches[i / BATCH_STEPS].packed)
			require_same_record(&given.steps[i % given.step_count],
					    JOB_STEP(&job, PLAIN_STEPS + i),
					    offsetof(struct step, name), sizeof *plain);
	pass_through_reader(&job, 1, selection);
	arena_free(&arena);
}

static int compare_ages(const void *a, const void *b)
{
	return COMPARE(((const struct job *)a)->submit, ((const struct job *)b)->submit);
}

void fuzz(char *text, size_t length)
{
	static struct job jobs[JOB_LIMIT];
	static struct step steps[STEP_LIMIT];
	const struct cluster cluster = {.name = "alpha", .release = RELEASE_UNKNOWN};
	struct catalog catalog = {0};
	struct row_shape shapes[2];
	struct buffer sql = {0};
	struct selection selection;

	selection_init(&selection);
	selection.terms.needs = NEED_EVERYTHING;
	selection.terms.flags = length % 2 ? SELECT_EVERY_RUN : 0;
	tres_ids_add(&catalog.tres, 1001, "gres/gpu");
	tres_ids_add(&catalog.tres, 1003, "gres/gpumem");
	tres_ids_add(&catalog.tres, 1004, "gres/gpuutil");
	for (enum table table = JOB_TABLE; table <= STEP_TABLE; table++) {
		shapes[table] = (struct row_shape){.catalog = &catalog,
						   .cluster = &cluster,
						   .arena = &catalog.arena,
						   .now = FUZZ_NOW};
		rows_add_columns(&sql, table, NEED_EVERYTHING | NEED_RUN, &shapes[table]);
	}
	const size_t count = read_rows(text, shapes, jobs, steps);
	pass_through_reader(jobs, count, &selection);
	if (count && jobs->step_count && length % 8 < 2)
		pass_with_packed_steps(*jobs, length / 8 % (3 * (size_t)BATCH_STEPS), &selection);
	qsort(jobs, count, sizeof *jobs, compare_ages);
	if (count)
		show_in_every_view(jobs, runs_choose(jobs, count, &selection, &catalog.arena));
	buffer_free(&sql);
	catalog_free(&catalog);
}
