#!/bin/bash
# --digest, on invented jobs whose waste is known. Day 1 is 1 January 2024, so days 32 to 60 are February.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"
# shellcheck source=tests/lib/invented.sh
. "$ROOT/tests/lib/invented.sh"

FEBRUARY=(-S 2024-02 -E 2024-03)

# digest OPTION...: leaves the page in $out as one line, since where a line is wrapped is no part of what it says.
digest() {
	run invented --digest "$@"
	out=$(tr -s ' \n' ' ' <<<"$out")
	[ "$status" = 0 ] || out=''
}

# One of 16 CPUs is busy for 10 hours: 160 CPU hours, of which 150 are wasted.
serial() { invent "$1" name=align user=alice cpus=16 elapsed=36000 limit=43200 cpu=36000 "${@:2}"; }

serial 1 day=1
serial 2 day=33
serial 3 day=40
serial 4 day=41
# It starts on 31 January, and ends on 1 February.
invent 5 name=fit user=bob day=31 cpus=2 elapsed=108000 limit=144000 state=FAILED exit=1:0
invent 6 name=busy user=carol day=50 cpus=100 elapsed=36000 limit=43200 cpu=3420000
invent 7 name=busy user=carol day=20 cpus=100 elapsed=36000 limit=43200 cpu=3420000
serial 8 day=61

digest "${FEBRUARY[@]}"
assert_contains 'the period' "$out" 'Digest of jobs, February 2024'
assert_contains 'the totals, and the whole month before, though it is longer' "$out" \
	'5 jobs of 3 users held 1,540 CPU hours. Of that, 510 CPU hours (33%) went to waste, up from 150 CPU hours (13%) in January.'
assert_contains 'side by side' "$out" 'Jobs 5 2 +150% CPU hours 1,540 1,160 +33% of which wasted 510 150 +240%'
assert_contains 'the causes' "$out" 'Causes: idle CPUs (88% of the waste), failures (12%)'
assert_matches 'waste by the week' "$out" '1 Feb [^0-9]*210 10 95% wasted 8 Feb [^0-9]*300 20 94% wasted 15 Feb 0 1000 22 Feb 0 0 29 Feb 0 0'
assert_contains 'a workload, with its change' "$out" \
	'align, by alice: 3 jobs wasted 450 CPU hours (94%), up from 150 CPU hours (94%) in January. Why: idle CPUs, in all 3 jobs. Job 2 wasted the most: 15 of 16 did no work'
assert_contains 'a new one' "$out" 'fit, by bob: 1 job wasted 60 CPU hours (100%); it did not run in January. Why: failures.'
assert_matches 'a failure gets words, and no request' "${out#*fit, by bob}" 'To do: find the cause [^:]*jeff 5 Users with'
assert_contains 'the users' "$out" 'alice 480 450 94% +200% idle CPUs bob 60 60 100% new failures Waste is'
assert_lacks 'one who runs at 95% is not named' "$out" carol
IFS='|' read -r cpus memory seconds < <(invented "${FEBRUARY[@]}" -u alice --by user,rule -nP -o AdviseCPUs,AdviseMem,AdviseTime)
assert_equal 'one CPU would do' "$cpus" 1
assert_contains 'the request is that of the Advise columns' "$out" \
	"Next time: --ntasks=1 --cpus-per-task=1 --mem=$((${memory:-0} >> 30))G --time=$((${seconds:-0} / 86400))-$(clock $((${seconds:-0} % 86400))) Was: 16 CPUs, 4G, 12 hours"
assert_at_most 'no line is too wide' "$(invented --digest "${FEBRUARY[@]}" | wc -L | grep -vx 0)" 80
page=$(invented --digest "${FEBRUARY[@]}")
assert_equal 'a pipe holds both periods too' "$(sed "" "$INVENTED" | INVENTED=- invented --digest "${FEBRUARY[@]}")" "$page"
assert_equal "the guide's example" "$(awk '/^```/ { inside = /digest/; next } inside' "$ROOT/docs/digest.md")" "$page"

digest -S 2024-01 -E 2024-02
assert_contains 'a job that spans two periods counts only where it ended' "$out" '2 jobs of 2 users held 1,160 CPU hours'
assert_contains 'a text that lacks the period before' "$out" 'No comparison: the text holds no such job from the period before, December 2023'
digest
assert_contains 'the whole text' "$out" '8 jobs of 3 users held 2,860 CPU hours. Of that, 810 CPU hours (28%) went to waste. '
assert_contains 'has no period before' "$out" 'No comparison: the text is taken whole'
digest -S 2024-02-05 -E 2024-02-12 -u alice
assert_contains 'a week of one user' "$out" 'Digest of jobs of user alice, 5 to 11 February 2024 2 jobs held 320 CPU hours.'
assert_contains 'and the week before' "$out" 'The period before is 29 January to 4 February 2024. Its first job on record ended on 2 February.'
assert_lacks 'one user is not ranked' "$out" 'Users with'
digest "${FEBRUARY[@]}" --filter 'AllocCPUS>50'
assert_contains 'a filter holds for both periods' "$out" \
	'(a selection), February 2024 1 job held 1,000 CPU hours. No waste was found in what was measured, as in January.'
digest -S 2023-02 -E 2023-03
assert_contains 'an empty period' "$out" 'February 2023 No such job has ended.'
run invented --digest --csv
assert_status 'a page has no rows' 1

forget_jobs
serial 1 day=33 name=bash
serial 2 day=34 name=bash
digest
assert_contains 'jobs that share only a default name' "$out" 'These jobs may be unrelated'
assert_lacks 'get no request' "$out" 'Next time'

