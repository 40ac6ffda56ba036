#!/bin/bash
# Why a job failed, as the report and --explain tell it.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"
. "$ROOT/tests/lib/mariadb.sh"
. "$ROOT/tests/lib/invented.sh"
use_recordings
at_exit sql -e 'drop database if exists causes'

pasted() { "$JEFF" --config "$scratch/defaults.conf" --from-sacct - "$@" 2>/dev/null; }
lines() { printf '%s\n' "$@"; }

# ESLURMD_IO_ERROR is 4021, and the others are as in slurm_errno.h.
for error in '4021 output or error file' '4022 prolog' '4020 executed' '4016 identity' '4014 environment' '4010 store the script'; do
	assert_matches "error $error" "$(lines 'JobID|State|ExitCode' "1|FAILED|0:$((${error%% *} % 128))" | pasted 1)" "could not start the job.*${error#* }"
done
invent 1 state=FAILED exit=0:53
assert_contains 'a job that computed did get a real-time signal' "$(invented 1)" 'killed by signal 53'
assert_contains 'a step can fail to start too' \
	"$(lines 'JobID|State|ExitCode' '1|COMPLETED|0:0' '1.0|FAILED|0:53' | pasted 1)" 'step 0 could not start (its output'

invent 2 name=job2 state=FAILED exit=126:0 held=3900
invent 3 name=job3 state=FAILED exit=127:0 held=3900
invent 4 name=job4 state=FAILED exit=1:0 held=3900
invent 5 name=job5 state=FAILED exit=1:0
invent 6 name=job6 state=FAILED exit=0:6 held=3900
invent 7 name=job7 state=FAILED exit=0:4 held=3900
assert_contains 'status 126' "$(invented 2)" 'chmod +x'
assert_contains 'status 127' "$(invented 3)" 'cannot find'
# sacct up to 25.05 prints exit 255 as 127:0, and exit 137 as 9:0.
assert_contains 'may be 255' "$(invented 3)" 'or else 255'
invent 8 name=job8 state=FAILED exit=9:0
assert_contains 'status 9 may be 137' "$(invented 8)" 'sacct prints 137, the status of a command killed by signal 9'
assert_lacks 'status 1 is itself' "$(invented 5)" 'sacct'
assert_lacks "seff's 127 is the true one" \
	"$(lines 'Job ID: 1' 'State: FAILED (exit code 127)' 'Cores: 1' 'Job Wall-clock time: 00:10:00' | pasted 1 | grep 'cannot find')" 255
for job in 3 4 6; do
	assert_contains "job $job failed with 3900M of 4G" "$(invented $job)" 'held 95% of its memory, so it may have run out'
	assert_contains "job $job gets more" "$(invented --advise $job)" --mem=8G
done
for job in 2 5 7; do assert_lacks "job $job failed for another reason" "$(invented $job)" 'may have run out'; done

# out_of_memory BATCH_RSS STEP_RSS
out_of_memory() {
	lines 'JobID|State|AllocCPUS|MaxRSS|ReqMem' '1|OUT_OF_MEMORY|8||1000Mn' "1.batch|OUT_OF_MEMORY|8|$1|1000Mn" \
		'1.extern|OUT_OF_MEMORY|8||1000Mn' "1.0|OUT_OF_MEMORY|8|$2|1000Mn" | pasted 1
}
assert_contains 'the step that held the memory' "$(out_of_memory 4M 990M)" 'step 0 was killed'
assert_contains 'the script that did' "$(out_of_memory 990M 4M)" 'the batch script was killed'
assert_contains 'the step, if nothing tells' "$(out_of_memory '' '')" 'step 0 was killed'

commented() { lines 'JobID|State|AdminComment' "1|CANCELLED|$1" | pasted "${@:2}" 1; }
assert_contains 'a comment' "$(commented 'filled /tmp')" 'Admin comment: filled /tmp'
assert_equal 'without the summary before it' "$(commented 'JS1:H4sI,filled /tmp' -nPo AdminComment)" 'filled /tmp'
assert_equal 'or after it' "$(commented 'filled /tmp JS1:H4sI' -nPo AdminComment)" 'filled /tmp'
assert_lacks 'a summary is no comment' "$(commented JS1:Short)" 'Admin comment'
assert_lacks 'nor is JSON' "$(commented '{"a":1}')" 'Admin comment'
assert_contains 'an escape stays text' "$(commented $'a\e[2Jb')" 'a\x1'
assert_lacks 'and so does Markdown' "$(commented '[a](b)' --explain)" '[a](b)'
assert_lacks "words that seff's readers seek stay out of the report" "$(commented 'was RUNNING wild')" RUNNING
assert_contains 'but not out of a reply' "$(commented 'was RUNNING wild' --explain)" 'was RUNNING wild'

while read -r pattern path; do
	assert_equal "the output file $pattern" "$(lines 'JobID|JobIDRaw|User|JobName|NodeList|WorkDir|StdOut|State' \
		"70_13|82|ann|align|n[03-04]|/w|$pattern|FAILED" | pasted -nPo StdOut)" "$path"
done <<'END'
slurm-%A_%a.out /w/slurm-70_13.out
/logs/%u/%x.%j /logs/ann/align.82
%4a-%N-%%j /w/0013-n03-%j
%q% /w/%q%
a\%j /w/a%j
END

load_recording 26.05 causes
write_config "$scratch/site.conf" causes ClusterName=alpha
site() { "$JEFF" --config "$scratch/site.conf" "$@"; }
sql causes -e "update alpha_job_table set state = 4, kill_requid = $(id -u daemon), work_dir = '/w', std_out = 'o-%j', std_err = '/e/%j',
	admin_comment = 'ticket 12' where id_job = 1002"
run site 1002
for line in 'cancelled by daemon' 'Admin comment: ticket 12' 'Output file: /w/o-1002' 'Error file: /e/1002'; do
	assert_contains 'from the database' "$out" "$line"
done
assert_lacks 'a job that ended well needs no output file' "$(site 1003)" 'Output file'
assert_contains "a uid in a paste is not this machine's" \
	"$(lines 'JobID|State' "1|CANCELLED by $(id -u daemon)" | pasted 1)" "by uid $(id -u daemon)"

run pasted --explain 1 < <(lines 'JobID|State|Partition|NodeList|Submit|Start|End' \
	'1|COMPLETED|cpu|n[1-2]|2024-01-01T10:00:00|2024-01-01T10:05:00|2024-01-01T11:00:00')
assert_contains 'a reply gives the wait' "$out" "to partition \`cpu\` at 2024-01-01 10:00:00, and waited 5 minutes"
assert_contains 'and the run' "$out" "on \`n[1-2]\` at 2024-01-01 10:05:00, and ended at 2024-01-01 11:00:00"
