/* In memory and in the file, each record follows its size, which counts that size and padding. */
#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/input.h"

enum { BATCH_BYTES = 4 * 1024 * 1024, WRITE_BYTES = 128 * 1024 };
/* Shared among the batches. */
enum { READ_AHEAD_BYTES = 512 * 1024 };

struct spool_batch {
	/* Its first record that has not been taken. */
	char *head;
	/* What is still to come: in the file, or else in `starts`. */
	size_t next;
	size_t end;
	struct buffer ahead;
	size_t number;
	bool in_file;
};

static uint64_t size_of(const char *entry)
{
	uint64_t size;

	memcpy(&size, entry, sizeof size);
	return size;
}

static int compare_entries(const struct spool *spool, const char *a, const char *b)
{
	return spool->compare(a + sizeof(uint64_t), b + sizeof(uint64_t), spool->context);
}

static int compare_starts(const void *left, const void *right, void *context)
{
	const struct spool *const spool = context;
	const uint64_t a = *(const uint64_t *)left;
	const uint64_t b = *(const uint64_t *)right;
	const int order = compare_entries(spool, spool->held.bytes + a, spool->held.bytes + b);

	return order ? order : (a > b) - (a < b);
}

static void sort_held(struct spool *spool)
{
	qsort_r(spool->starts.items, spool->starts.count, sizeof *spool->starts.items,
		compare_starts, spool);
}

