#include "support.h"

static void may_quote_itself_and_is_cut_to_fit(void **state)
{
	struct error error = {.unreachable = true};

	(void)state;
	assert_false(fail(&error, "inner"));
	assert_false(fail_usage(&error, "outer: %s", error.text));
	assert_string_equal(error.text, "outer: inner");
	assert_true(error.status == STATUS_USAGE && !error.unreachable);
	assert_false(fail(&error, "%5000d", 1));
	assert_int_equal(strlen(error.text), sizeof error.text - 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(may_quote_itself_and_is_cut_to_fit),
	};

	return cmocka_run_group_tests_name("error", tests, NULL, NULL);
}
