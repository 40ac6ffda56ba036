#!/bin/bash
# What people paste besides one table of sacct's: seff's text, sstat, -n under its command, and two commands about a job.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"

RECORDINGS=$(dirname "$0")/../recordings

# figures COLUMNS [OPTION]...: of the text on standard input.
figures() { "$JEFF" --from-sacct - -Pn -o "$@" 2>>"$scratch/warnings"; }
report() { "$JEFF" --from-sacct - "$@" 2>&1; }

# 4 CPUs for 2 hours, of which 6 CPU hours and 8 of 64 GB were used.
cat >"$scratch/seff" <<-EOF
	Job ID: 5001
	Cluster: tern
	User/Group: ann/lab
	State: COMPLETED (exit code 0)
	Nodes: 1
	Cores per node: 4
	CPU Utilized: 06:00:00
	CPU Efficiency: 75.00% of 08:00:00 core-walltime
	Job Wall-clock time: 02:00:00
	Memory Utilized: 8.00 GB
	Memory Efficiency: 12.50% of 64.00 GB (16.00 GB/core)
EOF
FIGURES=JobID,User,State,Elapsed,AllocCPUS,CPUEff,MemEff
EXPECTED='5001|ann|COMPLETED|7200|4|75.00|12.50'
seff_with() { sed "$@" "$scratch/seff"; }
same() { assert_equal "$1" "$(figures "$FIGURES")" "$EXPECTED"; }

same "seff's text" <"$scratch/seff"
seff_with 's/^/> > /; s/$/\r/' | same 'quoted in mail'
seff_with -E 's/^([^:]*:)/- **\1**  /' | same 'as a list with bold labels'
seff_with 's/^Memory Eff.*/\x1b[32m&\x1b[0m/; s/75.00%/\x1b[01;31m\x1b[K&\x1b[m\x1b[K/' | same 'with colour codes'
seff_with -E 's/^([^:]*:)(.*)/<p><b>\1<\/b>\2<\/p>/' | same 'in HTML'
tr '\n' '\r' <"$scratch/seff" | same 'with CR alone'
seff_with '1i $ seff 5001' | tr '\n' ' ' | same 'without its line breaks'
seff_with -e '1i Subject: Slurm Job_id=5001 Name=fit Ended, Run time 02:00:00, COMPLETED, ExitCode 0' \
	-e "\$a Job consumed 4.27 billing units\nCPU Efficiency: is that good?" | same "in a job's e-mail"
"$JEFF" --from-sacct "$scratch/seff" 2>&1 | same "jeff's own report"
"$JEFF" --from-sacct "$scratch/seff" --debug 2>&1 | same "jeff's own report with --debug"
seff_with -e '1i Memory Utilized: 8.00 GB' -e "\$a CPU Efficiency: 75.00% is low" | same 'with its lines quoted around it'
assert_equal 'one line of each job' "$(printf 'CPU Efficiency: %s.00%% of 01:00:00 core-walltime\n' 50 25 | figures CPUEff)" $'50.00\n25.00'
for label in Cluster Nodes Cores 'CPU Utilized' 'CPU Efficiency' 'Job Wall' 'Memory Utilized'; do
	seff_with "/^$label/d" | same "without the line '$label', which the others imply"
done
assert_equal 'several jobs keep their order, and lend each other nothing' \
	"$({ seff_with '/^Memory/d'; seff_with '1,3d; /^CPU/d'; seff_with 's/5001/4000/'; } | figures JobID,CPUEff,MemEff | cut -d'|' -f2-)" \
	$'75.00|\n|12.50\n75.00|12.50'
assert_equal 'cores per node is rounded down, and the times tell' \
	"$(seff_with 's/Nodes: 1/Nodes: 3/; s/node: 4/node: 1/' | figures AllocCPUS,MemEff,NodeMemEff,Findings)" '4|12.50||'
assert_equal "seff's zeros are unknown" \
	"$(seff_with 's/06:00:00/00:00:00/; s/75.00%/0.00%/; s/ 8.00 GB/ 0.00 MB/; s/12.50%.*/0.00% of 16.00 B/' | figures JobID,CPUEff,MemUsed,AllocMem)" '5001|||'
assert_contains 'a figure that is cut short is refused' "$(seff_with 's/ 8.00 GB/ 8./' | report)" 'line 10: the figure'
assert_contains 'the limit on each of several nodes is their share' \
	"$(seff_with 's/COMPLETED/OUT_OF_MEMORY/; s/Nodes: 1/Nodes: 2/; s/node: 4/node: 2/' | report)" '32.00 GB per node'
assert_contains 'a running job has only floors' "$(seff_with 's/COMPLETED.*/RUNNING/' | figures Findings)" incomplete

