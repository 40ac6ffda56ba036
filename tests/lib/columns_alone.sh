# shellcheck shell=bash
# Sourced after check.sh and mariadb.sh: compares each column alone with all columns together.

# columns_for LETTER: those that --helpformat gives to that kind of row.
columns_for() { "$JEFF" --helpformat | awk -v kind="$1" '$3 ~ /^[j-][s-][n-][g-][k-]$/ && index($3, kind) { print $1 }'; }

# alone_agree DESCRIPTION LETTER ARGUMENT...
alone_agree() {
	local names name separator=$'\037' show=("$JEFF" --parsable "${@:3}")
	mapfile -t names < <(columns_for "$2")
	show+=(--delimiter "$separator")
	"${show[@]}" --format "$(IFS=, && echo "${names[*]}")" >"${scratch:?}/together" 2>"$scratch/err"
	# The search for leaks takes a third of so short a run, so it is left to the run of all columns.
	for name in "${names[@]}"; do
		ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 "${show[@]}" --format "$name"
	done >"$scratch/alone" 2>"$scratch/err"
	assert_equal "$1" "$(awk -F"$separator" '
		FILENAME == ARGV[1] { rows = FNR; columns = NF; for (i = 1; i <= NF; i++) cell[FNR, i] = $i; next }
		{ row = seen % rows + 1; column = int(seen / rows) + 1; seen++ }
		$0 != cell[row, column] "" { print cell[1, column] " of " cell[row, 1] ": " $0 " alone, and " cell[row, column] " with the rest" }
		END { print (rows > 2 && columns > 10 && seen == rows * columns ? "compared" : "rows are missing") }
	' "$scratch/together" "$scratch/alone" | tail -n 20)" compared
}

# alone_agree_in_every_view DESCRIPTION ARGUMENT...: sorting groups by Jobs brings in no data of its own.
alone_agree_in_every_view() {
	alone_agree "$1: jobs" j "${@:2}"
	alone_agree "$1: steps" s --steps "${@:2}"
	alone_agree "$1: nodes" n --per-node "${@:2}"
	alone_agree "$1: groups" g --by JobName --sort Jobs "${@:2}"
}

# doctor_rows DATABASE: gives a copy of a recording the rare rows whose figures rest on data that other columns ask for.
doctor_rows() {
	local no_cpu='user_sec = 0, user_usec = 0, sys_sec = 0, sys_usec = 0' summary
	local steps='update alpha_step_table s join alpha_job_table j using (job_db_inx) set'
	summary=JS1:$(gzip <<<'{"gpus":2,"nodes":{"n01":{"gpu_utilization":{"0":90,"1":80}}}}' | base64 -w0)
	sql "$1" <<-EOF || die 'could not doctor the rows'
		-- A step whose CPU time was stored as 0, for most of the job and, given its suspension, for little of it.
		$steps $no_cpu, tres_usage_in_tot = '2=400000000' where job_name = 'mpi-mem-per-node' and id_step = 0;
		$steps $no_cpu, tres_usage_in_tot = '2=400000000', s.time_suspended = s.time_end - s.time_start - 1
			where job_name = 'rank0-heavy' and id_step = 0;
		-- Steps from before Slurm stored totals, and steps with no count of tasks.
		$steps $no_cpu, tres_usage_in_tot = '' where job_name = 'mpi-mem-per-cpu' and id_step = 0;
		$steps tres_usage_in_tot = '' where job_name = 'batch-plus-step' and id_step = 0;
		$steps task_cnt = 0, s.tres_alloc = '1=1,4=1' where job_name = 'batch-plus-step' and id_step = 0;
		$steps task_cnt = 0, s.tres_alloc = '1=1,4=1' where job_name = 'sequential-steps' and id_step >= 0;
		-- An extern step with a little CPU time, beside a batch step that has only peaks.
		$steps $no_cpu, tres_usage_in_tot = '' where job_name = 'serial-good';
		create temporary table extern select s.* from alpha_step_table s join alpha_job_table using (job_db_inx) where job_name = 'serial-good';
		update extern set id_step = -4, step_name = 'extern', user_usec = 5000;
		insert into alpha_step_table select * from extern;
		-- GPUs that only jobstats knows of, in a job that has ended and in one that is still running.
		update alpha_job_table set admin_comment = '$summary' where job_name in ('over-requested', 'page-cache');
		$steps s.state = 1, j.state = 1 where job_name = 'page-cache';
		-- A requeued job whose owner's name changed between its runs.
		update alpha_job_table set id_assoc = (select min(id_assoc) from alpha_assoc_table where user = 'user2')
			where job_name = 'requeued' order by time_submit limit 1;
	EOF
}
