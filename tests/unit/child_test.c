#include "support.h"

#include <stdlib.h>

#include "base/child.h"

enum { AMPLE_SECONDS = 120 };

static void start(struct child *child, const char *script)
{
	struct words arguments = {0};

	words_split(&arguments, "sh -c", " ");
	words_add(&arguments, script);
	assert_true(child_start(child, &arguments, (const char *[]){"GONE_", "SET=new", NULL}));
	words_free(&arguments);
}

static void says_how_each_ended(void **state)
{
	static const struct {
		const char *script, *output, *message;
		bool succeeded;
	} rows[] = {
		{"echo out; echo warning >&2", "out\n", "warning", true},
		{"echo one >&2; echo two >&2; exit 1", "", "one; two", false},
		{"exit 3", "", "exit status 3", false},
		{"echo half; kill -9 $$", "half\n", "killed by signal 9", false},
		{"cat; echo $GONE_A,$SET,$SETTLED", ",new,kept\n", "", true},
		{"exec >&-; sleep 0.1; exit 2", "", "exit status 2", false},
	};
	struct child children[COUNT_OF(rows)];

	(void)state;
	setenv("GONE_A", "1", true);
	setenv("SET", "old", true);
	setenv("SETTLED", "kept", true);
	for (size_t i = 0; i < COUNT_OF(rows); i++)
		start(&children[i], rows[i].script);
	child_collect(children, COUNT_OF(rows), AMPLE_SECONDS);
	FOR_EACH(row, rows) {
		struct child *const child = &children[row - rows];
		assert_for(row->script, child->succeeded == row->succeeded && !child->timed_out);
		assert_buffer_for(row->script, &child->output, row->output);
		assert_buffer_for(row->script, &child->message, row->message);
	}
}

static void the_deadline_holds_even_after_the_output_is_closed(void **state)
{
	struct child children[3] = {0};

	(void)state;
	start(&children[0], "exec sleep 600");
	start(&children[1], "exec sleep 600 >&-");
	child_collect(children, COUNT_OF(children), 0.2);
	for (size_t i = 0; i < 2; i++) {
		assert_true(children[i].timed_out && !children[i].succeeded && !children[i].pid);
		assert_string_equal(buffer_text(&children[i].message), "no answer in time");
		child_free(&children[i]);
	}
	assert_false(children[2].timed_out);
}

static void endless_output_is_cut_off(void **state)
{
	struct child child;

	(void)state;
	start(&child, "exec cat /dev/zero 2>&-");
	child_collect(&child, 1, AMPLE_SECONDS);
	assert_false(child.succeeded);
	assert_buffer(&child.message, "more than 64 MiB of output");
	child_free(&child);
}

static void a_missing_program_is_named(void **state)
{
	struct words arguments = {0};
	struct child child;

	(void)state;
	words_add(&arguments, "/nonexistent/sacct");
	assert_false(child_start(&child, &arguments, (const char *[]){NULL}));
	assert_true(child.not_installed);
	assert_contains(buffer_text(&child.message), "cannot run /nonexistent/sacct: ");
	child_free(&child);
	words_free(&arguments);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(says_how_each_ended),
		cmocka_unit_test(the_deadline_holds_even_after_the_output_is_closed),
		cmocka_unit_test(endless_output_is_cut_off),
		cmocka_unit_test(a_missing_program_is_named),
	};

	return cmocka_run_group_tests_name("child", tests, NULL, NULL);
}
