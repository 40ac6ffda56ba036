#!/bin/bash
# Advice for gathered jobs lowers an array's request only if the source has no task of it but those that were chosen.
# shellcheck source=tests/lib/recorded.sh
. "$(dirname "$0")/../lib/recorded.sh"
# shellcheck source=tests/lib/invented.sh
. "$ROOT/tests/lib/invented.sh"

FEBRUARY=(-S 2024-02 -E 2024-03)

# array ID DAY...: a task on each day, with 1 of 16 CPUs busy. Day 32 is 1 February 2024.
array() {
	local task=0 day
	for day in "${@:2}"; do invent "$1_$((++task))" name=align day="$day" cpus=16 cpu=3000; done
}

# submitted DATE: gives every job that time.
submitted() { sed -i "1s/\$/|Submit/; 2,\$s/\$/|$1T00:00:00/" "$INVENTED"; }

# advises WHAT CPUS OPTION...: all three views agree.
advises() {
	local lowered=$(($2 == 1))
	assert_equal "$1: --by rule" "$(invented --by rule -nP -o AdviseCPUs "${@:3}" 2>/dev/null)" "$2"
	for view in --summary --digest; do
		run invented $view "${@:3}"
		assert_equal "$1: $view" "$status $(grep -c 'Next time.*--cpus-per-task=1 ' <<<"$out")" "0 $lowered"
	done
}

array 10 33 34 35
array 20 40 41
submitted 2024-02-01
advises 'arrays inside a closed window' 1 "${FEBRUARY[@]}"
advises 'a filter that every task passes' 1 --filter 'CPUEff<10'
advises 'one that cuts an array' 16 --filter 'JobID!=20_2'
advises 'an end that cuts one' 16 -S 2024-02 -E 2024-02-10
advises 'an end between the two' 1 -S 2024-02 -E 2024-02-08
advises 'a start that cuts one' 16 -S 2024-02-03 -E 2024-03
advises 'a text that may lack what came before its start' 16 -S 2024-02-02 -E 2024-03
echo '20_[3-9]|align||user1|PENDING|0:0|Unknown|Unknown|00:00:00|01:00:00|1|None assigned||16|4Gn|00:00:00||2024-02-01T00:00:00' >>"$INVENTED"
advises 'tasks that have yet to start' 16 "${FEBRUARY[@]}"

use_recordings
use_copy 24.11-cgroup
id=$(id_of array)
tasks="id_array_job = $id"
# Each task succeeds, in about half an hour of its ten.
change "update alpha_job_table set state = 3, exit_code = 0, timelimit = 600, time_start = time_start - 1800 where $tasks;
	update alpha_step_table set state = 3, exit_code = 0, time_start = time_start - 1800
		where job_db_inx in (select job_db_inx from alpha_job_table where $tasks)"
last=$(sql "$DATABASE" -e "select max(time_end) from alpha_job_table where $tasks")
raw=$(sql "$DATABASE" -e "select min(id_job) from alpha_job_table where $tasks and id_job != $id")
whole=$(if_it_works "$JEFF" --advise "$id")
assert_contains 'the array gets advice' "$whole" --time=
assert_equal "a task's raw id stands for its array too" "$(if_it_works "$JEFF" --advise "$raw")" "$whole"
run "$JEFF" --advise "$id" 999999
assert_equal 'with an id missing there is none' "$status $out" '2 '
advised_until() { cells AdviseTime --by array --where "Array=$id" -a -S 2020-01 -E "$(date -d "@$1" +%FT%T)"; }
assert_at_most 'the database shows an array to be whole' "$(advised_until $((last + 1)))" 18000
assert_equal 'and not if its last task ended a second too late' "$(advised_until "$last")" 36000
