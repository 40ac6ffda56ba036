#include "support.h"

#include <stdlib.h>
#include <time.h>

#include "slurm/moment.h"
#include "slurm/units.h"
#include "source/sacct/cells.h"

/* In a table: the cell is refused, and not merely unknown. */
#define REFUSED (-1)

struct reading {
	const char *text;
	amount value;
};

static struct cells holding(enum field field, const char *text)
{
	struct cells cells = {.wanted = UINT64_MAX, .filled = FIELD_BIT(field)};

	cells.text[field] = text;
	cells.cut = text[strlen(text) - 1] == '+' ? FIELD_BIT(field) : 0;
	return cells;
}

static void check(const struct reading *row, amount (*read)(struct cells *cells, enum field field))
{
	struct cells cells = holding(F_ELAPSED, row->text);
	const amount value = read(&cells, F_ELAPSED);

	assert_amount_for(row->text, cells.bad ? REFUSED : value, row->value);
}

static void counts_are_whole(void **state)
{
	static const struct reading rows[] = {
		{"0", 0},	    {"128", 128},	{"4.0", 4},
		{"4,00", 4},	    {"2K", 2048},	{"1.50K", 1536},
		{"0.00G", UNKNOWN}, {"12+", UNKNOWN},	{"18446744073709551614", UNKNOWN},
		{"1.5", REFUSED},   {"1.000", REFUSED}, {"1,024", REFUSED},
		{"-1", REFUSED},    {"1E+00", REFUSED}, {"four", REFUSED},
	};

	(void)state;
	FOR_EACH(row, rows)
		check(row, cell_count);
}

static void sizes_are_bytes(void **state)
{
	static const struct reading rows[] = {
		{"3552K", 3552 * KIB},
		{"1.50G", 1.5 * GIB},
		{"1234567", 1234567},
		{"6826.67", 6827},
		{"0", 0},
		{"16?", UNKNOWN},
		{"123456789+", UNKNOWN},
		{"N/A", UNKNOWN},
		{"18446744073709551616.00M", UNKNOWN},
		{"1.234", REFUSED},
		{"1,234,567", REFUSED},
		{"4Gn", REFUSED},
	};

	(void)state;
	FOR_EACH(row, rows)
		check(row, cell_size);
}

static void spans_are_never_guessed(void **state)
{
	static const struct reading rows[] = {
		{"00:08:53", 533},	 {"0:08:53", 533},	{"2-01:00:00", 49 * HOUR},
		{"49:00:00", 49 * HOUR}, {"08:53.250", 533.25}, {"08:53,3", 533.3},
		{"12:08:53 AM", 533},	 {"INVALID", UNKNOWN},	{"451-06:00+", UNKNOWN},
		{"08:53", REFUSED},	 {"533", REFUSED},	{"0.00617", REFUSED},
		{"00:08:5x", REFUSED},	 {"00:08:", REFUSED},
	};

	(void)state;
	FOR_EACH(row, rows)
		check(row, cell_span);
}

static amount read_moment(struct cells *cells, enum field field)
{
	return cell_moment(cells, field, false);
}

static void dates_are_never_guessed(void **state)
{
	enum { NOON = 1781352000 };
	static const struct reading rows[] = {
		{"2026-06-13T12:00:00", NOON},
		{"1781352000", NOON},
		{"2026/06/13 12:00", NOON},
		{"6/13/2026 12:00:00 PM", NOON},
		{"13/06/26 12:00", NOON},
		{"13 Jun 2026 12:00", NOON},
		{"2026-06-13T14:00:00+02:00", NOON},
		{"06/07/2026 12:00", UNKNOWN},
		{"Ystday 12:00", UNKNOWN},
		{"13 Jun 12:00", UNKNOWN},
		{"Unknown", UNKNOWN},
		{"None", UNKNOWN},
		{"46186.5", REFUSED},
		{"soon", REFUSED},
	};

	(void)state;
	FOR_EACH(row, rows)
		check(row, read_moment);
}

static void exit_codes_survive_a_spreadsheet(void **state)
{
	static const struct {
		const char *text;
		amount code;
		amount signal;
	} rows[] = {
		{"3:0", 3, 0},	       {"0:125", 0, 125},      {"0:09", 0, 9},
		{"2:05", 0, 125},      {"2:00", 2, 0},	       {"137:00:00", 137, 0},
		{"12:09:00 AM", 0, 9}, {"01:00:00 PM", 13, 0},
	};

	(void)state;
	FOR_EACH(row, rows) {
		struct cells cells = holding(F_EXIT_CODE, row->text);
		const struct ending ending = cell_ending(&cells);
		assert_amount_for(row->text, ending.code, row->code);
		assert_amount_for(row->text, ending.signal, row->signal);
	}
}

static void states_may_be_cut_off(void **state)
{
	static const struct {
		const char *text;
		enum state state;
		amount cancelled_by;
	} rows[] = {
		{"CANCELLED by 5001", STATE_CANCELLED, 5001},
		{"CANCELLED by 50+", STATE_CANCELLED, UNKNOWN},
		{"CANCELLED+", STATE_CANCELLED, UNKNOWN},
		{"OUT_OF_ME+", STATE_OUT_OF_MEMORY, UNKNOWN},
		{"completed", STATE_COMPLETED, UNKNOWN},
		{"C+", STATE_UNKNOWN, UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, rows) {
		struct cells cells = holding(F_STATE, row->text);
		assert_for(row->text, cell_state(&cells) == row->state && !cells.bad);
		assert_amount_for(row->text, cell_ending(&cells).cancelled_by, row->cancelled_by);
	}
}

static void what_is_written_reads_back(void **state)
{
	struct buffer text = {0};

	(void)state;
	random_seed(1);
	for (int i = 0; i < 20000; i++) {
		const amount span = (amount)random_below(i % 2 ? 90000 : 40000000);
		const amount moment = 1e9 + (amount)random_below(2000000000);
		text.length = 0;
		span_add(&text, span);
		check(&(struct reading){buffer_text(&text), span}, cell_span);
		text.length = 0;
		moment_add(&text, moment, i % 2 ? "%Y-%m-%dT%H:%M:%S" : "%d.%m.%Y %I:%M:%S %p");
		check(&(struct reading){buffer_text(&text), moment}, read_moment);
	}
	buffer_free(&text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counts_are_whole),
		cmocka_unit_test(sizes_are_bytes),
		cmocka_unit_test(spans_are_never_guessed),
		cmocka_unit_test(dates_are_never_guessed),
		cmocka_unit_test(exit_codes_survive_a_spreadsheet),
		cmocka_unit_test(states_may_be_cut_off),
		cmocka_unit_test(what_is_written_reads_back),
	};

	setenv("TZ", "UTC", 1);
	tzset();
	return cmocka_run_group_tests_name("cells", tests, NULL, NULL);
}
