#include "support.h"

#include "script/program_sizes.h"
#include "script/submission.h"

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

static void an_unknown_flag_swallows_no_option(void **state)
{
	(void)state;
	assert_amount(of_line("sbatch --new-flag --mem=4G job.sh").memory, 4 * GIB);
}

static void nodes_are_a_range(void **state)
{
	static const struct {
		const char *line;
		amount least;
		amount most;
	} cases[] = {
		{"sbatch -N8", 8, 8},
		{"sbatch --nodes '2-4' job.sh", 2, 4},
		{"sbatch -N 1,2,4", UNKNOWN, UNKNOWN},
		{"sbatch -N 1k", UNKNOWN, UNKNOWN},
		{"sbatch -N", UNKNOWN, UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, cases) {
		assert_amount_for(row->line, of_line(row->line).least_nodes, row->least);
		assert_amount_for(row->line, of_line(row->line).most_nodes, row->most);
	}
}

static void gpus_keep_the_cpus(void **state)
{
	static const struct {
		const char *script;
		bool kept;
	} cases[] = {
		{"#SBATCH --gres=gpu:2", true},
		{"#SBATCH --gres scratch:9,gpu:a100:1", true},
		{"#SBATCH --gres=shard:1", true},
		{"#SBATCH --tres-per-task=gres/gpu=1", true},
		{"#SBATCH -G 1", true},
		{"#SBATCH --gpus=1", true},
		{"#SBATCH --gpus-per-node=1", true},
		{"#SBATCH --gpus-per-task=1", true},
		{"#SBATCH --cpus-per-gpu=4", true},
		{"#SBATCH --gres=scratch:9 -J gpu", false},
		{"##SBATCH --gpus=1", false},
	};

	(void)state;
	FOR_EACH(row, cases)
		assert_for(row->script, of_script(row->script).commands.fix_cpus == row->kept);
}

enum { NEITHER, CPUS, MEMORY, BOTH };

struct fixing {
	const char *script;
	int fixed;
};

static void assert_fixes(const struct fixing *row)
{
	const struct commands commands = of_script(row->script).commands;

	assert_for(row->script, commands.fix_cpus == !!(row->fixed & CPUS));
	assert_for(row->script, commands.fix_memory == !!(row->fixed & MEMORY));
}

static void only_what_may_run_fixes_the_request(void **state)
{
	static const struct fixing cases[] = {
		{"bash -c \"time srun -c 4 work\"", BOTH},
		{"retry \"srun -c 4 work\"", BOTH},
		{"echo \"srun -c 4 work\" | sh", BOTH},
		{"echo \"took $(srun -c 4 work)\"", CPUS},
		{"echo start; srun -c 4 work", CPUS},
		{"cat <<E\nit's\nE\nsrun -c 4 work 'a'", CPUS},
		{"echo ${#files[@]} && srun -c 4 work", CPUS},
		{"java -Xmx19G -jar a.jar", MEMORY},
		{"gatk --java-options \"-Xss1m -Xmx${HEAP}\" Call", MEMORY},
		{"spades --max-memory=19G", MEMORY},
		{"heap=$(( SLURM_MEM_PER_NODE / 1024 - 2 ))", MEMORY},
		{"heap=$(echo \"$SLURM_MEM_PER_CPU * 4\" | bc)", MEMORY},
		{"all=${SLURM_MEM_PER_NODE}\nwork $((all - 2000))", MEMORY},
		{"python -c 'f(int(e[\"SLURM_MEM_PER_NODE\"]) - 2000)'", MEMORY},
		{"plink --memory 4000", MEMORY},
		{"work --mem 3G", MEMORY},
		{"size=3G\nwork --ram $size", MEMORY},
		{"samtools sort -m 700M", MEMORY},
		{"sort -S 3G", MEMORY},
		{"STAR --limitBAMsortRAM 30000000000", MEMORY},
		{"samtools sort -m 1.5G", MEMORY},
		{"nextflow run --max_memory 30.GB", MEMORY},
		{"node --max-old-space-size=3000", MEMORY},
		{"metaspades.py -1 a \\\n -2 b -m 30", MEMORY},
		{"size=30\nspades.py -m $size", MEMORY},
		{"kmc -m30 a", MEMORY},
		{"cd-hit -M 30000", MEMORY},
		{"canu maxMemory=30", MEMORY},
		{"abaqus memory=\"28 gb\"", MEMORY},
		{"fmriprep --mem-mb 30000", MEMORY},
		{"size=3\nsamtools sort -m ${size}G", MEMORY},
		{"java -XX:MaxHeapSize=28g a", MEMORY},
		{"sort --buffer-size=20G", MEMORY},
		{"cp index /dev/shm", MEMORY},
		{"cat >a.inp <<END\n%MaxCore 3000\nEND\norca a.inp", MEMORY},
		{"g16 <<END\n%mem=16GB\nEND", MEMORY},
		{"work -t $((SLURM_CPUS_PER_TASK-1))", CPUS},
		{"work -t $(( ${SLURM_CPUS_PER_TASK:-1} / parts ))", CPUS},
		{"all=$SLURM_CPUS_ON_NODE\nwork -t $(expr $all - 2)", CPUS},
		{"Rscript -e 'n <- as.integer(Sys.getenv(\"SLURM_NTASKS\")) - 1'", CPUS},
	};

	(void)state;
	FOR_EACH(row, cases)
		assert_fixes(row);
}

static void look_alikes_fix_nothing(void **state)
{
	static const struct fixing cases[] = {
		{"all=$SLURM_MEM_PER_NODE\nwork --memory $all\nsleep $((2 * 2))", NEITHER},
		{"work --memory $SLURM_MEM_PER_NODE -1 reads", NEITHER},
		{"sbatch -t 5 \\\n --mem=3G next.sh", NEITHER},
		{"work --members 30 --ngram 3 -m 3 --gpu-memory-utilization 0.9", NEITHER},
		{"truncate -s 3G file", NEITHER},
		{"spades.py a && mkdir -m 755 b", NEITHER},
		{"cutadapt -o spades/a -m 30", NEITHER},
		{"megahit -m 0.9 --pin_memory 1", NEITHER},
		{"snakemake --default-resources mem_mb=4000", NEITHER},
		{"bcftools sort -m ${SLURM_MEM_PER_NODE}M", NEITHER},
		{"work -t $((SLURM_CPUS_PER_TASK * 2)) >run-$SLURM_NTASKS-1", NEITHER},
		{"samtools sort -@ $SLURM_CPUS_PER_TASK - 2>log", NEITHER},
		{"bowtie2 -p ${SLURM_CPUS_PER_TASK:-1} -1 a", NEITHER},
		{"java -Xmx${SLURM_MEM_PER_NODE}M -jar a.jar # was -Xmx19G", NEITHER},
		{"echo \"about to: srun -n 4 java -Xmx19G\"", NEITHER},
		{"if x; then echo 'a\nsrun -c 4' >&2; fi", NEITHER},
		{"work --title \"without srun -n 4\" # mpirun", NEITHER},
	};

	(void)state;
	FOR_EACH(row, cases)
		assert_fixes(row);
}

static void commands_can_fix_the_request(void **state)
{
	static const struct fixing cases[] = {
		{"srun -n 4 work", CPUS},
		{"srun --exact --mem=1G work", MEMORY},
		{"srun --mem-per-cpu=1G work", BOTH},
		{"srun \\\n  --mem=4G \\\n  -c 4 work", BOTH},
		{"srun --mem=\"4G\" '--cpus-per-task' \"4\" work", BOTH},
		{"srun --mem=$M -c ${C} work", BOTH},
		{"srun hostname; srun --mem=4G work", MEMORY},
		{"srun hostname&&srun -c4 work", CPUS},
		{"srun\t--mem\t4G work", MEMORY},
		{"srun --kill-on-bad-exit --mem=4G work", MEMORY},
		{"srun --new-flag --mem=4G work", MEMORY},
		{"srun -W 60 -J name -luc4 work", CPUS},
		{"srun -o log.$(date +%s) --mem=4G work", MEMORY},
		{"/usr/bin/srun -c4 work", CPUS},
		{"x=$(srun --mem=4G work)", MEMORY},
		{"srun -c $((SLURM_CPUS_PER_TASK - 1)) work", CPUS},
		{"srun -c $SLURM_ARRAY_TASK_ID work", CPUS},
		{"srun --mem=${SLURM_MEM_PER_NODE:-4G} work", MEMORY},
		{"export SRUN_CPUS_PER_TASK=4", CPUS},
		{"time mpirun work", CPUS},
		{"/opt/bin/mpiexec.hydra -np 4 work", CPUS},
		{"$MPIRUN -np 4 work", CPUS},

		{"srun $OPTIONS work", BOTH},
		{"srun -l \"${options[@]}\" work", BOTH},
		{"srun $(cat etc/options) work", BOTH},
		{"srun `cat options` work", BOTH},
		{"srun >log --mem=4G work", BOTH},
		{"launch=\"srun -p debug\"", BOTH},
		{"launch=srun", BOTH},

		{"srun work", NEITHER},
		{"srun -u python $SCRIPT -c 4 --mem-per-cpu=4G", NEITHER},
		{"srun --cpu-bind cores $HOME/work >log", NEITHER},
		{"srun -n1 -c \"$SLURM_CPUS_PER_TASK\" work -n 4", NEITHER},
		{"srun -c ${SLURM_CPUS_PER_TASK:-1} --mem=${SLURM_MEM_PER_NODE}M work", NEITHER},
		{"export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK", NEITHER},
		{"echo \"SLURM_NTASKS=$SLURM_NTASKS\" >srun.log", NEITHER},
		{"work\n  # mpirun work", NEITHER},
	};

	(void)state;
	FOR_EACH(row, cases)
		assert_fixes(row);
	assert_true(of_line("sbatch --wrap srun -c 4 work").commands.fix_cpus);
	assert_false(of_line("sbatch --wrap work --mem=4G").commands.fix_memory);
}

static void abbreviations_are_read(void **state)
{
	const struct submission line = of_line(
		"sbatch --sig=USR1@90 --time-m 5 --time 10 --exclus --arr=1-4 --qui job.sh");

	(void)state;
	assert_amount(line.warning_seconds, 90);
	assert_amount(line.least_time, 300);
	assert_amount(line.time, 600);
	assert_true(line.exclusive && line.array);
	assert_string_equal(line.script_words, "job.sh");
}

static void threads_fix_the_cpus_that_they_equal(void **state)
{
	static const struct {
		const char *script;
		bool fixed;
	} cases[] = {
		{"bwa mem -t 16 a", true},
		{"make -j16", true},
		{"gmx mdrun -ntomp 16", true},
		{"export OMP_NUM_THREADS=\"16\"", true},
		{"STAR --runThreadN 16", true},
		{"a -t 2 | samtools sort -@ 16", true},
		{"N=16\nbwa mem -t \"${N}\" a", true},
		{"OMP_NUM_THREADS=${N:-16}", true},
		{"setenv OMP_NUM_THREADS 16", true},
		{"matlab -r 'parpool(16)'", true},
		{"matlab -r \"parpool('local', 16)\"", true},
		{"namd2 +p16 a", true},
		{"charmrun ++ppn 16 namd2", true},
		{"Rscript -e 'mclapply(x, f, mc.cores = 16)'", true},
		{"Rscript -e 'registerDoParallel(16)'", true},
		{"namd2 +p$SLURM_CPUS_PER_TASK +16", false},
		{"KN=16; N=2\nbwa mem -t $N a", false},
		{"bwa mem -t ${SLURM_CPUS_PER_TASK:-16} a", false},
		{"bwa mem -t 8 a", false},
		{"work -t 160", false},
		{"work -k 16; head -n 16; sleep 16", false},
		{"work -p 16S", false},
		{"work # -t 16", false},
	};

	(void)state;
	FOR_EACH(row, cases) {
		struct commands commands = of_script(row->script).commands;
		program_sizes_match_threads(&commands, 16);
		assert_for(row->script, commands.fix_cpus == row->fixed);
	}
}

/* Whatever harmless lines surround a command, it alone fixes memory, and its own line is named. */
static void the_line_that_fixes_memory_is_found(void **state)
{
	static const char *const harmless[] = {"\n",
					       "# it's srun --mem=1G\n",
					       "work # \"-Xmx1G\n",
					       "echo \"srun --mem=1G a\"\n",
					       "echo 'one\nsrun --mem=1G two'\n",
					       "work \\\n  -k 3\n",
					       "cat <<'END'\ndon't\nEND\n",
					       "a && printf '%s\\n' \"-Xmx1G\" || b\n",
					       "x=$((1 << 3))\n",
					       "srun work\n",
					       "work it\\'s\n"};
	static const char *const fixing[] = {"srun --mem=1G work\n", "echo a; java -Xmx1G b\n",
					     "m=$((SLURM_MEM_PER_NODE - 1))\n", "work\n"};

	(void)state;
	random_seed(13);
	for (int trial = 0; trial < 5000; trial++) {
		const size_t choice = random_below(COUNT_OF(fixing));
		struct buffer script = {0};
		uint32_t line = 1;

		buffer_add(&script, "#!/bin/bash\n");
		for (uint64_t count = random_below(8); count; count--)
			buffer_add(&script, harmless[random_below(COUNT_OF(harmless))]);
		for (size_t i = 0; i < script.length; i++)
			line += script.bytes[i] == '\n';
		buffer_add(&script, fixing[choice]);
		for (uint64_t count = random_below(8); count; count--)
			buffer_add(&script, harmless[random_below(COUNT_OF(harmless))]);
		const struct commands commands = of_script(buffer_text(&script)).commands;
		assert_for(script.bytes,
			   commands.memory.line == (choice < COUNT_OF(fixing) - 1 ? line : 0));
		assert_for(script.bytes, !commands.fix_cpus);
		buffer_free(&script);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(memory_is_read_in_each_form),
		cmocka_unit_test(other_options_are_read),
		cmocka_unit_test(an_unknown_flag_swallows_no_option),
		cmocka_unit_test(nodes_are_a_range),
		cmocka_unit_test(gpus_keep_the_cpus),
		cmocka_unit_test(commands_can_fix_the_request),
		cmocka_unit_test(only_what_may_run_fixes_the_request),
		cmocka_unit_test(look_alikes_fix_nothing),
		cmocka_unit_test(abbreviations_are_read),
		cmocka_unit_test(threads_fix_the_cpus_that_they_equal),
		cmocka_unit_test(the_line_that_fixes_memory_is_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
