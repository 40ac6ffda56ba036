#!/bin/bash
# A job with more steps than jeff keeps unpacked: the last of them count as the first do, from text and from the database.
# shellcheck source=tests/lib/recorded.sh
. "$(dirname "$0")/../lib/recorded.sh"

use_recordings
use_copy 26.05

# text STEPS: each runs for 10 s, one after another, and uses 5 s of CPU time and 100 MiB plus its number in KiB.
# Step 5000 holds 900 MiB, step 7000 fails, and step 8000 runs out of memory.
text() {
	awk -v steps="$1" 'BEGIN {
		print "JobID|JobName|State|ExitCode|AllocCPUS|NNodes|NTasks|ReqMem|Start|End|TotalCPU|MaxRSS|MaxRSSNode"
		printf "7|farm|COMPLETED|0:0|1|1||1G|%d|%d|||\n", 1700000000, 1700000000 + 10 * steps
		printf "7.batch|batch|COMPLETED|0:0|1|1|1||%d|%d|00:00:00|1024K|n0\n", 1700000000, 1700000000 + 10 * steps
		for (i = 0; i < steps; i++)
			printf "7.%d|part%d|%s|1|1|1||%d|%d|00:00:05|%dK|n%d\n", i, i,
				i == 7000 ? "FAILED|3:0" : i == 8000 ? "OUT_OF_MEMORY|0:125" : "COMPLETED|0:0",
				1700000000 + 10 * i, 1700000010 + 10 * i, i == 5000 ? 921600 : 102400 + i, i
	}'
}
text 9000 >"$scratch/text"
pasted() { "$JEFF" --from-sacct "$scratch/text" "$@" 2>"$scratch/err"; }
each_step() { awk 'BEGIN { for (i = 0; i < 9000; i++) printf "part%d|%d\n", i, (i == 5000 ? 921600 : 102400 + i) * 1024 }' | cksum; }

assert_equal 'sums and extremes' "$(pasted 7 -nP -o NSteps,TotalCPU,MaxRSS,MaxRSSNode,MemPeak)" \
	"9001|45000.000|$((900 << 20))|n5000|$((901 << 20))"
assert_equal 'every step' "$(pasted 7 --steps -nP -o JobName,MaxRSS | sed 1d | cksum)" "$(each_step)"
assert_matches 'the step that ran out' "$(pasted 7)" 'step 8000[^.]* was killed'
assert_matches 'the largest step is explained' "$(pasted 7 --explain)" 'held by step 5000'
assert_matches 'the step that failed' "$(sed s/OUT_OF_MEMORY/COMPLETED/ "$scratch/text" | "$JEFF" --from-sacct - 7 2>&1)" 'step 7000[^.]* failed'
cut -d'|' -f1,2,3 "$scratch/text" >"$scratch/joined"
cut -d'|' -f1,12 "$scratch/text" >>"$scratch/joined"
assert_equal 'every step, joined from two commands' \
	"$("$JEFF" --from-sacct "$scratch/joined" 7 --steps -nP -o JobName,MaxRSS 2>"$scratch/err" | sed 1d | cksum)" "$(each_step)"

if grep -qa __asan_init "$JEFF"; then
	skip 'the cap on memory, which AddressSanitizer alone would exceed'
else
	text 100000 >"$scratch/text"
	assert_equal '100,000 steps in less memory than two plain copies' "$(ulimit -d 48000 && pasted 7 -nP -o NSteps,TotalCPU)" '100001|500000.000'
fi

# The same steps in the database, where the end of step 8500 was lost.
sql "$DATABASE" <<<"set @job = (select job_db_inx from alpha_job_table where id_job = 1001), @start = 1700000000;
	delete from alpha_step_table where job_db_inx = @job;
	update alpha_job_table set state = 6, time_start = @start, time_end = @start + 90000, time_suspended = 0 where job_db_inx = @job;
	set sql_mode = '';
	insert into alpha_step_table (job_db_inx, id_step, step_name, state, task_cnt, nodes_alloc, nodelist, time_start, time_end, user_sec, tres_usage_in_max)
	values $(awk 'BEGIN { for (i = 0; i < 9000; i++)
		printf "%s(@job, %d, \"part%d\", %d, 1, 1, \"n01\", @start + %d, %s, 5, \"2=%d\")", i ? "," : "", i, i, i == 8500 ? 1 : 3, 10 * i,
			i == 8500 ? 0 : "@start + " 10 * i + 10, (i == 5000 ? 921600 : 102400 + i) * 1024 }')" || die 'could not add the steps'
assert_equal 'sums and extremes from the database' "$(cells NSteps,TotalCPU,MaxRSS 1001)" "9000|45000.000|$((900 << 20))"
assert_equal 'every step from the database' "$(cells JobName,MaxRSS --steps 1001 | cksum)" "$(each_step)"
assert_equal "a step with no end takes the job's" "$(cells State,Elapsed --steps 1001.8500 1001.8501)" $'TIMEOUT|5000\nCOMPLETED|10'
