/*
 * Looking up an id costs the server as much as reading twelve neighbours in the index. So where
 * a page has many ids in one block, the block is read whole, once for the listing. Without this,
 * a month of make bench's jobs takes a fifth more of the server's CPU time (0.59 s against 0.48).
 */
#include "reader/database/repeated_ids.h"

#include "reader/database/sql.h"

enum { BLOCK_SIZE = 1024, MIN_IDS_FOR_BLOCK = BLOCK_SIZE / 12, MIN_BLOCKS_FOR_HALVES = 6 };

#define COUNT_ROWS "SELECT id_job,COUNT(*) FROM %s WHERE "
#define OF_REPEATED_IDS " GROUP BY id_job HAVING COUNT(*)>1"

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

static void add_blocks_query(struct buffer *sql, const struct fetch *fetch,
			     const struct numbers *blocks, size_t first, size_t end)
{
	buffer_printf(sql, COUNT_ROWS, fetch->cluster->job_table);
	for (size_t i = first; i < end; i++) {
		const uintmax_t start = blocks->items[i] * BLOCK_SIZE;
		buffer_printf(sql, "%sid_job BETWEEN %ju AND %ju", i > first ? " OR " : "", start,
			      start + BLOCK_SIZE - 1);
	}
	buffer_add(sql, OF_REPEATED_IDS);
}

static bool search_blocks(const struct fetch *fetch, const struct numbers *blocks,
			  struct found found)
{
	const size_t half =
		blocks->count < MIN_BLOCKS_FOR_HALVES ? blocks->count : blocks->count / 2;
	struct buffer second = {0};

	if (!blocks->count)
		return true;
	add_blocks_query(&fetch->db->sql, fetch, blocks, 0, half);
	if (half < blocks->count)
		add_blocks_query(&second, fetch, blocks, half, blocks->count);
	const bool searched = db_query_pair(fetch->db, buffer_text(&second), read_count, &found);

	buffer_free(&second);
	return searched;
}

static bool search_ids(const struct fetch *fetch, const struct numbers *ids, struct found found)
{
	if (!ids->count)
		return true;
	buffer_printf(&fetch->db->sql, COUNT_ROWS, fetch->cluster->job_table);
	return keys_query(fetch->db, (struct key_list){"id_job", ids, false}, OF_REPEATED_IDS,
			  read_count, &found);
}

/* Divides the ids not yet searched into whole blocks and single ids. */
static void plan_search(const struct repeated_ids *known_ids, const struct numbers *ids,
			struct numbers *blocks, struct numbers *single_ids)
{
	for (size_t first = 0, end = 0; first < ids->count; first = end) {
		const uint64_t block = ids->items[first] / BLOCK_SIZE;
		while (end < ids->count && ids->items[end] / BLOCK_SIZE == block)
			end++;
		if (numbers_contain(&known_ids->blocks, block))
			continue;
		if (end - first >= MIN_IDS_FOR_BLOCK)
			numbers_add(blocks, block);
		else
			for (size_t i = first; i < end; i++)
				if (!numbers_contain(&known_ids->many, ids->items[i]))
					numbers_add(single_ids, ids->items[i]);
	}
}

/* Adds those of the sorted `ids` that have a few rows to `few`, sorted. */
static bool find(struct repeated_ids *known_ids, const struct fetch *fetch,
		 const struct numbers *ids, struct numbers *few)
{
	struct numbers blocks = {0};
	struct numbers single_ids = {0};
	struct numbers few_in_blocks = {0};

	plan_search(known_ids, ids, &blocks, &single_ids);
	const bool searched =
		search_blocks(fetch, &blocks, (struct found){&few_in_blocks, &known_ids->many}) &&
		search_ids(fetch, &single_ids, (struct found){few, &known_ids->many});

	numbers_merge(&known_ids->blocks, &blocks);
	numbers_merge(&known_ids->few, &few_in_blocks);
	numbers_sort(&known_ids->many);
	for (size_t i = 0; i < ids->count; i++)
		if (numbers_contain(&known_ids->few, ids->items[i]) &&
		    !numbers_contain(&known_ids->many, ids->items[i]))
			numbers_add(few, ids->items[i]);
	numbers_sort(few);
	numbers_free(&blocks);
	numbers_free(&single_ids);
	numbers_free(&few_in_blocks);
	return searched;
}

static bool load_whole(struct page *page, const struct fetch *fetch, const struct numbers *ids)
{
	page_drop_ids(page, ids);
	return page_load_ids(page, fetch, fetch->selection->terms.needs | NEED_RUN, ids, NULL);
}

static bool complete_by_counting(struct repeated_ids *known_ids, const struct fetch *fetch,
				 struct page *page)
{
	struct numbers ids = {0};
	struct numbers few = {0};

	for (size_t i = 0; i < page->jobs.count; i++)
		numbers_add(&ids, page->jobs.items[i].id);
	numbers_sort(&ids);
	bool loaded = find(known_ids, fetch, &ids, &few) && load_whole(page, fetch, &few);

	for (size_t i = 0; loaded && i < known_ids->many.count; i++)
		if (numbers_contain(&ids, known_ids->many.items[i]))
			loaded = many_runs_add_neighbours(&known_ids->counts, fetch, page,
							  (uint32_t)known_ids->many.items[i]);
	numbers_free(&ids);
	numbers_free(&few);
	return loaded;
}

/* For scattered keys a join costs half as much as a count. Cut short, it leaves the page empty. */
static bool load_by_join(struct repeated_ids *known_ids, const struct fetch *fetch,
			 struct page *page, struct key_list list, const char *condition)
{
	struct numbers repeats = {0};
	bool loaded = page_load_list(page, fetch, fetch->selection->terms.needs | NEED_RUN, list,
				     condition, &repeats);
	const size_t joined = repeats.count;

	numbers_sort(&repeats);
	known_ids->too_many_to_join = joined - repeats.count >= FEW_RUNS;
	if (known_ids->too_many_to_join)
		page_clear(page);
	else
		loaded = loaded && load_whole(page, fetch, &repeats);
	numbers_free(&repeats);
	return loaded;
}

bool repeated_ids_load_keys(struct repeated_ids *known_ids, const struct fetch *fetch,
			    struct page *page, const struct numbers *keys, const char *condition)
{
	struct key_list list;

	if (!keys_of_jobs(fetch->db, fetch->cluster, keys, &list))
		return false;
	if (!list.as_range && !known_ids->too_many_to_join) {
		const bool loaded = load_by_join(known_ids, fetch, page, list, condition);

		if (!loaded || !known_ids->too_many_to_join)
			return loaded;
	}
	return page_load_list(page, fetch, fetch->selection->terms.needs | NEED_RUN, list,
			      condition, NULL) &&
	       complete_by_counting(known_ids, fetch, page);
}

void repeated_ids_free(struct repeated_ids *known_ids)
{
	numbers_free(&known_ids->blocks);
	numbers_free(&known_ids->few);
	numbers_free(&known_ids->many);
	many_runs_free(&known_ids->counts);
}
