#!/bin/bash
# Records that never got their end: they count for no hours, cost no wait, and do not vanish.
# shellcheck source=tests/lib/recorded.sh
. "$(dirname "$0")/../lib/recorded.sh"

use_recordings
use_copy 26.05
export SLURM_CONF=$scratch/slurm.conf
echo ClusterName=alpha >"$SLURM_CONF"
now=$(date +%s)

# running ID HOURS: user1's job of 64 CPUs and a limit of two hours has seemed to run for so long.
running() {
	change_job "$1" "state = 1, time_end = 0, time_start = $now - $2 * 3600, time_suspended = 0, timelimit = 120, tres_alloc = '1=64,2=4096,4=1'"
	change "update alpha_step_table set state = 1, time_end = 0, time_start = $now - $2 * 3600 where $(steps_of "$1")"
}
change "delete from alpha_job_table where time_end = 0"
running 1001 4800
running 1002 27
running 1003 25

mkdir "$scratch/bin"
printf '#!/bin/sh\necho "$*" >>%s\n' "$scratch/sstat.calls" >"$scratch/bin/sstat"
chmod +x "$scratch/bin/sstat"
PATH=$scratch/bin:$PATH

assert_equal 'a day past the limit is the line' "$(cells JobID --where Findings=runaway 1001 1002 1003 | grep -x '[0-9]*' | xargs)" '1001 1002'
for column in Elapsed CPUTime CPUHours GPUHours IdleMemGBHours; do
	assert_equal "$column is unknown, though it is asked for alone" "$("$JEFF" -nP -o "JobID,$column" 1001 2>/dev/null)" '1001|'
done

run "$JEFF" -a -S now-1hour -s R --by cluster -nP -o Jobs,CPUHours
assert_equal 'they are counted as jobs' "${out%|*}" 3
assert_near 'but only the one that may be running has hours' "${out#*|}" $((64 * 25)) 1%
assert_contains 'and that is said' "$err" '2 runaway jobs'

for view in --table --by=user --summary; do
	run "$JEFF" -a -S now-1hour -s R $view
	assert_contains "$view says it beside its total" "$out" 'Note: 2 runaway jobs'
	given "$out" assert_equal "$view says it once" "$err" ''
	assert_lacks "$view does not count those that --filter leaves out" "$("$JEFF" -a -S now-1hour -s R $view --filter JobID=1003 2>&1)" runaway
done
assert_lacks 'nor does a table count those that --where leaves out' "$("$JEFF" -a -S now-1hour -s R --where JobID=1003 2>&1)" runaway

: >"$scratch/sstat.calls"
run "$JEFF" --wait 1001
assert_status '--wait does not wait for it' 0
assert_matches 'the report says what happened' "$out" 'Runaway: .*200 days.*sacctmgr show runawayjobs'
given "$out" assert_equal 'sstat is not asked' "$(<"$scratch/sstat.calls")" ''
assert_contains "seff's text has the time that seff gives" "$("$JEFF" --seff 1001)" 'Job Wall-clock time: 200-00:'

echo OverTimeLimit=120 >>"$SLURM_CONF"
assert_equal 'OverTimeLimit moves the line' "$(cells JobID --where Findings=runaway 1001 1002 | grep -x '[0-9]*')" 1001
echo 'PartitionName=soft Nodes=n01 OverTimeLimit=UNLIMITED' >>"$SLURM_CONF"
assert_near 'where jobs may run over for ever, none is a runaway' "$(cells Elapsed 1001)" $((4800 * 3600)) 1%
cat >"$scratch/bin/scontrol" <<'END'
#!/bin/sh
case "$*" in
*'show config') printf '%s\n' 'ClusterName = alpha' 'OverTimeLimit = 0 min' ;;
*'show partition') printf '%s\n' 'PartitionName=hard OverTimeLimit=NONE' 'PartitionName=soft OverTimeLimit=120' ;;
esac
END
chmod +x "$scratch/bin/scontrol"
if [ -e /etc/slurm/slurm.conf ] || [ -e /run/slurm/conf/slurm.conf ]; then
	skip "a partition's OverTimeLimit from the controller, since this machine has a slurm.conf"
else
	assert_equal "with no slurm.conf, the controller gives a partition's OverTimeLimit" \
		"$(SLURM_CONF='' cells JobID --where Findings=runaway 1001 1002 | grep -x '[0-9]*')" 1001
fi
rm "$scratch/bin/scontrol"

# 2020-06-15, long before any recorded job.
change_job 1004 'state = 3, time_submit = 1592179200, time_eligible = 1592179200, time_start = 1592179260, time_end = 0'
assert_equal 'an ended job with no end is in the window of its start' "$(cells JobID,Elapsed -a -S 2020-06-01 -E 2020-07-01)" '1004|'
assert_equal "and in its owner's" "$(cells JobID -u "$(cells User 1004)" -S 2020-06-01 -E 2020-07-01)" 1004
assert_equal 'and in an open window' "$(cells JobID -a -S 2020-06-01 -s CD | grep -x 1004)" 1004
run "$JEFF" -a -nP -o JobID -S 2020-07-01 -E 2020-08-01
assert_equal 'but in no later one' "$status:$out" 0:

cat >"$scratch/paste" <<-EOF
	JobID|State|Start|End|Elapsed|Timelimit|AllocCPUS
	1|RUNNING|2020-01-01T00:00:00|Unknown|200-00:00:00|02:00:00|64
	2|COMPLETED|2020-06-15T00:00:00|Unknown|34-00:00:00|02:00:00|64
	3|COMPLETED|2020-06-15T00:00:00|2020-06-15T01:00:00|01:00:00|02:00:00|4
EOF
assert_equal "in sacct's text, neither kind has hours" \
	"$("$JEFF" --from-sacct "$scratch/paste" -S 2020-06-01 -nP -o JobID,CPUHours 2>/dev/null | xargs)" '1| 2| 3|4.0000'
