#include "support.h"

#include "base/words.h"

static void splitting_trims_and_drops_empty_pieces(void **state)
{
	static const struct {
		const char *text, *joined;
	} rows[] = {
		{"", ""},
		{",; ,", ""},
		{"a", "a"},
		{" a b ,,c;d\n,", "a b|c|d"},
	};

	(void)state;
	FOR_EACH(row, rows) {
		struct words words = {0};
		struct buffer out = {0};
		words_split(&words, row->text, ",;");
		words_join(&words, "|", &out);
		assert_buffer(&out, row->joined);
		words_free(&words);
	}
}

static void owns_one_copy_of_each(void **state)
{
	struct words words = {0};
	struct buffer text = {0};

	(void)state;
	buffer_add(&text, "a");
	words_add_buffer(&words, &text);
	assert_null(text.bytes);
	words_add_once(&words, "a");
	words_add_once(&words, "A");
	words_add_bytes(&words, "bc", 1);
	words_join(&words, " ", &text);
	assert_buffer(&text, "a A b");
	words_free(&words);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(splitting_trims_and_drops_empty_pieces),
		cmocka_unit_test(owns_one_copy_of_each),
	};

	return cmocka_run_group_tests_name("words", tests, NULL, NULL);
}
