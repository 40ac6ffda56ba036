#include "reader/database/many_runs.h"

#include <stdlib.h>

#include "reader/database/sql.h"

/* Read beyond the rows wanted, so that one query nearly always reaches the run after them. */
enum { SPARE_ROWS = 4 };

/* Where a row lies among those of its id. The association tells it from another user's job. */
struct position {
	uint32_t id;
	uint64_t association;
	uint64_t submit;
};

struct run_count {
	struct position position;
	uint64_t earlier_rows;
};

static uint64_t submit_of(const struct job *row)
{
	return (uint64_t)or_else(row->submit, 0);
}

static void read_position(void *context, const char *const *cells)
{
	struct position *const position = context;

	position->association = sql_number(cells[0]);
	position->submit = sql_number(cells[1]);
}

/*
 * The last row of the run before the one at `submit`. Unless it is from `unread` on, `found` is
 * untouched. Given one id with =, MariaDB would start from its last row, whatever the time.
 */
static bool find_run_before(const struct fetch *fetch, uint64_t submit, uint64_t unread,
			    struct position *found)
{
	buffer_printf(&fetch->db->sql,
		      "SELECT id_assoc,time_submit FROM %s WHERE id_job>=%u AND id_job<=%u AND "
		      "time_submit>=%ju AND time_submit<%ju AND state<>%u ORDER BY id_job "
		      "DESC,time_submit DESC LIMIT 1",
		      fetch->cluster->job_table, found->id, found->id, (uintmax_t)unread,
		      (uintmax_t)submit, state_to_stored(STATE_RESIZING));
	return db_query(fetch->db, read_position, found);
}

static struct run_count *count_of(struct many_runs *counts, struct position position)
{
	for (size_t i = 0; i < counts->count; i++)
		if (counts->items[i].position.id == position.id &&
		    counts->items[i].position.association == position.association)
			return &counts->items[i];
	struct run_count *const fresh = LIST_ADD(counts);

	*fresh = (struct run_count){.position = {position.id, position.association, 0}};
	return fresh;
}

static void read_count(void *count, const char *const *cells)
{
	*(uint64_t *)count = sql_number(cells[0]);
}

/* Before 24.11 no row tells. An index is counted, and only from where the last count stopped. */
static bool count_earlier_runs(struct many_runs *counts, const struct fetch *fetch,
			       struct position position, struct job *row)
{
	if (row->earlier_runs || submit_of(row) != position.submit)
		return true;
	struct run_count *const counted = count_of(counts, position);
	const uint64_t last = counted->position.submit;
	const bool later = position.submit >= last;
	uint64_t between = 0;

	buffer_printf(&fetch->db->sql,
		      "SELECT COUNT(*) FROM %s WHERE id_job=%u AND id_assoc=%ju AND "
		      "time_submit>=%ju AND time_submit<%ju",
		      fetch->cluster->job_table, position.id, (uintmax_t)position.association,
		      (uintmax_t)(later ? last : position.submit),
		      (uintmax_t)(later ? position.submit : last));
	if (!db_query(fetch->db, read_count, &between))
		return false;
	counted->position = position;
	counted->earlier_rows =
		later ? counted->earlier_rows + between : counted->earlier_rows - between;
	row->earlier_runs = (uint32_t)counted->earlier_rows;
	return true;
}

/* Each stretch of rows reaches from the run before a wanted row to the run after one. */
static bool load_stretches(struct many_runs *counts, const struct fetch *fetch, struct page *page,
			   uint32_t id, const struct numbers *submits)
{
	uint64_t unread = 0;
	size_t spare = SPARE_ROWS;

	for (size_t done = 0; done < submits->count;) {
		const size_t first = page->jobs.count;
		struct position before = {.id = id};

		if (!find_run_before(fetch, submits->items[done], unread, &before) ||
		    !page_load_runs(page, fetch, id, before.submit ? before.submit : unread,
				    submits->count - done + spare))
			return false;
		if (page->jobs.count == first)
			break;
		if (!count_earlier_runs(counts, fetch, before, &page->jobs.items[first]))
			return false;
		for (size_t i = first; i < page->jobs.count; i++) {
			const struct job *const row = &page->jobs.items[i];

			while (row->state != STATE_RESIZING && done < submits->count &&
			       submits->items[done] < submit_of(row))
				done++;
			/* A moment that is garbage sorts last, and must not start the reading
			 * again. */
			unread = submit_of(row) < unread ? UINT64_MAX : submit_of(row) + 1;
		}
		spare = page->jobs.items[page->jobs.count - 1].state == STATE_RESIZING ? spare * 2
										       : SPARE_ROWS;
	}
	return true;
}

bool many_runs_add_neighbours(struct many_runs *counts, const struct fetch *fetch,
			      struct page *page, uint32_t id)
{
	struct numbers submits = {0};

	for (size_t i = 0; i < page->jobs.count; i++)
		if (page->jobs.items[i].id == id)
			numbers_add(&submits, submit_of(&page->jobs.items[i]));
	numbers_sort(&submits);
	page_drop_ids(page, &(struct numbers){.items = (uint64_t[]){id}, .count = 1});
	const bool loaded = load_stretches(counts, fetch, page, id, &submits);

	numbers_free(&submits);
	return loaded;
}

void many_runs_free(struct many_runs *counts)
{
	free(counts->items);
	*counts = (struct many_runs){0};
}
