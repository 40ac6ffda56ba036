/* A JS1 comment as it is, and JSON packed into one, since mutation never gets past a checksum. */
#include <stdlib.h>
#include <zlib.h>

#include "base/scan.h"
#include "harness.h"
#include "slurm/jobstats.h"

static void add_base64(struct buffer *out, const unsigned char *bytes, size_t length)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t bit = 0; bit < length * 8; bit += 6) {
		const size_t at = bit / 8;
		const int pair = bytes[at] << 8 | (at + 1 < length ? bytes[at + 1] : 0);
		buffer_add_char(out, digits[pair >> (10 - bit % 8) & 63]);
	}
}

static void add_comment(struct buffer *out, char *json, size_t length)
{
	enum { GZIP_WINDOW = 9 + 16, LEAST_MEMORY = 1 };
	const size_t room = 2 * length + 64;
	unsigned char *const packed = alloc_zeroed(room, 1);
	z_stream stream = {.avail_in = (uInt)length, .next_out = packed, .avail_out = (uInt)room};

	stream.next_in = (Bytef *)json;
	deflateInit2(&stream, Z_NO_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, LEAST_MEMORY,
		     Z_DEFAULT_STRATEGY);
	REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
	buffer_add(out, "JS1:");
	add_base64(out, packed, stream.total_out);
	deflateEnd(&stream);
	free(packed);
}

void fuzz(char *text, size_t length)
{
	struct job job = sample_job();
	struct buffer comment = {0};
	struct jobstats summary;

	if (starts_with(text, "JS1:"))
		buffer_add(&comment, text);
	else
		add_comment(&comment, text, length);
	job.jobstats = buffer_text(&comment);
	job.allocated.gpus = 2;
	if (jobstats_decode(job.jobstats, &summary))
		show_in_every_view(&job, 1);
	jobstats_free(&summary);
	buffer_free(&comment);
}
