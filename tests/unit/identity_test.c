#include "support.h"

#include "base/identity.h"

static void a_number_stands_in_for_a_missing_name(void **state)
{
	(void)state;
	assert_string_equal(identity_user(0), "root");
	assert_string_equal(identity_group(0), "root");
	assert_string_equal(identity_user(3999999999U), "3999999999");
	assert_true(identity_has_name(0) && !identity_has_name(3999999999U));
	assert_ptr_equal(identity_user(0), identity_user(0));
}

static void finds_names_and_numbers(void **state)
{
	static const char *const bad[] = {"", "no such user", "-1", "4294967296", "12x"};
	uint32_t uid = 1;

	(void)state;
	assert_true(identity_find_uid("root", &uid) && uid == 0);
	assert_true(identity_find_uid("3999999999", &uid) && uid == 3999999999U);
	FOR_EACH(name, bad)
		assert_for(*name, !identity_find_uid(*name, &uid));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_number_stands_in_for_a_missing_name),
		cmocka_unit_test(finds_names_and_numbers),
	};

	return cmocka_run_group_tests_name("identity", tests, NULL, NULL);
}