forget_jobs
serial 10_1 day=33
serial 10_2 day=34
digest "${FEBRUARY[@]}"
assert_contains 'an array that the window may have cut' "$out" 'To size that whole array, run jeff 10 '
assert_lacks 'is not lowered' "$out" 'Next time'

forget_jobs
serial 10_1 day=33
serial 10_2 day=34
echo '10_3|align||alice|RUNNING|0:0|2024-02-04T00:00:00|Unknown|11:00:00|12:00:00|1|n01||16|4Gn|00:00:00|' >>"$INVENTED"
digest
assert_contains 'an array with a task that still runs' "$out" 'Left out: 1 job that is still running'
assert_lacks 'is not lowered by those that have ended' "$out" 'Next time'

forget_jobs
serial 1 day=33 cpu=144000 name=bash
serial 2 day=34 cpu=144000 name=bash
digest
assert_contains 'what to do is said once' "$out" 'only 4.0 of 16 were busy on average To do: try half as many CPUs, with as much memory and twice the time'

forget_jobs
serial 1 day=33
serial 2 day=40 cpus=1
digest
assert_contains 'a workload that was mended' "$out" 'Lately: none of this was seen in the runs after 2 February'

forget_jobs
serial 1 day=33 state=OUT_OF_MEMORY exit=0:125 cpu=576000 held=4096
digest
assert_matches 'a kill for memory' "$out" 'Why: running out of memory.*Next time: [^:]*--mem=8G'

# unmeasured ID DATE: a job of 160 CPU hours whose steps have been purged.
unmeasured() { echo "$1|align||alice|COMPLETED|0:0|$2T00:00:00|$2T10:00:00|10:00:00|12:00:00|1|n01||16|4Gn||" >>"$INVENTED"; }
forget_jobs
unmeasured 1 2024-01-02
unmeasured 2 2024-01-03
serial 3 day=4
serial 4 day=33
serial 5 day=34
unmeasured 6 2024-02-05
digest "${FEBRUARY[@]}"
assert_contains 'what was not measured' "$out" 'Not measured: 160 CPU hours (33%), which count neither as used nor as wasted'
assert_contains 'a period that was mostly not measured is no yardstick' "$out" 'went to waste; too little was measured'
assert_contains 'nor in the table' "$out" 'of which wasted 300 150 not measured 160 320 -50%'
digest -S 2024-01-01 -E 2024-01-04
assert_contains 'unknown is not 0' "$out" '2 jobs held 320 CPU hours. Nothing shows how they were used, so the waste is unknown.'

# Many sites cannot measure GPUs, which must not hide the change in the rest.
with_gpu() {
	local had=cpu=16,gres/gpu=1,mem=4G,node=1
	echo "$1|align|alice|COMPLETED|$2T00:00:00|10:00:00|12:00:00||$had|10:00:00|"
	echo "$1.batch|batch||COMPLETED|$2T00:00:00|10:00:00||1|$had|10:00:00|3G"
}
{
	echo 'JobID|JobName|User|State|Start|Elapsed|Timelimit|NTasks|AllocTRES|TotalCPU|MaxRSS'
	with_gpu 1 2024-01-02 && with_gpu 2 2024-02-02 && with_gpu 3 2024-02-03
} >"$INVENTED"
digest "${FEBRUARY[@]}"
assert_contains 'CPUs are compared without the GPUs' "$out" '300 CPU hours (94%) went to waste, up from 150 CPU hours'
assert_contains 'whose waste is unknown' "$out" 'GPU hours 20 10 +100% of which wasted unknown unknown not measured 20 10'

forget_jobs
serial 1 day=33 name=$'<script>&\e[31m' user='<b>'
serial 2 day=34
digest --html
assert_contains 'a page' "$out" '<svg'
text=$(xmllint --xpath 'string(//body)' - <<<"$out")
assert_contains 'names stay text in it' "$text" '<script>&\x1b[31m, by <b>: 1 job'
assert_matches 'in the table too' "$text" 'Main cause.*<b>'
digest
assert_contains 'and on a terminal' "$out" '<script>&\x1b[31m, by <b>: 1 job'

# 40,000 jobs with a name each, of which each wastes 1.5 of 2 CPU hours; and workloads that come before and after them all.
forget_jobs
serial 1 day=33
serial 2 day=33 user=many name=sleeper cpus=1
awk 'BEGIN { for (i = 100; i < 40100; i++) {
	run = "COMPLETED|0:0|2024-02-03T00:00:00|2024-02-03T01:00:00|01:00:00"
	print i "|job" i "||many|" run "|02:00:00|1|n01||2|4Gn|00:30:00|"
	print i ".batch|batch|||" run "||1|n01|1|2|4Gn|00:30:00|3000M" } }' | sed 's/|00:00:01|/|00:30:00|/' >>"$INVENTED"
serial 50000 day=35
serial 50001 day=35 user=many name=sleeper
digest
assert_contains 'totals stay exact with a name for each job' "$out" '40,004 jobs of 2 users held 80,490 CPU hours. Of that, 60,450 CPU hours'
assert_matches "and so do other users' workloads" "$out" 'align, by alice: 2 jobs wasted 300 CPU hours[^:]*: [^:]*:[^:]*Next time'
assert_matches 'one that lost jobs says so, and gets no request' "$out" 'sleeper, by many: at least 1 job wasted[^:]*: [^:]*:[^:]*To do:[^:]*jeff 50001 Users'
