/*
 * Looking up an id costs the server as much as reading twelve neighbours in the index. So where
 * a page has many ids in one block, the block is read whole, once for the listing. Without this,
 * a month of make bench's jobs takes a fifth more of the server's CPU time (0.59 s against 0.48).
 */
#include "reader/database/repeated_ids.h"

#include "reader/database/rows.h"
#include "reader/database/sql.h"

enum { BLOCK_SIZE = 1024, MIN_IDS_FOR_BLOCK = BLOCK_SIZE / 12 };

struct found {
	struct numbers *few;
	struct numbers *many;
};

static void read_count(void *context, const char *const *cells)
{
	const struct found *const found = context;

	numbers_add(sql_number(cells[1]) > FEW_RUNS ? found->many : found->few,
		    sql_number(cells[0]));
}

static bool search(const struct fetch *fetch, struct buffer *condition, struct found found)
{
	if (!condition->length)
		return true;
	buffer_printf(&fetch->db->sql,
		      "SELECT id_job,COUNT(*) FROM %s WHERE %s GROUP BY id_job HAVING COUNT(*)>1",
		      fetch->cluster->job_table, buffer_text(condition));
	const bool searched = db_query(fetch->db, read_count, &found);
	numbers_sort(found.few);
	numbers_sort(found.many);
	return searched;
}

/* Divides the ids not yet searched into whole blocks, as a condition, and single ids. */
static void plan_search(struct repeated_ids *known_ids, const struct numbers *ids,
			struct buffer *blocks, struct numbers *single_ids)
{
	struct numbers new_blocks = {0};

	for (size_t first = 0, end = 0; first < ids->count; first = end) {
		const uint64_t block = ids->items[first] / BLOCK_SIZE;
		while (end < ids->count && ids->items[end] / BLOCK_SIZE == block)
			end++;
		if (numbers_contain(&known_ids->blocks, block))
			continue;
		if (end - first >= MIN_IDS_FOR_BLOCK)
			numbers_add(&new_blocks, block);
		else
			for (size_t i = first; i < end; i++)
				if (!numbers_contain(&known_ids->many, ids->items[i]))
					numbers_add(single_ids, ids->items[i]);
	}
	for (size_t i = 0; i < new_blocks.count; i++) {
		const uintmax_t start = new_blocks.items[i] * BLOCK_SIZE;
		buffer_printf(blocks, "%sid_job BETWEEN %ju AND %ju", i ? " OR " : "", start,
			      start + BLOCK_SIZE - 1);
	}
	numbers_merge(&known_ids->blocks, &new_blocks);
	numbers_free(&new_blocks);
}

/* Adds those of the sorted `ids` that have a few rows to `few`, sorted. */
static bool find(struct repeated_ids *known_ids, const struct fetch *fetch,
		 const struct numbers *ids, struct numbers *few)
{
	struct buffer blocks = {0};
	struct buffer singles = {0};
	struct numbers single_ids = {0};

	plan_search(known_ids, ids, &blocks, &single_ids);
	if (single_ids.count)
		sql_add_in(&singles, "id_job", &single_ids);
	const bool searched =
		search(fetch, &blocks, (struct found){&known_ids->few, &known_ids->many}) &&
		search(fetch, &singles, (struct found){few, &known_ids->many});
	for (size_t i = 0; i < ids->count; i++)
		if (numbers_contain(&known_ids->few, ids->items[i]) &&
		    !numbers_contain(&known_ids->many, ids->items[i]))
			numbers_add(few, ids->items[i]);
	numbers_sort(few);
	buffer_free(&blocks);
	buffer_free(&singles);
	numbers_free(&single_ids);
	return searched;
}

static void drop_ids(struct page *page, const struct numbers *ids)
{
	struct job *const rows = page->jobs.items;
	size_t kept = 0;

	for (size_t i = 0; i < page->jobs.count; i++)
		if (!numbers_contain(ids, rows[i].id) && kept++ != i)
			rows[kept - 1] = rows[i];
	page->jobs.count = kept;
}

bool repeated_ids_complete(struct repeated_ids *known_ids, const struct fetch *fetch,
			   struct page *page)
{
	const uint32_t needs = fetch->selection->terms.needs | NEED_RUN;
	struct numbers ids = {0};
	struct numbers few = {0};

	for (size_t i = 0; i < page->jobs.count; i++)
		numbers_add(&ids, page->jobs.items[i].id);
	numbers_sort(&ids);
	bool loaded = find(known_ids, fetch, &ids, &few);

	drop_ids(page, &few);
	loaded = loaded && page_load_ids(page, fetch, needs, &few, NULL);
	for (size_t i = 0; loaded && i < known_ids->many.count; i++)
		if (numbers_contain(&ids, known_ids->many.items[i]))
			loaded = many_runs_add_neighbours(&known_ids->counts, fetch, page,
							  (uint32_t)known_ids->many.items[i]);
	numbers_free(&ids);
	numbers_free(&few);
	return loaded;
}

void repeated_ids_free(struct repeated_ids *known_ids)
{
	numbers_free(&known_ids->blocks);
	numbers_free(&known_ids->few);
	numbers_free(&known_ids->many);
	many_runs_free(&known_ids->counts);
}
