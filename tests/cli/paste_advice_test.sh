#!/bin/bash
# Advice from a paste gives the true reason for what it cannot tell.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"

# seff_text ID NODES MEMORY_USED PERCENT: an hour on 4 CPUs and 16 GB of each node.
seff_text() {
	printf '%s\n' "Job ID: $1" 'State: COMPLETED (exit code 0)' "Nodes: $2" 'Cores per node: 4' \
		"CPU Utilized: 0$((4 * $2)):00:00" "CPU Efficiency: 100.00% of 0$((4 * $2)):00:00 core-walltime" \
		'Job Wall-clock time: 01:00:00' "Memory Utilized: $3 GB" \
		"Memory Efficiency: $4% of $((16 * $2)).00 GB (16.00 GB/node)"
}

run "$JEFF" --from-sacct <(seff_text 7 1 32.00 200.00)
assert_contains "advice says what seff's figure lacks" "$out" "seff's figure for memory covers only one step"
assert_lacks 'and does not blame the samples' "$out" sample

run "$JEFF" --from-sacct <(for id in 7 8; do seff_text "$id" 1 2.00 12.50 | sed "1a Array Job ID: 7_$id"; done) --summary
assert_matches 'a summary says the same' "$out" "Not lowered: seff's figure is for one step"

run "$JEFF" --from-sacct <(seff_text 7 2 64.00 200.00) --advise
memory=${out#*--mem=}
assert_at_least 'two nodes are advised no less than they held' "${memory%%G*}" 32

header='JobID|State|Elapsed|AllocCPUS|TotalCPU|ReqMem|MaxRSS'
echo MinElapsed=0 >"$scratch/jeff.conf"
run env JEFF_CONF="$scratch/jeff.conf" "$JEFF" --from-sacct - <<<"$header
7|COMPLETED|00:00:00|1|00:05.000|8Gn|
7.batch|COMPLETED|00:00:00|1|00:05.000|8Gn|1G"
assert_contains 'a job of no length shows its CPU time' "$out" 'CPU Utilized: 00:00:05'
assert_lacks 'but no number of busy CPUs' "$out" Oversubscribed

job='7|COMPLETED|18:00:00|1|17:00:00|8Gn|'
step='7.batch|COMPLETED|18:00:00|1|17:00:00|8Gn|1G'
generous='the old time limit is not known, so --time is generous'
run "$JEFF" --from-sacct <(printf '%s\n' "$header" "$job" "$step")
assert_contains 'a time with no limit to start from is explained' "$out" "$generous"
run "$JEFF" --from-sacct <(printf '%s\n' "$header" "$job" "$step") --advise
assert_contains 'by --advise too, on standard error' "$err" "$generous"
run "$JEFF" --from-sacct <(printf '%s\n' "$header|Timelimit" "$job|7-00:00:00" "$step|")
assert_contains 'with a limit there is advice' "$out" --time=
assert_lacks 'and no such remark' "$out" "$generous"

mixed=('JobID|State|AllocCPUS|NNodes|ReqMem|Elapsed|MaxRSS' '1|OUT_OF_MEMORY|4|1|185Gn|01:00:00|' '1.batch|OUT_OF_MEMORY|4|1|185Gn|01:00:00|180G'
	'2|COMPLETED|4|1|2Gc|01:00:00|' '2.batch|COMPLETED|4|1|2Gc|01:00:00|1G')
assert_contains 'jobs that asked for memory in different ways, one of them killed' \
	"$(printf '%s\n' "${mixed[@]}" | "$JEFF" --from-sacct - --advise 2>&1)" 'more memory'

# killed_on NNODES TRES_OF_NODES
killed_on() {
	printf '%s\n' 'JobID|State|NNodes|NodeList|Elapsed|TotalCPU|MaxRSS|AllocTRES|Timelimit' \
		"9|OUT_OF_MEMORY|$1|n[1-3]|00:10:00|50:00.000||cpu=12,mem=6G$2|00:20:00" '9.batch|FAILED|1|n1|00:10:00|50:00.000|2G|cpu=4,mem=2G|' |
		if_it_works "$JEFF" --from-sacct - -nP -o NNodes,AdviseMem 2>/dev/null
}
assert_matches 'nodes are counted from their list' "$(killed_on '' '')" '^3\|[0-9]+$'
assert_equal 'also where AllocTRES says that there are none' "$(killed_on '' ,node=0)" "$(killed_on '' '')"
assert_equal 'or NNodes does' "$(killed_on 0 '')" "$(killed_on '' '')"

# timed_out TOTAL_CPU SAMPLES [OPTION]: ten hours on 16 CPUs.
timed_out() {
	printf '%s\n' 'JobID|State|Elapsed|Timelimit|AllocCPUS|NNodes|TotalCPU|ReqMem|MaxRSS|TRESUsageInTot' \
		"7|TIMEOUT|10:00:00|10:00:00|16|1|$1|32Gn||" "7.batch|CANCELLED|10:00:00||16|1|$1|32Gn|20G|$2" |
		if_it_works "$JEFF" --from-sacct - "${@:3}" 2>/dev/null
}
assert_equal 'CPU time that may lack the killed program lowers no CPUs' "$(timed_out 04:00:00 '' --advise)" '--mem=32G --time=20:00:00'
assert_contains 'and the report says why' "$(timed_out 04:00:00 '')" 'a program that it killed'
assert_contains 'samples that agree with it do' "$(timed_out 04:00:00 cpu=04:00:00,mem=20G --advise)" --cpus-per-task=1
assert_contains 'as does just one busy CPU' "$(timed_out 09:55:00 '' --advise)" --cpus-per-task=1

# killed_step JOB_STATE [OPTION]: the same, where the script went on after its srun was killed.
killed_step() {
	printf '%s\n' 'JobID|State|Elapsed|Timelimit|AllocCPUS|NNodes|NTasks|TotalCPU|ReqMem|MaxRSS' \
		"7|$1|10:00:00|12:00:00|16|1||04:00:00|32Gn|" "7.batch|$1|10:00:00||16|1|1|00:00:01|32Gn|20M" \
		'7.0|CANCELLED|09:59:00||16|1|1|03:59:59|32Gn|20G' | if_it_works "$JEFF" --from-sacct - "${@:2}" 2>/dev/null
}
for option in --advise '--advise --same-input'; do
	# shellcheck disable=SC2086 # two words
	assert_matches "a killed step of a job that completed lowers none either: $option" "$(killed_step COMPLETED $option)" '^--mem=[0-9]+G --time=[0-9:]+$'
done
for state in COMPLETED CANCELLED; do
	assert_matches "the finding of a $state job has that doubt" "$(killed_step $state)" 'Idle CPUs: [^;]* a program that it killed'
done
run "$JEFF" --from-sacct <(seff_text 7 1 2.00 12.50 | sed 's/COMPLETED/TIMEOUT/; s/Utilized: 04:00:00/Utilized: 00:24:00/; s/100.00%/10.00%/')
assert_contains "as has seff's text, which never has samples" "$out" 'a program that it killed'

run "$JEFF" --from-sacct <(seff_text 7 1 15.00 93.75 | sed 's/COMPLETED/OUT_OF_MEMORY/; s/ (16.*//') --advise
assert_matches "seff's text of a kill for memory leads to --patch" "$status $err" '^5 .*needs more memory.*--patch'

# The script and its one task held 5G each, and a node may get just one CPU, with 4G.
run "$JEFF" --from-sacct - <<'END'
JobID|State|Elapsed|Timelimit|AllocCPUS|NNodes|NTasks|TotalCPU|ReqMem|MaxRSS
7|COMPLETED|10:00:00|12:00:00|16|2||6-10:00:00|4Gc|
7.batch|COMPLETED|10:00:00||8|1|1|09:00:01|4Gc|5G
7.0|COMPLETED|09:59:00||16|2|1|6-00:59:59|4Gc|5G
END
assert_contains 'memory that stays for the placing of tasks says so' "$out" 'Not lowered: with its tasks placed otherwise'
