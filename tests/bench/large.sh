#!/bin/bash
# large.sh [SECTION]...: ten years of a million jobs each, mostly on disk, while a real cluster keeps slurmdbd writing.
# The database is grown once, and kept under build/bench. With YEARS=1 it is a copy of bench.sh's, and fits in memory.
# TURNS says how many each side gets. For the section writes, WINDOW replaces the year.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/bench/years.sh
. "$(dirname "$0")/years.sh"
# shellcheck source=tests/bench/writes.sh
. "$(dirname "$0")/writes.sh"
enter_lab "$@"

SHAPE=even YEARS=${YEARS:-10} TURNS=${TURNS:-4}
TURN_SECONDS=5 REPORTS=200

# As at a site, and unlike in the tests, every commit waits for the disk. Direct reads keep the kernel's cache from hiding it.
set_up_large() {
	local data=$BUILD/bench/$SHAPE-$JOBS-x$YEARS
	[ -e "$data/grown" ] || grow_years "$data" || die "could not grow the database"
	megabytes=$(du -sm "$data/data/slurm_acct_db" | cut -f1)
	start_database "$data" --innodb-buffer-pool-size=$((YEARS > 1 ? megabytes / 10 : 4096))M --innodb-buffer-pool-load-at-startup=0 \
		--innodb-log-file-size=1G --innodb-file-per-table=1 --innodb-flush-method=O_DIRECT --innodb-flush-log-at-trx-commit=1 \
		--innodb-doublewrite=1 --slow-query-log --slow-query-log-file="$STATEMENTS" --long-query-time=0
	{ groupadd -g 20000 acct00 && useradd -M -u 10000 heavy; } || die "could not add users"
	export JEFF_CONF=$LAB/jeff.conf
	write_config "$JEFF_CONF" slurm_acct_db ClusterName=alpha Timeout=60
	limit_connections 0
	start_writes
	# The cluster's nodes are not those of the grown jobs, so its limits are left out of advice, as in bench.sh.
	rm /usr/bin/scontrol /usr/bin/sinfo
}

limit_connections() { sql -e "alter user $DB_USER@localhost with max_user_connections $1" || die "could not limit the connections"; }

# counted NAME: one of the server's totals.
counted() { sql -e "show global status like '$1'" | cut -f2; }

# touched DATABASE OPTION...: "ROWS PAGES_READ COLD WARM". The server has just started, and no two selections share a window.
touched() {
	local -x JEFF_CONF=$LAB/$1.conf
	local before pages warm
	write_config "$JEFF_CONF" "$1" ClusterName=alpha Timeout=60
	before=$(counted Innodb_pages_read)
	statements_during timed "$scratch/cold" "$JEFF" "${@:2}" >"$scratch/statements"
	pages=$(($(counted Innodb_pages_read) - before))
	# A listing has no fixed order.
	sort "$scratch/out" >"$scratch/$1.out"
	warm=$(seconds 5 "$JEFF ${*:2}") || exit
	echo "$(awk -v jeff="$DB_USER" '$1 == jeff { rows += $4 } END { print rows }' "$scratch/statements") $pages" \
		"$(awk '{ seconds = $2 - $1 } END { print seconds }' "$scratch/cold") $warm"
}

# timed FILE CMD...: adds a line with its start and end.
timed() {
	local began=$EPOCHREALTIME
	"${@:2}" && echo "$began $EPOCHREALTIME" >>"$1"
}

# cost WHAT OPTION...
cost() {
	local one all
	{ one=$(touched one_year "${@:2}") && all=$(touched slurm_acct_db "${@:2}"); } || exit
	echo "$one $all" | awk -v what="$1" \
		'{ printf "%-34s %8d %8d %6d %6d %7.1f %7.1f %7.1f %7.1f\n", what, $1, $5, $2, $6, $3 * 1000, $7 * 1000, $4 * 1000, $8 * 1000 }'
	[ -s "$scratch/one_year.out" ] || die "$1: there is no output"
	assert_equal "$1: the same from both" "$(cksum <"$scratch/slurm_acct_db.out")" "$(cksum <"$scratch/one_year.out")"
}

# An ordinary job of the heaviest user, from the middle of a month.
job_of() {
	sql one_year -e "select id_job from alpha_job_table force index (sacct_def2)
		where id_user = 10000 and time_end > $(date -d "$1-15" +%s) and id_array_job = 0 and state = 3 limit 1"
}

section_cost() {
	((YEARS > 1)) || die "with one year there is nothing to compare"
	printf '\n%-34s %17s %13s %15s %15s\n' "In 1 year, and in $YEARS" 'rows examined' 'pages read' 'cold, ms' 'warm, ms'
	cost 'one job' -P "$(job_of 2026-11)"
	cost 'one job, with its past runs' "$(job_of 2026-10)"
	cost "the heaviest user's week" -u heavy -S 2026-09-07 -E 2026-09-14 -P -o "$SIX"
	cost "an ordinary user's week" -u user040 -S 2026-08-03 -E 2026-08-10 -P -o "$SIX"
	cost "an account's week" -A acct31 -S 2026-07-13 -E 2026-07-20 -P -o "$SIX"
	cost "an account's month" -A acct07 -S 2026-04-01 -E 2026-05-01 -P -o "$SIX"
	cost "a small account's month" -A acct48 -S 2026-05-01 -E 2026-06-01 -P -o "$SIX"
	cost "another account's year" -A acct47 -S 2026-01-01 -E 2027-01-01 -P -o "$SIX"
	cost "a rare user's year" -u rare -S 2026-01-01 -E 2027-01-01 -P -o "$SIX"
	cost 'one task of a 50,000-task array' -P 1002_777
	cost 'a month of all users' -a -S 2026-06-01 -E 2026-07-01 -P -o "$SIX"
}

