#!/bin/bash
# What people type in haste, and the report on a narrow terminal.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"
. "$ROOT/tests/lib/mariadb.sh"
. "$ROOT/tests/lib/invented.sh"
use_recordings

invent 1001 cpus=8 cpu=3000 held=100 limit=86400
invent 1002_7
cd "$scratch" && touch job.o1001 || exit
for pair in align-1001.log:1001 call_1002_7.out:1002_7 logs/2024/chr12.1001.err:1001 job.o1001:1001; do
	assert_equal "the file ${pair%:*}" "$(invented -nPo JobID "${pair%:*}")" "${pair#*:}"
done
for name in run-20240101-1001.log sample_12_1001.out align.log align-1001; do
	run invented "$name"
	assert_contains "no guess at $name" "$status $err" "1 jeff: '$name' is not a job id"
done
touch job.sh
while IFS='|' read -r typed hint; do
	# shellcheck disable=SC2086 # several words
	run invented $typed
	assert_contains "'$typed' is shown the way" "$status $err" "$hint"
done <<'END'
job.sh|give a script to --patch, saved output to --from-sacct
--advise snakemake|as in --advise=snakemake
--digest --json|--digest has no columns, and no format but --html
--advise --json 1001|--advise has no columns or formats
END
assert_equal "sacct's -X" "$(invented -X -nPo JobID 1001)" 1001

piped=$(COLUMNS=60 invented 1001)
shown=$(COLUMNS=60 script -qec "'$JEFF' --color=never --config defaults.conf --from-sacct '$INVENTED' 1001 2>/dev/null" /dev/null | tr -d '\r')
assert_contains 'a terminal wraps the report' "$shown" $'\n  '
assert_lacks 'a pipe does not' "$piped" $'\n  '
assert_equal 'the words are the same' "${shown//$'\n  '/ }" "$piped"
given "$shown" assert_equal 'only options overrun the line' "$(grep -v -e ' --' <<<"$shown" | awk 'length > 60')" ''
assert_contains 'and they stay together' "$shown" "$(grep -o 'Next time: .*--time=[0-9:]*' <<<"$piped" || echo none)"

run invented -u usr1
assert_contains 'a mistyped name, in saved text' "$err" "did you mean 'user1'?"

write_config site.conf "$(recording_db 22.05)" ClusterName=alpha
listed() { "$JEFF" --config site.conf -S 2000-01-01 -nPo JobID "$@"; }
while read -r option noun typed meant; do
	run listed -a "$option" "$typed"
	assert_equal "a mistyped $noun" "$status:$out:$err" "0::jeff: found no job with $noun '$typed'; did you mean '$meant'?"
done <<'END'
-u user usr1 user1
-A account phisics physics
-r partition cpuu cpu
-q QOS nromal normal
END
run listed -a -r nothing-like-it
assert_contains 'a name like no other' "$err" "partition 'nothing-like-it'; check the spelling"
run listed -a -r cpu,cpuu -E 2100-01-01
given "$out" assert_equal 'nothing is said beside a result' "$err" ''
run listed -a -r cpu -q Normal -A phisics
assert_equal 'nor of a name that is right' "$(cut -d' ' -f6 <<<"$err")" account

mkdir empty-queue && ln -s /bin/true empty-queue/squeue
PATH=$PWD/empty-queue:$PATH SLURM_CLUSTER_NAME=alpha run listed --watch 60
assert_contains "seconds that are taken for a job" "$status $err" "2 jeff: job 60 not found on cluster alpha; check the id and -M, and join seconds"

forget_jobs
invent 1 elapsed=200 limit=86400 held=100
assert_contains 'a short trial is not told to keep a request that --advise lowers' "$(invented --explain 1)" 'One run this short says little'

forget_jobs
invent 1 cpus=8
invent 2 cpus=8 cpu=9000 day=2 elapsed=3500
assert_contains 'idle CPUs that stay have a reason' "$(invented 2)" 'Not lowered: another run kept the CPUs busy'
run invented --history 2
assert_contains 'a success is compared with earlier ones' "$out" 'Idler: '
invent 3 cpus=8 day=3 elapsed=600 state=FAILED exit=1:0
assert_lacks 'a run that broke off is not called unchanged' "$(invented --history 3)" 'nothing of note'