estimate=$(seff_with 's/ 8.00 GB/& (estimated maximum)/')
assert_contains 'an estimate is called one' "$(report <<<"$estimate")" "seff's figure is an estimate"
for option in --table --same-input; do
	assert_equal "an estimate lowers no memory ($option)" "$(figures JobID,AdviseMem,Findings "$option" <<<"$estimate" | grep -cE '^5001\|(68719476736)?\|$')" 1
done
assert_contains '--explain has the figure' "$(report --explain <"$scratch/seff")" "seff's figure: 8.00 GB"
assert_contains 'on several CPUs the figure may leave out steps' "$(report <"$scratch/seff")" 'is for one step'
assert_at_most 'on one CPU it is whole, and memory is lowered' \
	"$(seff_with '/^Nodes/d; s/Cores per node: 4/Cores: 1/; s/06:00:00/01:30:00/; s/08:00:00/02:00:00/; s/ (16.*//' | figures AdviseMem)" $((48 << 30))

# Real seff of every recorded release, with lines left out at random: a figure is seff's own, or unknown.
for recording in "$RECORDINGS"/*/seff.txt; do
	for seed in 0 1 2 3; do
		awk -v seed=$seed -v expected="$scratch/expected" 'BEGIN { srand(seed) }
			function end() { if (id) print id "|" state "|" cpu "|" memory >expected }
			/^Job ID/ { end(); cpu = memory = ""; print "Job ID: " (id = ++jobs); next }
			/^Array/ { next }
			/^State/ { state = $2; print; next }
			/^CPU Efficiency/ { cpu = $3 + 0 }
			/^Memory Efficiency/ { memory = $3 + 0 }
			!seed || rand() > 0.3
			END { end() }' "$recording" | figures JobID,State,CPUEff,MemEff >"$scratch/actual"
		assert_equal "${recording#"$RECORDINGS"/} with seed $seed" "$(paste -d'|' "$scratch/expected" "$scratch/actual" | awk -F'|' -v seed=$seed '
			function wrong(want, got) { return got == "" ? !seed && want > 0 : (want - got) ^ 2 > (0.011 + want * 0.005) ^ 2 }
			$1 != $5 || $2 != $6 || wrong($3, $7) || wrong($4, $8) { print }
			END { print (NR > 0 ? "read" : "empty") }')" read
	done
done

TIMES=$'JobID|User|State|Elapsed|AllocCPUS|TotalCPU\n5001|ann|COMPLETED|02:00:00|4|06:00:00\n5001.batch||COMPLETED|02:00:00|4|00:01.000\n5001.0||COMPLETED|02:00:00|4|05:59:59'
SIZES=$'JobID|MaxRSS|ReqMem|NTasks|NNodes\n5001||64G||1\n5001.0|2G||4|1\n5001.batch|4M||1|1'
printf '%s\n' "$TIMES" "$SIZES" | same 'two commands about one job'
printf '%s\n' "$SIZES" "$TIMES" | same 'in the other order'
assert_equal 'their steps count once' "$(printf '%s\n' "$TIMES" "$SIZES" "$TIMES" | figures NSteps)" 2
assert_lacks 'no column is asked for that either had' "$(printf '%s\n' "$TIMES" "$SIZES" | report | grep lacks)" TotalCPU
LIMIT=$'JobID|Timelimit\n5001|04:00:00\n5001.batch|'
assert_equal 'seff above sacct' "$(seff_with "\$r /dev/stdin" <<<"$LIMIT" | figures CPUEff,MemEff,TimeEff,Findings)" '75.00|12.50|50.00|'
assert_equal "seff of an array's task, below sacct" \
	"$({ echo "${LIMIT//5001/4990_3}"; seff_with '1a Array Job ID: 4990_3'; } | figures JobID,CPUEff,TimeEff)" '4990_3|75.00|50.00'
assert_equal "sacct's memory comes before seff's estimate" "$(printf '%s\n' "$estimate" "${SIZES/2G/1G}" | figures CPUEff,MemEff)" '75.00|6.25'
assert_equal 'a command without -D is about the last run' \
	"$(printf '%s\n' 'JobID|State|Elapsed' '7|NODE_FAIL|00:05:00' '7|COMPLETED|00:09:00' 'JobID|MaxRSS' '7|' '7.batch|1M' | figures Elapsed,MaxRSS -D)" $'300|\n540|1048576'
assert_equal 'runs that differ are not joined' \
	"$(printf '%s\n' 'JobID|State|MaxRSS' '7|NODE_FAIL|' '7.batch|FAILED|1M' 'JobID|State' '7|COMPLETED' | figures State,MaxRSS)" 'COMPLETED|'

SSTAT=$'$ sstat -j 5001.batch -o MaxRSS,AveRSS\n    MaxRSS     AveRSS\n---------- ----------\n     2048K      2048K'
assert_equal 'sstat without JobID' "$(figures JobID,State,MemUsed <<<"$SSTAT")" '5001|RUNNING|2097152'
assert_equal 'sstat with one column' "$(figures JobID,MaxRSS <<<$'$ sstat -j 5001 -o MaxRSS\n    MaxRSS\n----------\n     2048K')" '5001|2097152'
assert_equal 'sstat with columns that jeff has no use for' \
	"$(figures MaxRSS <<<$'$ sstat --format=AveCPU,MaxRSS 5001\n    AveCPU     MaxRSS\n---------- ----------\n 00:10.000      2048K')" 2097152
assert_equal 'sstat without its command' "$(sed 1d <<<"$SSTAT" | figures MaxRSS)" 2097152
assert_equal 'a figure from before the end is not the peak' "$(printf '%s\n' "$SSTAT" '$ sacct -P' "$TIMES" | figures State,MaxRSS)" 'COMPLETED|'
assert_equal 'nor when it is quoted below' "$(printf '%s\n' "$TIMES" "$SSTAT" | figures State,MaxRSS)" 'COMPLETED|'
ENDED=$'JobID|State|Elapsed|Timelimit|AllocCPUS|NNodes|ReqMem|TotalCPU\n7|COMPLETED|02:00:00|02:30:00|1|1|64G|01:59:00\n7.batch|COMPLETED|02:00:00||1|1||01:59:00'
EARLY=$'JobID|MaxRSS\n7.batch|1G'
FINAL=$'JobID|MaxRSS\n7|\n7.batch|60G'
assert_contains "sacct's peak lowers memory" "$(printf '%s\n' "$ENDED" "${FINAL/60G/1G}" | report)" --mem=
for text in "$ENDED"$'\n'"$EARLY" "$EARLY"$'\n'"$ENDED" "${ENDED%$'\n'*}"$'\n'"$EARLY"; do
	assert_contains 'steps alone may be from sstat' "$(report <<<"$text")" 'from before the job ended'
	assert_lacks 'so they do not lower memory' "$(report <<<"$text")" --mem=
done
for text in "$EARLY"$'\n'"$FINAL" "$FINAL"$'\n'"$EARLY"; do
	assert_equal "sacct's peak comes before theirs" "$(printf '%s\n' "$text" "$ENDED" | figures MemEff)" 93.75
	assert_lacks 'and is no floor' "$(printf '%s\n' "$text" "$ENDED" | report)" 'before the job ended'
done
assert_contains 'AveRSS alone is no sign of a cluster that gathers nothing' "$(report <<<$'JobID|AveRSS\n7.0|362K')" 'needs MaxRSS'

ROWS=$'7|FAILED|00:05:00\n7.batch|FAILED|00:05:00'
for command in 'sacct -j 7 -nPo JobID,State,Elapsed' '[ann@login ~]$ sacct -P --noheader --format="JobID, State, Elapsed" -j 7' \
	$'sacct -j 7 -P -n \\\n  -o jobid%20,state -oelapsed' 'sacct -P --format JobID,State,Elapsed | grep FAILED'; do
	assert_equal "under $command" "$(printf '%s\n' "$command" "$ROWS" | figures JobID,State,Elapsed)" '7|FAILED|300'
done
assert_equal "sacct's default columns" "$(figures State,AllocCPUS <<<$'sacct -nP -j 7\n7|fit|short|lab|4|FAILED|1:0')" 'FAILED|4'
assert_equal 'a first line whose cells are blank' "$(figures MaxRSS <<<$'sacct -pno JobID,MaxRSS\n7||\n7.batch|1M|')" 1048576
assert_equal 'two commands with -n' \
	"$(printf '%s\n' 'sacct -nPo JobID,State,Elapsed' "$ROWS" 'sacct -n -o JobID,Timelimit' '7              00:10:00' | figures TimeEff)" 50.00
assert_contains 'a filter may have moved the columns' "$(printf '%s\n' 'sacct -nPo JobID,State,CPUTime | awk -f x' "$ROWS" | report)" --sacct-format

# named FORM WORDS: the text on standard input is refused with a command for job 77, and no word of -n.
named() {
	run "$JEFF" --from-sacct -
	assert_status "$1 is refused" 4
	assert_matches "$1 is named" "$err" "$2.*sacct -P -j 77 -D -o JobID"
	assert_lacks "$1 gets no hint about -n" "$err" --sacct-format
}
SCONTROL=$'JobId=77 JobName=fit\n   JobState=RUNNING Reason=None\n   RunTime=00:10:00 TimeLimit=01:00:00 TimeMin=N/A'
named scontrol 'scontrol show job' <<<"$SCONTROL"
named JSON 'sacct --json' <<<$'{\n  "jobs": [\n    {\n      "array": {\n        "job_id": 0\n      },\n      "job_id": 77,\n      "user": "ann"\n    }\n  ]\n}'
named 'JSON on one line' 'sacct --json' <<<'{"jobs":[{"array":{"job_id":0},"job_id":77}]}'
printf '%s\n' "$TIMES" "$SCONTROL" "$SIZES" | same 'scontrol between two tables is passed over'
assert_lacks 'prose gets no hint about -n' "$(report <<<'My job was slow. Why?')" --sacct-format

cat >"$scratch/site" <<-EOF
	Job ID: 5002
	State: COMPLETED (exit code 0)
	Cores: 2
	Tasks: 1
	Nodes: 1
	Job Wall-time:   25.0%  00:30:00 of 02:00:00 time limit
	CPU Efficiency:  50.0%  00:30:00 of 01:00:00 core-walltime
	Mem Efficiency:  12.5%  512.00 MB of 4.00 GB
EOF
assert_equal "a site's seff with the use beside each percentage" \
	"$(figures JobID,Elapsed,Timelimit,TotalCPU,MemUsed,MemEff <"$scratch/site")" '5002|1800|7200|1800.000|536870912|12.50'
seff_with '1s/^J//' | same 'without its first letter'
assert_equal 'the percentage confirms the CPUs of several nodes' \
	"$(seff_with 's/Nodes: 1/Nodes: 2/; s/node: 4/node: 2/; s/ of 08.*//' | figures AllocCPUS)" 4