# again_and_again NAME CMD...: for a turn, noting how long each run took.
again_and_again() {
	local until=$((${EPOCHREALTIME/./} + TURN_SECONDS * 1000000))
	while ((${EPOCHREALTIME/./} < until)); do timed "$scratch/$1.runs" "${@:2}" >/dev/null || return; done
}

# beside WHAT NAME
beside() { writes_row "beside $1 ($(awk '{ all += $2 - $1 } END { printf "%.2f", all / NR }' "$scratch/$2.runs") s)" "$2"; }

# both_ways NAME TURN OPTION...: a turn of jeff, and one with a single connection. The second finds more in memory, so they alternate.
both_ways() {
	local limit
	for limit in $(($2 % 2)) $((1 - $2 % 2)); do
		limit_connections "$limit"
		turn "$1$limit" again_and_again "$1$limit" "$JEFF" "${@:3}" -P -o "$SIX"
	done
	limit_connections 0
}

section_writes() {
	local window condition number
	read -ra window <<<"${WINDOW:-$YEAR}"
	condition="j.time_end>=$(date -d "${window[1]}" +%s) AND j.time_end<$(date -d "${window[3]}" +%s)"
	# Only where the data fits is there anything to warm.
	((YEARS > 1)) || "$JEFF" -a "${window[@]}" -P >/dev/null
	for number in $(seq "$TURNS"); do
		turn alone sleep $TURN_SECONDS
		both_ways all "$number" -a "${window[@]}"
		both_ways account "$number" -A acct07 "${window[@]}"
	done
	turn bare again_and_again bare "$FLOOR" "$DB_SOCKET" "$DB_USER" "$DB_PASSWORD" slurm_acct_db "$(bare_query "$condition")"
	writes_heading "slurmdbd's writes, ${window[*]}"
	writes_row alone alone
	beside "all users' listing" all0
	beside 'it on one connection' all1
	beside 'its bare query' bare
	beside "an account's listing" account0
	beside 'it on one connection' account1
}

# reports DIR ID...: all start together, when the gate opens. Each leaves its output, its warnings and, if it succeeds, its times.
reports() {
	local id gate
	mkdir "$1" && exec {gate}>"$1/gate" && flock "$gate" || return
	for id in "${@:2}"; do
		{ exec {gate}>&- && flock -s "$1/gate" true && timed "$1/times" "$JEFF" "$id" >"$1/$id.out" 2>"$1/$id.err"; } &
	done
	flock -u "$gate"
	wait
}

# crowd NAME FROM: reports on jobs that nobody has read yet, which must all be as they are one at a time.
crowd() {
	local dir=$scratch/$1-$2 ids id refused
	mapfile -t ids < <(sql slurm_acct_db -e "select id_job from alpha_job_table force index (rollup2)
		where time_end > $(date -d "$2" +%s) and id_array_job = 0 and state = 3 and id_job % 20 = 0 limit $REPORTS")
	refused=$(counted Aborted_connects)
	turn "$1" reports "$dir" "${ids[@]}"
	echo "$(($(counted Aborted_connects) - refused)) $(cat "$dir"/*.err | grep -c 'using sacct')" >>"$scratch/$1.refused"
	for id in "${ids[@]}"; do "$JEFF" "$id" | cmp -s - "$dir/$id.out" || echo "$id"; done >"$dir/different"
	assert_equal "$1: reports that succeeded" "$(wc -l <"$dir/times")" $REPORTS
	assert_equal "$1: reports that differ" "$(wc -l <"$dir/different")" 0
}

# crowd_rows WHAT NAME
crowd_rows() {
	writes_row "$1" "$2"
	echo "  ms for a report, 50% 95% most: $(awk '{ print "- -", $2 - $1 }' "$scratch/$2"-*/times | percentiles '50 95 100');" \
		"$(awk '{ refused += $1; left += $2 } END { print refused " refused logins, " left " turned to sacct" }' "$scratch/$2.refused")"
}

# As the guide installs it, so that a report which gets no connection turns to sacct.
section_crowd() {
	grep -v '^ClusterName\|^Timeout' "$JEFF_CONF" | cat - <(echo PrivateData=none) | install -m 600 /dev/stdin /etc/slurm/jeff-db.conf
	local -x JEFF_CONF=''
	local day
	for day in $(seq 1 5 $((5 * TURNS))); do
		turn quiet sleep 2
		crowd open "2026-02-01+${day}days"
		limit_connections 20
		crowd capped "2026-03-01+${day}days"
		limit_connections 0
	done
	writes_heading "slurmdbd's writes, $REPORTS reports at once"
	writes_row 'with none' quiet
	crowd_rows "with the server's $(sql -e 'select @@max_connections') connections" open
	crowd_rows "with the guide's 20" capped
}

set_up_large
echo "$((JOBS * YEARS)) jobs in $megabytes MB, a buffer pool of $(sql -e 'select @@innodb_buffer_pool_size >> 20') MB, $(nproc) cores," \
	"$(sql -e 'select version()'), $(sacct -V)."
[ $# -gt 0 ] || set -- cost writes crowd
for section; do "section_$section"; done