static bool open_file(struct spool *spool)
{
	const char *const directory = getenv("TMPDIR");

	spool->file = open(directory && *directory ? directory : "/tmp",
			   O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	spool->has_file = spool->file >= 0;
	return spool->has_file;
}

/* Going past "ulimit -f" would kill jeff, not fail the write. */
static bool may_grow_to(size_t size)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

static bool write_held(const struct spool *spool)
{
	struct buffer out = {0};
	bool written = true;

	for (size_t i = 0; written && i < spool->starts.count; i++) {
		const char *const entry = spool->held.bytes + spool->starts.items[i];

		buffer_add_bytes(&out, entry, size_of(entry));
		if (i + 1 == spool->starts.count || out.length >= WRITE_BYTES) {
			written = write_all(spool->file, out.bytes, out.length);
			out.length = 0;
		}
	}
	buffer_free(&out);
	return written;
}

static void move_to_file(struct spool *spool)
{
	const size_t number = spool->batches.count;
	const size_t start = number ? spool->batches.items[number - 1].end : 0;
	const size_t end = start + spool->held.length;

	if (spool->file_is_full)
		return;
	sort_held(spool);
	spool->file_is_full =
		!may_grow_to(end) || (!spool->has_file && !open_file(spool)) || !write_held(spool);
	if (spool->file_is_full)
		return;
	*LIST_ADD(&spool->batches) =
		(struct spool_batch){.next = start, .end = end, .number = number, .in_file = true};
	spool->held.length = spool->starts.count = 0;
}

struct buffer *spool_begin_record(struct spool *spool)
{
	if (spool->held.length > BATCH_BYTES)
		move_to_file(spool);
	numbers_add(&spool->starts, spool->held.length);
	buffer_add_bytes(&spool->held, &(uint64_t){0}, sizeof(uint64_t));
	return &spool->held;
}

void spool_end_record(struct spool *spool)
{
	const uint64_t start = spool->starts.items[spool->starts.count - 1];

	while (spool->held.length % 8)
		buffer_add_char(&spool->held, '\0');
	const uint64_t size = spool->held.length - start;

	memcpy(spool->held.bytes + start, &size, sizeof size);
	spool->count++;
}

static bool read_more(struct spool *spool, struct spool_batch *batch, size_t wanted)
{
	const size_t length = wanted < batch->end - batch->next ? wanted : batch->end - batch->next;

	errno = EIO;
	if (pread(spool->file, buffer_reserve(&batch->ahead, length), length, (off_t)batch->next) !=
	    (ssize_t)length) {
		spool->failure = errno;
		return false;
	}
	batch->ahead.length += length;
	batch->next += length;
	return true;
}

/* Carries over the `left` bytes at `rest` into another buffer, as the last record is still in use.
 */
static bool refill(struct spool *spool, struct spool_batch *batch, const char *rest, size_t left)
{
	const struct buffer in_use = batch->ahead;
	const size_t share = READ_AHEAD_BYTES / spool->batches.count + sizeof(uint64_t);

	batch->ahead = spool->spare;
	spool->spare = in_use;
	batch->ahead.length = 0;
	buffer_add_bytes(&batch->ahead, rest, left);
	if (!read_more(spool, batch, share))
		return false;
	const uint64_t size = size_of(batch->ahead.bytes);

	if (size > batch->ahead.length && !read_more(spool, batch, size - batch->ahead.length))
		return false;
	batch->head = batch->ahead.bytes;
	return true;
}

/* False at the batch's end. */
static bool move_on(struct spool *spool, struct spool_batch *batch)
{
	if (!batch->in_file) {
		if (batch->next == batch->end)
			return false;
		batch->head = spool->held.bytes + spool->starts.items[batch->next++];
		return true;
	}
	if (!batch->head)
		return refill(spool, batch, "", 0);
	batch->head += size_of(batch->head);
	const size_t left = batch->ahead.length - (size_t)(batch->head - batch->ahead.bytes);

	if (left >= sizeof(uint64_t) && left >= size_of(batch->head))
		return true;
	return batch->next < batch->end && refill(spool, batch, batch->head, left);
}

static bool goes_first(const struct spool *spool, const struct spool_batch *a,
		       const struct spool_batch *b)
{
	const int order = compare_entries(spool, a->head, b->head);

	return order ? order < 0 : a->number < b->number;
}

/* The batches are a heap, with the earliest record on top. */
static void sink(struct spool *spool, size_t place)
{
	struct spool_batch *const heap = spool->batches.items;

	for (size_t child; (child = 2 * place + 1) < spool->batches.count; place = child) {
		if (child + 1 < spool->batches.count &&
		    goes_first(spool, &heap[child + 1], &heap[child]))
			child++;
		if (goes_first(spool, &heap[place], &heap[child]))
			return;
		const struct spool_batch parent = heap[place];

		heap[place] = heap[child];
		heap[child] = parent;
	}
}

static void begin_merging(struct spool *spool)
{
	spool->merging = true;
	if (spool->has_file)
		move_to_file(spool);
	if (spool->starts.count) {
		const struct spool_batch held = {.end = spool->starts.count,
						 .number = spool->batches.count};

		sort_held(spool);
		*LIST_ADD(&spool->batches) = held;
	} else {
		buffer_free(&spool->held);
	}
	/* Whoever takes so many records may need the memory that making them has left unused. */
	if (spool->has_file || spool->held.length > BATCH_BYTES)
		malloc_trim(0);
	for (size_t i = 0; i < spool->batches.count; i++)
		if (!move_on(spool, &spool->batches.items[i]))
			return;
	for (size_t i = spool->batches.count / 2; i--;)
		sink(spool, i);
}

void *spool_take(struct spool *spool)
{
	if (spool->count && !spool->merging)
		begin_merging(spool);
	if (spool->failure || !spool->batches.count)
		return NULL;
	struct spool_batch *const first = spool->batches.items;
	char *const entry = first->head;

	if (!move_on(spool, first)) {
		if (spool->failure)
			return NULL;
		buffer_free(&spool->spare);
		spool->spare = first->ahead;
		*first = spool->batches.items[--spool->batches.count];
	}
	sink(spool, 0);
	return entry + sizeof(uint64_t);
}

const void *spool_peek(const struct spool *spool)
{
	return spool->batches.count ? spool->batches.items->head + sizeof(uint64_t) : NULL;
}

bool spool_was_whole(const struct spool *spool, struct error *error)
{
	return !spool->failure || fail(error, "cannot read a temporary file back: %s; check TMPDIR",
				       strerror(spool->failure));
}

void spool_free(struct spool *spool)
{
	for (size_t i = 0; i < spool->batches.count; i++)
		buffer_free(&spool->batches.items[i].ahead);
	free(spool->batches.items);
	buffer_free(&spool->held);
	buffer_free(&spool->spare);
	numbers_free(&spool->starts);
	if (spool->has_file)
		close(spool->file);
	*spool = (struct spool){.compare = spool->compare, .context = spool->context};
}