assert_contains "seff's line for the state, alone" "$(report <<<'State: OUT_OF_MEMORY (exit code 0)')" 'Ask for more: memory'
assert_matches "Slurm's message about memory" \
	"$(report <<<'slurmstepd: error: Detected 1 oom_kill event in StepId=5003.batch.')" 'killed for memory.*sacct -P -j 5003 '
assert_matches "Slurm's message about time" \
	"$(report <<<'slurmstepd: error: *** JOB 5004 ON n1 CANCELLED AT 2026-06-01T10:00:00 DUE TO TIME LIMIT ***')" 'time limit.*sacct -P -j 5004 '

no_ids=$'State|MaxRSS\nCOMPLETED|\nCOMPLETED|1G'
assert_equal 'a table without ids is of the job that its command names' "$(figures JobID,MaxRSS <<<$'$ sacct -j 5005 -P\n'"$no_ids")" '5005|1073741824'
assert_equal 'unless it has several jobs' "$(figures JobID,State <<<$'$ sacct -j 5005 -P\n'"$no_ids"$'\nFAILED|')" $'|COMPLETED\n|FAILED'

cat >"$scratch/table" <<-EOF
	JobID            MaxRSS  MaxVMSize
	------------ ---------- ----------
	5006
	5006.batch     1048576K   2000000K
