#!/bin/bash
# Every view that advises on a named job reads its script, and agrees with --patch.
# shellcheck source=tests/lib/recorded.sh
. "$(dirname "$0")/../lib/recorded.sh"

use_recordings
use_copy 22.05
cd "$scratch" || exit
JOB=$(id_of over-requested) ARRAY=$(id_of array)
change_job "$JOB" "job_name = 'job.sh', work_dir = '$scratch', submit_line = 'sbatch job.sh', timelimit = 600"
CPUS=$(cells AllocCPUS "$JOB") MEMORY=$(sql "$DATABASE" -e "select mem_req from alpha_job_table where id_job = $JOB")

# write DIRECTIVES COMMAND
write() { printf '#!/bin/bash\n#SBATCH -n1 -c%s --mem=%sM -t 600 %s\n%s\n' "$CPUS" "$MEMORY" "$1" "$2" >job.sh; }
advice() { "$JEFF" --same-input --advise "${1:-$JOB}" 2>/dev/null; }
next_time() { if_it_works "$JEFF" --same-input "$@" | tr '\n' ' ' | grep -oP 'Next time:[ *`]*\K(--\S+ +)*--time=[-0-9:]+' | xargs; }

# agrees DESCRIPTION: all views give the options of --advise, and the patch writes their values.
agrees() {
	local options option diff
	options=$(advice)
	assert_equal "$1: the report" "$(next_time "$JOB")" "$options"
	assert_equal "$1: --explain" "$(next_time --explain "$JOB")" "$options"
	assert_equal "$1: --history" "$(next_time --history "$JOB")" "$options"
	diff=$("$JEFF" --same-input --patch job.sh "$JOB" 2>/dev/null)
	for option in $options; do
		[[ $option != --time=* ]] || assert_contains "$1: --patch" "$diff" "-t ${option#*=}"
	done
}

run "$JEFF" --same-input --advise "$JOB"
assert_contains "advice without the script says so" "$status $err" "0 jeff: the script could not be read"
unseen=$out
row=$(cells AdviseMem,AdviseTime,CPUEff,MemEff "$JOB")

write '' work
run "$JEFF" --same-input --advise "$JOB"
assert_equal "with it, nothing is said" "$status:$err" 0:
assert_contains "and a plain script shrinks" "$out" --cpus-per-task=1
agrees "a plain script"

write --signal=B:USR1@3540 work
assert_matches "a warning of 59 minutes gets its time" "$(advice)" '--time=01:'
agrees --signal
assert_equal "a row's columns do not read the script" "$(cells AdviseMem,AdviseTime,CPUEff,MemEff "$JOB")" "$row"
write --time-min=30 work
assert_contains "--time-min is the least time" "$(advice)" --time=00:30:00
write --exclusive work
assert_lacks "--exclusive keeps the CPUs" "$(advice)" --cpus-per-task
write '' "srun -c $CPUS work"
assert_lacks "so does srun -c" "$(advice)" --cpus-per-task
agrees "srun -c"
write '' 'java -Xmx1G work'
assert_equal "a heap keeps the memory" "$(advice | grep -oP 'mem=\K\S+' | numfmt --from=iec)" $((MEMORY << 20))
assert_contains "and the report names its line" "$("$JEFF" "$JOB")" "line 3 fixes Java's heap"

write '-J other --time-min=30' work
assert_equal "a script of another name is not trusted" "$(advice)" "$unseen"
rm job.sh && mkfifo job.sh
assert_equal "a FIFO is not read" "$(timeout 20 "$JEFF" --same-input --advise "$JOB" 2>/dev/null)" "$unseen"
rm job.sh

# The batch step stands in for one of srun's.
change "create temporary table s select * from alpha_step_table where $(steps_of "$JOB") and id_step = -5;
	update s set id_step = 0, submit_line = 'srun -c $CPUS work'; insert into alpha_step_table select * from s"
assert_lacks "a step's submit line keeps the CPUs" "$(advice)" --cpus-per-task
# shellcheck disable=SC2016 # for the job's shell
write '' 'srun -c $SLURM_CPUS_PER_TASK work'
assert_contains "unless the script shows that it follows the job" "$(advice)" --cpus-per-task

change "update alpha_job_table set job_name = 'job.sh', work_dir = '$scratch', submit_line = 'sbatch job.sh', timelimit = 600,
	state = 3, exit_code = 0 where id_array_job = $ARRAY;
	update alpha_step_table set state = 3, exit_code = 0 where job_db_inx in (select job_db_inx from alpha_job_table where id_array_job = $ARRAY)"
TASKS=$(sql "$DATABASE" -e "select group_concat(id_array_task) from alpha_job_table where id_array_job = $ARRAY")
printf '#!/bin/bash\n#SBATCH --array=%s\nwork\n' "$TASKS" >job.sh
assert_lacks "an array that ran whole gets less time" "$(advice "$ARRAY")" --time=10:00:00
printf '#!/bin/bash\n#SBATCH --array=%s,900%%2\nwork\n' "$TASKS" >job.sh
assert_contains "a trial on part of the script's range does not" "$(advice "$ARRAY")" --time=10:00:00
assert_equal "nor in its summary" "$(next_time "$ARRAY")" "$(advice "$ARRAY")"
assert_equal "nor in its history" "$(next_time --history "$ARRAY")" "$(advice "$ARRAY")"

# One task needs far more than the others, so a split pays.
change "update alpha_job_table set tres_alloc = '1=1,2=65536,4=1', mem_req = 65536, time_end = time_start + 3600 where id_array_job = $ARRAY;
	update alpha_step_table s join alpha_job_table j using (job_db_inx) set s.time_start = j.time_start, s.time_end = j.time_end, user_sec = 3500,
		s.tres_alloc = j.tres_alloc, tres_usage_in_max = concat('2=', if(id_array_task = ${TASKS%%,*}, 40, 1) << 30),
		tres_usage_in_tot = concat('2=', if(id_array_task = ${TASKS%%,*}, 40, 1) << 30) where id_array_job = $ARRAY and id_step = -5"
printf '#!/bin/bash\n#SBATCH --array=%s\nwork\n' "$TASKS" >job.sh
assert_contains "tasks of two sizes can be submitted apart" "$("$JEFF" "$ARRAY")" 'Cheapest split'
# shellcheck disable=SC2016
sed -i '$s/$/ --last $SLURM_ARRAY_TASK_MAX/' job.sh
assert_lacks "unless the array's bounds decide their work" "$("$JEFF" "$ARRAY")" 'Cheapest split'

change "update alpha_job_table set state = 6 where id_array_job = $ARRAY and id_array_task = ${TASKS%%,*}"
# shellcheck disable=SC2016 # for the job's shell
printf '#!/bin/bash\n#SBATCH --array=%s\n%s\n' "$TASKS" 'work --part $SLURM_ARRAY_TASK_ID' >job.sh
assert_contains "a task that timed out can run again alone" "$("$JEFF" --advise --failed "$ARRAY" 2>/dev/null)" "--array=${TASKS%%,*} "
# shellcheck disable=SC2016
sed -i '$s/$/ --of $SLURM_ARRAY_TASK_COUNT/' job.sh
run "$JEFF" --advise --failed "$ARRAY"
assert_matches "but not if the array's size decides its work" "$status:$out:$err" "^5::.*line 3 reads the array's size"
assert_contains "which the summary says too" "$("$JEFF" "$ARRAY" | tr -s ' \n' ' ')" "line 3 reads the array's size"
