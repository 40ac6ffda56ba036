# shellcheck shell=bash disable=SC2154 # scratch is from check.sh
# Sourced after lib.sh: a cluster that keeps slurmdbd writing, and what the server's log of every statement says of it.

STATEMENTS=$LAB/statements
# Above every id in the grown database.
FIRST_NEW_ID=62000000

# slurmdbd would otherwise begin by totalling all the hours since it last ran.
forget_earlier_runs() {
	sql slurm_acct_db -e "delete j, s from alpha_job_table j left join alpha_step_table s using (job_db_inx) where id_job >= $FIRST_NEW_ID;
		create table if not exists alpha_last_ran_table (hourly_rollup bigint, daily_rollup bigint, monthly_rollup bigint);
		truncate alpha_last_ran_table; insert into alpha_last_ran_table values (unix_timestamp(), unix_timestamp(), unix_timestamp())"
}

jobs_stored() { sql slurm_acct_db -e "select count(*) from alpha_job_table where id_job >= $FIRST_NEW_ID and time_end > 0"; }
jobs_are_coming() { (($(jobs_stored) > 20)); }

# One endless array of the shortest jobs, a few at a time.
start_writes() {
	forget_earlier_runs || die "could not remove the last run's jobs"
	sed -i -E '/^(AccountingStoreFlags|AccountingStorageEnforce|JobAcctGatherFrequency|PrologFlags|FirstJobId)=/d' /etc/slurm/slurm.conf
	printf '%s\n' "FirstJobId=$FIRST_NEW_ID" MaxArraySize=100000 MaxJobCount=200000 MinJobAge=10 >>/etc/slurm/slurm.conf
	start_accounting
	start_cluster
	submit root "--array=1-99999%${JOBS_AT_ONCE:-12} --output=/dev/null" : >/dev/null || die "could not submit the jobs"
	PAUSE=1 retry jobs_are_coming || exit
}

jeff_has_left() { [ "$(sql -e "select count(*) from information_schema.processlist where user = '$DB_USER'")" = 0 ]; }

# statements_during CMD...: for each that ended meanwhile, "ACCOUNT VERB SECONDS ROWS_EXAMINED".
statements_during() {
	local from
	from=$(stat -c %s "$STATEMENTS")
	"$@" >"$scratch/out" 2>"$scratch/err" || die "$*: $(<"$scratch/err")"
	# The server logs a statement only after it has sent the answer.
	retry jeff_has_left || exit
	tail -c +$((from + 1)) "$STATEMENTS" | awk '
		$2 == "User@Host:" { account = $3; sub(/\[.*/, "", account) }
		$2 == "Query_time:" { seconds = $3; rows = $9 }
		account && !/^(#|SET timestamp|use )/ { sub(/;/, "", $1); print account, tolower($1), seconds, rows; account = "" }'
}

# turn NAME CMD...: adds slurmdbd's statements, jobs and seconds during CMD to those kept under NAME.
turn() {
	local began=$EPOCHREALTIME before
	before=$(jobs_stored)
	statements_during "${@:2}" >"$scratch/turn"
	# A commit that follows another has nothing to write.
	awk '$1 == "slurm" { if ($2 != "commit" || last != "commit") print; last = $2 }' "$scratch/turn" >>"$scratch/$1.statements"
	echo "$(($(jobs_stored) - before)) $began $EPOCHREALTIME" >>"$scratch/$1.turns"
}

writes_heading() {
	printf '\n%-42s %7s %21s %28s %10s\n' "$1" '' 'statements, ms' 'commits, ms' 'ms in all'
	printf '%-42s %7s %7s%7s%7s %7s%7s%7s%7s %10s\n' '' jobs/s 50% 95% 99% 50% 95% 99% most 'a job'
}

# percentiles 'PERCENT...': of the third column, in milliseconds.
percentiles() {
	sort -gk3,3 | awk -v wanted="$1" '{ seconds[NR] = $3 }
		END { for (i = 1; i <= split(wanted, percent); i++) printf " %6.2f", 1000 * seconds[int((NR * percent[i] + 99) / 100)]; exit !NR }'
}

# writes_row WHAT NAME
writes_row() {
	local kept=$scratch/$2 statements commits
	{ statements=$(grep -v ' commit ' "$kept.statements" | percentiles '50 95 99') &&
		commits=$(grep ' commit ' "$kept.statements" | percentiles '50 95 99 100'); } || die "slurmdbd wrote nothing $1"
	awk -v what="$1" -v times="$statements $commits" 'NR == FNR { jobs += $1; seconds += $3 - $2; next } { busy += $3 }
		END { printf "%-42s %7.1f %s %10.2f\n", what, jobs / seconds, times, jobs ? 1000 * busy / jobs : 0 }' "$kept.turns" "$kept.statements"
	pass
}