EOF
same_table() { assert_equal "$1" "$(figures JobID,MaxRSS)" '5006|1073741824'; }
table_and() { cat "$scratch/table"; printf '%s\n' "$@"; }
sed 's/^/# /' "$scratch/table" | same_table "a table in a script's comments"
sed 's/^-/- -/' "$scratch/table" | same_table 'a table in signed mail'
sed '1s/^/<pre>/; $s|$|</pre>|' "$scratch/table" | same_table 'a table in HTML'
tr -s ' ' <"$scratch/table" | same_table 'a collapsed table whose job has only an id'
table_and 'And top shows:' ' 4321 ann 20 0 119820 1828 1300 R 99.0 0.1 0:02.00 a.out' | same_table "another program's figures below"
table_and '  JOBID PARTITION  NAME USER ST  TIME  NODES' '   5007     short  fit   ann  R  2:30      2' | same_table "squeue's table below"
assert_contains 'a damaged row is refused after a remark too' "$(table_and 'and then:' '5006.0 12 34 56K 78' | report)" 'line 6: '
assert_matches "sinfo's header is not sacct's" \
	"$(table_and 'PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST' 'short*       up   infinite      1    mix n1' | report)" 'lacks [^ ]*Timelimit'
assert_equal 'a collapsed table whose ids are not first' \
	"$(figures JobID,User,MaxRSS <<<$'User JobID State MaxRSS ReqMem\nann 5008 FAILED 5G\n5008.batch FAILED 1G')" '5008|ann|1073741824'
assert_equal "seff's lines are of the job that its command names" "$(seff_with '1c $ seff 5009' | figures JobID,CPUEff)" '5009|75.00'
assert_contains 'steps without their jobs' "$(report <<<$'JobID|State|Elapsed\n1.batch|COMPLETED|00:10:00')" 'only for steps'
assert_equal 'a CPU time of many days that has lost its seconds' \
	"$(figures CPUEff,Findings <<<$'JobID|AllocCPUS|Elapsed|TotalCPU\n1|48|10:00:00|15-00:01:+\n1.batch|48|10:00:00|00:40.000\n1.0|48|10:00:00|15-00:00:+')" '75.00|'
