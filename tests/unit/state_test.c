#include "support.h"

#include "slurm/state.h"

static void stored_flags_win_in_slurms_order(void **state)
{
	static const struct {
		uint32_t stored;
		const char *name;
	} rows[] = {
		{0, "PENDING"},	       {3, "COMPLETED"},	 {6, "TIMEOUT"},
		{11, "OUT_OF_MEMORY"}, {0x400, "REQUEUED"},	 {0x2000, "RESIZING"},
		{0x80004, "REVOKED"},  {0x2400, "RESIZING"},	 {0x8403, "COMPLETING"},
		{0xc00, "REQUEUED"},   {0x1800, "REQUEUE_HOLD"}, {0x105, "FAILED"},
		{0x40001, "RUNNING"},
	};

	(void)state;
	FOR_EACH(row, rows)
		assert_string_equal(state_name(state_from_stored(row->stored)), row->name);
	assert_null(state_name(state_from_stored(12)));
}

static void every_state_reads_back(void **state)
{
	(void)state;
	for (enum state each = STATE_PENDING; each < STATE_COUNT; each++) {
		const char *const name = state_name(each);
		assert_for(name, state_from_stored(state_to_stored(each)) == each);
		assert_for(name, state_from_text(name, strlen(name), false) == each);
		assert_for(name, !state_is_unfinished(each) || !state_may_continue(each));
	}
}

static void a_cut_name_must_fit_just_one(void **state)
{
	static const struct {
		const char *text;
		bool cut;
		enum state state;
	} rows[] = {
		{"oom", false, STATE_OUT_OF_MEMORY},
		{"CD", false, STATE_COMPLETED},
		{"r", false, STATE_RUNNING},
		{"Failed", false, STATE_FAILED},
		{"FAIL", false, STATE_UNKNOWN},
		{"FAILEDX", false, STATE_UNKNOWN},
		{"OUT_OF_ME", true, STATE_OUT_OF_MEMORY},
		{"COMPL", true, STATE_COMPLETED},
		{"REQUE", true, STATE_REQUEUED},
		{"RESIZ", true, STATE_RESIZING},
		{"C", true, STATE_UNKNOWN},
		{"RE", true, STATE_UNKNOWN},
		{"", true, STATE_UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, rows)
		assert_for(row->text,
			   state_from_text(row->text, strlen(row->text), row->cut) == row->state);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stored_flags_win_in_slurms_order),
		cmocka_unit_test(every_state_reads_back),
		cmocka_unit_test(a_cut_name_must_fit_just_one),
	};

	return cmocka_run_group_tests_name("state", tests, NULL, NULL);
}
