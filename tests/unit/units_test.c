#include "support.h"

#include "slurm/units.h"

struct reading {
	const char *text;
	amount value;
};

static void sizes_are_binary(void **state)
{
	static const struct reading rows[] = {
		{"300", 300 * MIB},
		{"210028K", 210028 * KIB},
		{"1.50G", 1.5 * GIB},
		{"1,5g", 1.5 * GIB},
		{"64GB", 64 * GIB},
		{"4GiB", 4 * GIB},
		{"2T", 2048 * GIB},
		{"1E", 0x1p60},
		{"0", 0},
		{"", UNKNOWN},
		{"G", UNKNOWN},
		{"-1G", UNKNOWN},
		{"4X", UNKNOWN},
		{"4Gi", UNKNOWN},
		{"1234+", UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, rows) {
		amount bytes = UNKNOWN;
		size_parse(row->text, MIB, &bytes);
		assert_amount_for(row->text, bytes, row->value);
	}
}

static void limits_are_read_as_by_sbatch(void **state)
{
	static const struct reading rows[] = {
		{"90", 90 * MINUTE},
		{"1:30", 90},
		{"100:00:01", 100 * HOUR + 1},
		{"2-3", 2 * DAY + 3 * HOUR},
		{"2-3:04", 2 * DAY + 184 * MINUTE},
		{"2-0:0:5", 2 * DAY + 5},
		{"unlimited", UNLIMITED},
		{"INFINITE", UNLIMITED},
		{"-1", UNLIMITED},
		{"", UNKNOWN},
		{"1:", UNKNOWN},
		{"1-", UNKNOWN},
		{"1:2:3:4", UNKNOWN},
		{"1-2-3", UNKNOWN},
		{"1h", UNKNOWN},
		{"Partition_Limit", UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, rows) {
		amount seconds = UNKNOWN;
		span_parse_limit(row->text, &seconds);
		assert_amount_for(row->text, seconds, row->value);
	}
}

static void spans_have_colons_or_a_unit(void **state)
{
	static const struct reading rows[] = {
		{"00:07.002", 7.002}, {"01:02:03", 3723},    {"1-00:00:01", DAY + 1},
		{"90s", 90},	      {"1.5h", 90 * MINUTE}, {"5m", 300},
		{"5MIN", 300},	      {"2weeks", 14 * DAY},  {"5", UNKNOWN},
		{"5months", UNKNOWN}, {"INVALID", UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, rows) {
		const char *cursor = row->text;
		amount seconds = UNKNOWN;
		const bool read =
			span_scan(&cursor, &seconds) || span_scan_with_unit(&cursor, &seconds);
		assert_for(row->text, read ? !*cursor : cursor == row->text);
		assert_amount_for(row->text, seconds, row->value);
	}
}

static void writes_each_form(void **state)
{
	static const struct {
		void (*add)(struct buffer *, amount);
		amount value;
		const char *text;
	} rows[] = {
		{size_add, 0, "0.00 MB"},
		{size_add, 512, "0.50 KB"},
		{size_add, 1023 * MIB, "1023.00 MB"},
		{size_add, 2.65 * GIB, "2.65 GB"},
		{size_add_short, 0, "0"},
		{size_add_short, 2.61 * GIB, "2.6G"},
		{size_add_short, 4 * GIB, "4G"},
		{size_add_short, 205.1 * MIB, "205M"},
		{size_add_option, 1, "1M"},
		{size_add_option, 4 * GIB, "4G"},
		{size_add_option, 4 * GIB + 1, "4097M"},
		{span_add, 59.9, "00:00:59"},
		{span_add, -1, "00:00:00"},
		{span_add, 400 * DAY + 61, "400-00:01:01"},
		{span_add, UNLIMITED, "UNLIMITED"},
		{span_add, UNKNOWN, "unknown"},
		{span_add_words, 1, "1 second"},
		{span_add_words, 75 * MINUTE + 5, "1 hour 15 minutes"},
		{span_add_words, 14 * DAY + 60, "14 days"},
	};
	struct buffer out = {0};

	(void)state;
	FOR_EACH(row, rows) {
		row->add(&out, row->value);
		assert_buffer(&out, row->text);
	}
}

static void what_is_written_for_sbatch_is_never_less(void **state)
{
	(void)state;
	random_seed(6);
	for (int i = 0; i < 10000; i++) {
		const amount value = (amount)(random_bits() >> (14 + random_below(50)));
		struct buffer out = {0};
		amount read = UNKNOWN;
		size_add_option(&out, value);
		assert_true(size_parse(buffer_text(&out), MIB, &read) && read >= value &&
			    read < value + MIB);
		out.length = 0;
		span_add(&out, value);
		assert_true(span_parse_limit(buffer_text(&out), &read) && read == value);
		buffer_free(&out);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sizes_are_binary),
		cmocka_unit_test(limits_are_read_as_by_sbatch),
		cmocka_unit_test(spans_have_colons_or_a_unit),
		cmocka_unit_test(writes_each_form),
		cmocka_unit_test(what_is_written_for_sbatch_is_never_less),
	};

	return cmocka_run_group_tests_name("units", tests, NULL, NULL);
}
