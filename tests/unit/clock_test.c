#include "support.h"

#include "base/clock.h"

static void sleeps_at_least_as_long_as_asked(void **state)
{
	const double start = clock_steady();

	(void)state;
	clock_sleep(-5);
	clock_sleep(0.02);
	assert_true(clock_steady() - start >= 0.0199);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sleeps_at_least_as_long_as_asked),
	};

	return cmocka_run_group_tests_name("clock", tests, NULL, NULL);
}
