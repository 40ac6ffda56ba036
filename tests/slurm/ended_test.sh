#!/bin/bash
# Jobs of several shapes, asked about as they end and afterwards, against sacct.
# shellcheck source=tests/lib/slurm.sh
. "$(dirname "$0")/../lib/slurm.sh"
enter_lab "$@"
start_accounting
start_cluster
use_jeff

COLUMNS_COMPARED=JobID,User,JobName,Partition,State,NNodes,AllocCPUS,Elapsed,AllocMem,MaxRSS,MemUsed,TotalCPU

# by_sacct JOB: those columns, worked out from sacct's lines. sacct cuts each step's CPU time to milliseconds.
# Samples that all found no memory came too early to measure any.
by_sacct() {
	sacct -nP --noconvert -j "$1" -o JobID,User,JobName,Partition,State,NNodes,AllocCPUS,ElapsedRaw,AllocTRES,MaxRSS,TRESUsageInTot,TotalCPU |
		awk -F'|' -v OFS='|' '
		function memory(tres) { return match(tres, /(^|,)mem=[0-9]+/) ? substr(tres, RSTART, RLENGTH) : "" }
		function number(text) { gsub(/[^0-9]/, "", text); return text }
		function larger(a, b) { return b != "" && (a == "" || b + 0 > a + 0) ? b : a }
		function finish() { if (job) print job, rss, (used + 0 ? used : ""), cpu }
		$1 !~ /\./ {
			finish()
			sub(/ .*/, "", $5)
			job = $1 OFS $2 OFS $3 OFS $4 OFS $5 OFS $6 OFS $7 OFS $8 OFS sprintf("%.0f", number(memory($9)) * 2 ^ 20)
			rss = used = ""
			split($12, clock, ":")
			cpu = clock[1] * 60 + clock[2]
			next
		}
		{ rss = larger(rss, $10); used = larger(larger(used, number(memory($11))), $10) }
		END { finish() }' | sort
}

# agrees DESCRIPTION JOB ROWS: rows that jeff printed earlier are what sacct says once everything has arrived.
agrees() {
	local expected rows
	wait_ended "$2"
	expected=$(by_sacct "$2") rows=$(sort <<<"$3")
	assert_equal "$1" "$(cut -d'|' -f1-11 <<<"$rows")" "$(cut -d'|' -f1-11 <<<"$expected")"
	given "$3" assert_near "$1: CPU time" "$(awk -F'|' '{ sum += $12 } END { print sum }' <<<"$rows")" \
		"$(awk -F'|' '{ sum += $12 } END { print sum }' <<<"$expected")" 0.01
}

rows() { as user1 jeff -nP -o "$COLUMNS_COMPARED" "$@"; }

# Each case spends most of its time waiting, so they run side by side.
# waited_for DESCRIPTION 'SBATCH OPTIONS' 'SCRIPT' [SUFFIX OF THE ID]
waited_for() {
	local job rows
	job=$(submit user1 "$2" "$3")
	rows=$(rows --wait "$job${4:-}") || fail "--wait for $1 ended with status $?"
	agrees "--wait for $1" "$job" "$rows"
}

waited_for "an instant job" '-J instant --mem=100M' true &
waited_for "an id with its cluster" '--mem-per-cpu=100M -c2' 'load 0.2 30 2' ';alpha' &
waited_for "several steps on two nodes" '-N2 -n3 --mem=300M' 'srun load 0.2 20,60,40 2; srun -N1 -n1 load 0.1 90 2' &
waited_for "a failed job" '-p gpu --gres=gpu:1 --mem-per-gpu=200M' 'load 0.1 20 2; exit 3' &
waited_for "a throttled array" '-p smt -a 1-3%1 --mem=100M' 'load 0.1 20 1' &
waited_for "an array of instant tasks" '-p smt -a 1-3 --mem=100M' true &
waited_for "a heterogeneous job" '-n1 --mem=100M : -n2 --mem=200M' 'srun load 0.1 20 2 : load 0.1 40 2' &

requeued_while_waited_for() {
	# shellcheck disable=SC2016 # for the job
	local script='[ -n "$SLURM_RESTART_COUNT" ] || { sleep 6; scontrol requeue $SLURM_JOB_ID; sleep 60; }; load 0.2 30 2' job rows
	job=$(submit user1 '--requeue --mem=100M' "$script")
	# Slurm makes a requeued job wait two minutes; a node refuses it only in the second of the requeue.
	{ retry eval "squeue -h -j $job -o %r | grep -x BeginTime" && scontrol update "job=$job" StartTime=now+3; } &
	rows=$(rows --wait "$job")
	assert_contains "--wait outlasts a requeue" "$rows" '|COMPLETED|'
	agrees "--wait for a requeued job" "$job" "$rows"
}
requeued_while_waited_for &

