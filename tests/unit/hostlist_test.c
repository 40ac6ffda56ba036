#include "support.h"

#include "slurm/hostlist.h"

static void expands_in_written_order(void **state)
{
	static const struct {
		const char *text, *names;
	} rows[] = {
		{"n1", "n1"},
		{"cn[01-03,7],gpu1", "cn01 cn02 cn03 cn7 gpu1"},
		{"n[9-11]", "n9 n10 n11"},
		{"n[098-100]", "n098 n099 n100"},
		{"z,n[3,1],a", "z n3 n1 a"},
		{"r[1-2]n[1-2]", "r1n1 r1n2 r2n1 r2n2"},
		{"n[1-2]-ib.x", "n1-ib.x n2-ib.x"},
		{"[1-2]", "1 2"},
		{"n[4294967294-4294967295]", "n4294967294 n4294967295"},
	};
	struct hostlist list = {0};

	(void)state;
	FOR_EACH(row, rows) {
		struct buffer names = {0};
		assert_for(row->text, hostlist_expand(&list, row->text));
		for (size_t i = 0; i < list.count; i++)
			buffer_add_item(&names, " ", hostlist_name(&list, i));
		assert_buffer(&names, row->names);
	}
	hostlist_free(&list);
}

static void refuses_what_is_malformed_cut_or_too_large(void **state)
{
	static const char *const bad[] = {"",
					  "None assigned",
					  "n[",
					  "n[1",
					  "n]",
					  "n[]",
					  "n[1-]",
					  "n[2-1]",
					  "n[a]",
					  "n[1,]",
					  "n[[1]]",
					  "n[01-0+",
					  "a,,b",
					  "n[4294967296]",
					  "n[0-200000]",
					  "n[0-4294967295]",
					  "a[1-999]b[1-999]c[1-999]"};
	struct hostlist list = {0};
	struct buffer name = {0};

	(void)state;
	FOR_EACH(text, bad)
		assert_for(*text, !hostlist_expand(&list, *text) && !list.count);
	assert_false(hostlist_expand(&list, NULL));
	assert_true(hostlist_expand(&list, "n[1-200000]"));
	buffer_add_repeated(&name, "n", HOSTLIST_NAME_LIMIT - 1);
	buffer_add(&name, "[9]");
	assert_true(hostlist_expand(&list, buffer_text(&name)));
	buffer_add(&name, "x");
	assert_false(hostlist_expand(&list, buffer_text(&name)));
	buffer_free(&name);
	hostlist_free(&list);
}

static void finds_each_name_at_its_position(void **state)
{
	struct hostlist list = {0};

	(void)state;
	assert_true(hostlist_expand(&list, "z[1-120],a[001-120],m"));
	hostlist_index(&list);
	for (size_t i = 0; i < list.count; i++)
		assert_int_equal(hostlist_find(&list, hostlist_name(&list, i)), i);
	assert_true(hostlist_find(&list, "a1") == HOSTLIST_NONE);
	assert_true(hostlist_expand(&list, "b,a1"));
	hostlist_index(&list);
	assert_int_equal(hostlist_find(&list, "a1"), 1);
	hostlist_free(&list);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(expands_in_written_order),
		cmocka_unit_test(refuses_what_is_malformed_cut_or_too_large),
		cmocka_unit_test(finds_each_name_at_its_position),
	};

	return cmocka_run_group_tests_name("hostlist", tests, NULL, NULL);
}
