#include "output/rows/order.h"

#include "base/scan.h"
#include "base/words.h"

/* A row as it is kept. Its keys are followed by its totals, its bytes and the keys' texts. */
struct record {
	uint32_t size;
	uint32_t rendered_length;
	struct record_key {
		amount number;
		/* From the record's start, or 0 for none. */
		size_t text_at;
	} keys[];
};

bool order_add_keys(struct order *order, const char *list, struct scope scope, struct error *error)
{
	struct words names = {0};

	words_split(&names, list, ", ");
	bool valid = (names.count && order->key_count + names.count <= SORT_KEY_LIMIT) ||
		     fail_usage(error, "--sort takes from 1 to %d columns, as in User,-CPUHours",
				SORT_KEY_LIMIT);

	for (size_t i = 0; valid && i < names.count; i++) {
		const char *name = names.items[i];
		const bool descending = !scan_char(&name, '+') && scan_char(&name, '-');
		const struct column *const column = column_find(name, scope, error);

		valid = column != NULL;
		if (valid) {
			order->keys[order->key_count++] = (struct sort_key){column, descending};
			order->needs |= column->needs;
		}
	}
	words_free(&names);
	return valid;
}

/* Unknown comes last, whichever the direction. */
static int compare_by_key(struct sort_key key, struct value a, struct value b)
{
	const enum value_type type = key.column->type;

	if (!value_is_known(type, a) || !value_is_known(type, b))
		return value_is_known(type, b) - value_is_known(type, a);
	const int side = value_is_text(type) && a.text && b.text ? strverscmp(a.text, b.text)
								 : COMPARE(a.number, b.number);
	return key.descending ? -side : side;
}

static struct value value_in(const struct record *record, size_t key)
{
	const size_t text_at = record->keys[key].text_at;

	return (struct value){record->keys[key].number,
			      text_at ? (const char *)record + text_at : NULL};
}

static int compare_records(const void *a, const void *b, const void *context)
{
	const struct order *const order = context;
	int side = 0;

	for (size_t i = 0; !side && i < order->key_count; i++)
		side = compare_by_key(order->keys[i], value_in(a, i), value_in(b, i));
	return side;
}

static bool beats_last_kept(const struct order *order, const struct value *values)
{
	const struct record *const last = (const struct record *)order->last_kept.bytes;
	int side = last ? 0 : -1;

	for (size_t i = 0; !side && i < order->key_count; i++)
		side = compare_by_key(order->keys[i], values[i], value_in(last, i));
	return side < 0;
}

static void drop_beyond_limit(struct order *order)
{
	struct spool first = {.compare = compare_records, .context = order};
	const struct record *record = NULL;

	while (first.count < order->limit && (record = spool_take(&order->kept))) {
		buffer_add_bytes(spool_begin_record(&first), record, record->size);
		spool_end_record(&first);
	}
	order->last_kept.length = 0;
	if (record)
		buffer_add_bytes(&order->last_kept, record, record->size);
	first.failure = order->kept.failure;
	spool_free(&order->kept);
	order->kept = first;
}

static void add_record(struct order *order, const struct value *values, const struct totals *totals)
{
	struct buffer *const out = spool_begin_record(&order->kept);
	const size_t start = out->length;
	const size_t head = sizeof(struct record) + order->key_count * sizeof(struct record_key);
	size_t text_at[SORT_KEY_LIMIT];

	buffer_reserve(out, head);
	out->length += head;
	buffer_add_bytes(out, totals, order->with_totals ? sizeof *totals : 0);
	buffer_add_bytes(out, order->rendered.bytes, order->rendered.length);
	for (size_t i = 0; i < order->key_count; i++) {
		text_at[i] = values[i].text ? out->length - start : 0;
		if (values[i].text)
			buffer_add_bytes(out, values[i].text, strlen(values[i].text) + 1);
	}
	struct record *const record = (struct record *)(out->bytes + start);

	record->size = (uint32_t)(out->length - start);
	record->rendered_length = (uint32_t)order->rendered.length;
	for (size_t i = 0; i < order->key_count; i++)
		record->keys[i] = (struct record_key){values[i].number, text_at[i]};
	spool_end_record(&order->kept);
}

void order_keep(struct order *order, struct writer *writer, const struct row *row)
{
	struct value values[SORT_KEY_LIMIT] = {0};

	for (size_t i = 0; i < order->key_count; i++) {
		const struct column *const column = order->keys[i].column;

		values[i] = column_value(column, row, &order->scratch[i]);
		/* Figures that read the same are a tie, for the next key to break. */
		if (i + 1 < order->key_count)
			values[i].number = value_as_shown(column->type, values[i].number);
	}
	if (!beats_last_kept(order, values))
		return;
	order->rendered.length = 0;
	writer->render(writer, row, &order->rendered);
	order->kept.compare = compare_records;
	order->kept.context = order;
	add_record(order, values, &row->totals);
	if (order->kept.count / 2 >= order->limit)
		drop_beyond_limit(order);
}

bool order_take(struct order *order, struct kept_row *row)
{
	const struct record *const record =
		order->taken++ < order->limit ? spool_take(&order->kept) : NULL;

	if (!record)
		return false;
	const struct totals *const totals = (const struct totals *)&record->keys[order->key_count];

	*row = (struct kept_row){(const char *)(totals + order->with_totals),
				 record->rendered_length, order->with_totals ? totals : NULL};
	return true;
}

void order_free(struct order *order)
{
	spool_free(&order->kept);
	buffer_free(&order->last_kept);
	buffer_free(&order->rendered);
	for (size_t i = 0; i < order->key_count; i++)
		buffer_free(&order->scratch[i]);
}
