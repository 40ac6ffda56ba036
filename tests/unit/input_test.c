#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/input.h"

/* Each line followed by '/', then '!' and the error, or '$' if the last had no newline. */
static void add_lines_of(struct buffer *out, const char *bytes, size_t size, bool saved_by_hand)
{
	struct input input = {.descriptor = descriptor_holding(bytes, size),
			      .name = "f",
			      .saved_by_hand = saved_by_hand};
	struct error error;
	size_t length;

	for (const char *line; (line = input_line(&input, &length, &error));) {
		assert_int_equal(strlen(line), length);
		buffer_printf(out, "%s%c", line, input.unterminated ? '$' : '/');
	}
	if (input.failed)
		buffer_printf(out, "!%s", error.text);
	close(input.descriptor);
	input_free(&input);
}

static void add_lines(struct buffer *out, const char *bytes, size_t size)
{
	add_lines_of(out, bytes, size, false);
}

static void the_first_line_shows_whether_cr_ends_lines(void **state)
{
	static const char *const rows[][2] = {
		{"", ""},
		{"a\rb\r", "a/b/"},
		{"\ra\rb\nc", "/a/b/c$"},
		{"a\r\r\nb\rc\n", "a/b\rc/"},
	};
	struct buffer text = {0};
	struct buffer out = {0};

	(void)state;
	FOR_EACH(row, rows) {
		add_lines_of(&out, (*row)[0], strlen((*row)[0]), true);
		assert_buffer(&out, (*row)[1]);
	}
	add_lines(&out, "a\rb\n", 4);
	assert_buffer(&out, "a\rb/");
	buffer_add_repeated(&text, "0123456789abcde\r", INPUT_LINE_LIMIT / 8);
	add_lines_of(&out, text.bytes, text.length, true);
	text.length = 0;
	buffer_add_repeated(&text, "0123456789abcde/", INPUT_LINE_LIMIT / 8);
	assert_buffer(&out, buffer_text(&text));
	buffer_free(&text);
	buffer_free(&out);
}

static void takes_off_line_ends_and_byte_order_marks(void **state)
{
	static const char *const rows[][2] = {
		{"", ""},
		{"\n\n", "//"},
		{"a\nb", "a/b$"},
		{"a\r\nb\r\r\n", "a/b/"},
		{"\xef\xbb\xbfx\n", "x/"},
		{"\xef\xbb\xbf", "$"},
		{"\xef\xbb", "\xef\xbb$"},
	};
	struct buffer out = {0};

	(void)state;
	FOR_EACH(row, rows) {
		add_lines(&out, (*row)[0], strlen((*row)[0]));
		assert_buffer(&out, (*row)[1]);
	}
	add_lines(&out, "a\nb\0c\nd\n", 8);
	assert_contains(buffer_text(&out), "a/!f, line 2: not plain text");
	buffer_free(&out);
}

static void lines_cross_blocks(void **state)
{
	struct buffer text = {0};
	struct buffer out = {0};

	(void)state;
	random_seed(3);
	for (int i = 0; i < 100; i++) {
		buffer_add_repeated(&text, i % 2 ? "a" : "b", random_below(i % 10 ? 5000 : 200000));
		buffer_add_char(&text, '\n');
	}
	add_lines(&out, text.bytes, text.length);
	for (char *at = buffer_text(&text); (at = strchr(at, '\n'));)
		*at = '/';
	assert_buffer(&out, text.bytes);
	buffer_free(&text);
}

static void a_line_may_just_reach_the_limit(void **state)
{
	struct buffer text = {0};
	struct buffer out = {0};

	(void)state;
	buffer_add_repeated(&text, "x", INPUT_LINE_LIMIT + 1);
	buffer_add_char(&text, '\n');
	add_lines(&out, text.bytes, text.length);
	assert_buffer(&out, "!f, line 1: longer than the limit of 4 MiB");
	add_lines(&out, text.bytes + 1, text.length - 1);
	assert_int_equal(out.length, INPUT_LINE_LIMIT + 1);
	buffer_free(&out);
	buffer_free(&text);
}

static void counted_bytes_come_whole_or_not_at_all(void **state)
{
	struct input input = {.descriptor = descriptor_holding("ab\0cd", 5), .name = "f"};
	struct error error;

	(void)state;
	assert_memory_equal(input_bytes(&input, 3, &error), "ab", 3);
	assert_null(input_bytes(&input, 3, &error));
	close(input.descriptor);
	input_free(&input);
}

static void failures_are_told_from_the_end(void **state)
{
	struct input input = {.descriptor = open("/", O_RDONLY | O_CLOEXEC), .name = "/"};
	const int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
	struct error error;
	size_t length;

	(void)state;
	assert_true(!input_line(&input, &length, &error) && input.failed);
	assert_string_equal(error.text, "cannot read /: Is a directory");
	assert_true(!write_all(full, "x", 1) && errno == ENOSPC);
	close(full);
	close(input.descriptor);
	input_free(&input);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(takes_off_line_ends_and_byte_order_marks),
		cmocka_unit_test(the_first_line_shows_whether_cr_ends_lines),
		cmocka_unit_test(lines_cross_blocks),
		cmocka_unit_test(a_line_may_just_reach_the_limit),
		cmocka_unit_test(counted_bytes_come_whole_or_not_at_all),
		cmocka_unit_test(failures_are_told_from_the_end),
	};

	return cmocka_run_group_tests_name("input", tests, NULL, NULL);
}