# user3's last job to end is neither the last one submitted, nor one that runs or never ran, nor anyone else's.
last_to_end() {
	local slow quick running others source
	slow=$(submit user3 '-p gpu --mem=100M' 'until [ -e quick-has-ended ]; do sleep 0.5; done; sleep 2')
	quick=$(submit user3 '-p gpu --mem=100M' true)
	running=$(submit user3 '-p gpu --mem=100M' 'sleep 300')
	wait_ended "$quick"
	touch quick-has-ended
	wait_ended "$slow"
	others=$(submit user2 '-p gpu --mem=100M' 'sleep 1')
	wait_ended "$others"
	wait_running "$running"
	scancel "$(submit user3 --hold true)"
	for source in db sacct; do
		assert_equal "$source: last is the caller's job that ended last" "$(as user3 jeff --source=$source last | head -n 1)" "Job ID: $slow"
		# The controller cannot answer these two.
		assert_equal "$source: also among those of a partition" "$(as user3 jeff --source=$source -nP -o JobID -r gpu,cpu last)" "$slow"
		assert_equal "$source: or that of the user who is named" "$(as user3 jeff --source=$source -nP -o JobID -u user2 last)" "$others"
		# The other cases use $scratch/out meanwhile, so this one does without `run`.
		assert_matches "$source: a user with no job has no last" "$(as coord1 jeff --source=$source last 2>&1; echo "status $?")" \
			$'^jeff: found no job that has ended.*\nstatus 2$'
	done
	scancel "$running"
}
last_to_end &
wait

just_ended() {
	local job
	job=$(submit user1 "--wait -J waited-$1 --mem=100M" 'srun load 0.1 20 0')
	agrees "$1, after sbatch --wait" "$job" "$(rows --source="$1" "$job")"
	job=$(as user1 srun --mem=100M -N2 sh -c 'load 0.1 20 0; printenv SLURM_JOB_ID' | sort -u)
	agrees "$1, after srun" "$job" "$(rows --source="$1" "$job")"
	job=$(submit user1 '--wait -p smt -a 1-2 --mem=100M' true)
	agrees "$1, after an array" "$job" "$(rows --source="$1" "$job")"
}

# last_at_once USER SOURCE: the database is seconds behind.
last_at_once() {
	local job seconds
	for seconds in 0 1 0; do
		job=$(as "$1" srun -Q --mem=100M sh -c "sleep $seconds; printenv SLURM_JOB_ID")
		assert_equal "$2, last straight after srun" "$(as "$1" jeff --source="$2" -nP -o JobID,State last)" "$job|COMPLETED"
	done
	job=$(submit "$1" '--wait -p smt -a 1-2 --mem=100M' true)
	assert_equal "$2, last is a whole array" "$(as "$1" jeff --source="$2" -nP -o JobID last | sort | xargs)" "${job}_1 ${job}_2"
	wait_ended "$job"
	assert_matches "$2, bare jeff folds it into one row" "$(as "$1" jeff --source="$2" | grep "^$job")" "^${job}_\[1-2\] +sbatch +2 COMPLETED [^"$'\n'"]*\$"
}
last_at_once coord1 db &
last_at_once staff1 sacct &

just_cancelled() {
	local job
	# It lingers, so its step ends seconds after the job does. Slurm's own kill would come after five seconds,
	# just as jeff stops waiting.
	# shellcheck disable=SC2016 # for the job
	job=$(submit user1 '--mem=100M' 'trap "" TERM; load 0.1 30 300 & trap "sleep 2; kill -KILL $! $$" TERM; wait')
	wait_running "$job.batch"
	as user1 scancel "$job"
	agrees "$1, after scancel" "$job" "$(rows --source="$1" "$job")"
	job=$(submit user1 "--hold -J held" true)
	as user1 scancel "$job"
	assert_equal "$1, cancelled before it started" "$(as user1 jeff --source="$1" -nP -o User,JobName,State "$job")" 'user1|held|CANCELLED'
}

# Until its start is stored, a task's row belongs to no array. Here that takes two seconds.
late_task() {
	local job
	job=$(submit user1 '--wait -p smt -a 1-2 --mem=100M' true)
	wait_ended "${job}_1" "${job}_2"
	sql slurm_acct_db -e "update alpha_job_table set time_end = unix_timestamp() + 30 where id_job = $job;
		update alpha_job_table set id_array_job = 99$job where id_array_job = $job and id_array_task = 1" || exit
	sql slurm_acct_db -e "do sleep(2); update alpha_job_table set id_array_job = $job where id_array_job = 99$job" &
	assert_equal "$1, a task that is stored after the last" "$(as user1 jeff --source="$1" -nP -o JobID "$job" | sort | xargs)" "${job}_1 ${job}_2"
	wait
}

for source in db sacct; do
	late_task $source &
	just_ended $source &
	just_cancelled $source &
done
wait

job=$(submit user1 --mem=100M 'sleep 300')
wait_running "$job"
run as user1 jeff --wait=1 "$job"
assert_status "--wait runs out" 5
assert_contains "it shows the job as it stands" "$out" "Job ID: $job"
assert_contains "it says why it stopped" "$err" "--wait=1"

instant=$(sacct -nPX -a --name instant -o JobID)
# jeff waits by asking again, so the questions are counted and nothing is timed.
spy_on sacct
spy_on squeue
run as user1 jeff --source=sacct --same-input "$instant"
assert_status "an earlier job is found" 0
# Its script came from standard input, so that takes a call of its own.
sed -i /--batch-script/d "$LAB/work/sacct.calls"
given "$out" assert_at_most "with no need of past runs it is read once, after sacct has refused the fields that it lacks" "$(calls_to sacct)" 2
given "$out" assert_equal "the controller is left alone" "$(calls_to squeue)" 0
run as user1 jeff 999999
assert_status "a job that never was" 2
assert_equal "the controller is asked about it once" "$(calls_to squeue)" 1
run as user1 jeff --wait 999999
assert_status "--wait for a job that never was" 2
given "$err" assert_at_most "it gives up at once" "$(calls_to squeue)" 2
