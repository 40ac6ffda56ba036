#include "support.h"

#include "slurm/sbatch.h"

static struct submission of_line(const char *line)
{
	struct submission submission = submission_blank;

	submission_read_line(&submission, line);
	return submission;
}

static struct submission of_script(const char *script)
{
	struct submission submission = submission_blank;

	submission_read_script(&submission, script);
	return submission;
}

static void memory_is_read_in_each_form(void **state)
{
	static const struct {
		const char *line;
		enum memory_per per;
		amount memory;
	} cases[] = {
		{"sbatch --mem=4G job.sh", PER_NODE, 4 * GIB},
		{"sbatch --mem 0 job.sh", PER_NODE, 0},
		{"/usr/bin/sbatch -H --parsable -J x --mem-per-cpu=500 job.sh", PER_CPU, 500 * MIB},
		{"sbatch --mem-per-g=1g job.sh", PER_GPU, GIB},
		{"sbatch --mem-bind=local job.sh", PER_UNKNOWN, UNKNOWN},
		{"sbatch job.sh --mem=4G", PER_UNKNOWN, UNKNOWN},
		{"sbatch --wrap work --mem=4G", PER_UNKNOWN, UNKNOWN},
		{"sbatch --mem", PER_NODE, UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, cases) {
		assert_for(row->line, of_line(row->line).memory_per == row->per);
		assert_amount_for(row->line, of_line(row->line).memory, row->memory);
	}
}

static void other_options_are_read(void **state)
{
	(void)state;
	assert_true(of_line("sbatch --exclusive -n 4 job.sh").exclusive);
	assert_false(of_line("sbatch --exclusive=user job.sh").exclusive);
	assert_amount(of_line("sbatch --exclusive -n 4 job.sh").tasks, 4);
	assert_amount(of_line("sbatch --signal=B:USR1@300").warning_seconds, 300);
	assert_amount(of_line("sbatch --signal USR1").warning_seconds, 60);
	assert_amount(of_line("sbatch --acctg-freq=energy=5,task=90").sampling_seconds, 90);
	assert_amount(of_line("sbatch --acctg-freq=0").sampling_seconds, UNLIMITED);
}

static void commands_can_fix_the_request(void **state)
{
	(void)state;
	assert_true(of_script("#!/bin/sh\nsrun -n 4 work").commands_fix_cpus);
	assert_true(of_script("#!/bin/sh\ntime mpirun work\n").commands_fix_cpus);
	assert_true(of_script("#!/bin/sh\nsrun --exact --mem=1G work\n").commands_fix_memory);
	assert_false(of_script("#!/bin/sh\nsrun -n1 -c $CPUS work -n 4\n").commands_fix_cpus);
	assert_false(of_script("#!/bin/sh\n# mpirun work\n").commands_fix_cpus);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(memory_is_read_in_each_form),
		cmocka_unit_test(other_options_are_read),
		cmocka_unit_test(commands_can_fix_the_request),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
