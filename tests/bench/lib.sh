# shellcheck shell=bash disable=SC2034 # the variables are for the scripts
# Sourced by the benchmarks: the grown database, and ways to time a command and print the result.
# A script calls `enter_lab "$@"` and then `set_up`.

# shellcheck source=tests/lib/slurm.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/slurm.sh"

SHAPE=${SHAPE:-even} JOBS=${JOBS:-1000000}
FLOOR=$BUILD/bench/floor
SIX=JobID,User,State,Elapsed,CPUEff,MemEff
# What sacct must be asked for to give those six, and the default columns.
SIX_FIELDS=JobID,User,State,Elapsed,AllocCPUS,TotalCPU,AllocTRES,TRESUsageInTot
ALL_FIELDS=$SIX_FIELDS,Cluster,ExitCode,NNodes,NodeList,NTasks,Timelimit,ReqCPUS,ReqMem,Start,End,TRESUsageInMax,TRESUsageInMin
MONTH='-S 2026-06-01 -E 2026-07-01' YEAR='-S 2026-01-01 -E 2027-01-01'
IN_MONTH='j.time_end>=1780272000 AND j.time_end<1782864000' IN_YEAR='j.time_end>=1767225600 AND j.time_end<1798761600'
SIX_COLUMNS=j.job_db_inx,id_job,id_array_job,id_array_task,array_task_str,het_job_id,het_job_offset,id_user,time_submit
SIX_COLUMNS+=,j.state,j.time_start,j.time_end,j.time_suspended,j.nodes_alloc,j.tres_alloc,mem_req,a.user
SIX_COLUMNS+=,id_step,s.state,task_cnt,user_sec,user_usec,sys_sec,sys_usec,tres_usage_in_tot,tres_usage_in_max

grow() {
	local part loaders=() client=(sql --binary-mode --default-character-set=latin1 slurm_acct_db)
	echo "Growing a database of $JOBS jobs, once; this takes a minute or two."
	load_recording 22.05 slurm_acct_db &&
		sql slurm_acct_db -e "$(printf 'truncate alpha_%s_table;' assoc job step suspend)" || return
	for part in jobs steps; do
		"$BUILD/bench/grow" "$JOBS" "$SHAPE" $part | "${client[@]}" &
		loaders+=($!)
	done
	wait "${loaders[0]}" && wait "${loaders[1]}" &&
		sql slurm_acct_db -e 'analyze table alpha_job_table, alpha_step_table, alpha_assoc_table' >/dev/null
}

set_up() {
	local data=$BUILD/bench/$SHAPE-$JOBS
	start_database "$data" --innodb-buffer-pool-size=4G --innodb-log-file-size=1G --innodb-file-per-table=1
	[ -e "$data/grown" ] || { grow && : >"$data/grown"; } || die "could not grow the database"
	# Installed files start a little faster than those that the linker has just written.
	install -D -t "$BUILD/bench/installed" "$JEFF" "$FLOOR" || die "could not install the programs"
	JEFF=$BUILD/bench/installed/${JEFF##*/} FLOOR=$BUILD/bench/installed/floor
	start_accounting
	# No controller runs here, so advice that needs the limits would only wait for one. The lab's /usr is its own.
	rm /usr/bin/scontrol /usr/bin/sinfo
	# As by default, no scripts are stored. One row shows what they cost.
	sed -i /^AccountingStoreFlags/d /etc/slurm/slurm.conf
	{ groupadd -g 20000 acct00 && useradd -M -u 10000 heavy && useradd -M -u 10499 rare; } || die "could not add users"
	export JEFF_CONF=$LAB/jeff.conf
	write_config "$JEFF_CONF" slurm_acct_db ClusterName=alpha
	"$FLOOR" "$DB_SOCKET" "$DB_USER" "$DB_PASSWORD" slurm_acct_db "$(bare_query "$IN_YEAR")" || die "the bare query failed"
}

bare_query() {
	echo "SELECT $SIX_COLUMNS FROM alpha_job_table j LEFT JOIN alpha_assoc_table a ON a.id_assoc=j.id_assoc" \
		"LEFT JOIN alpha_step_table s ON s.job_db_inx=j.job_db_inx WHERE $1"
}

# seconds RUNS COMMAND: the median, with the output going through a pipe to nowhere.
seconds() {
	hyperfine -N --style none --output pipe --warmup $(($1 / 10)) --runs "$1" --export-csv "$scratch/times" -n it "$2" 2>"$scratch/err" ||
		die "$2: $(<"$scratch/err")"
	awk -F, 'NR == 2 { print $4 }' "$scratch/times"
}

bare() { seconds "$1" "$FLOOR $DB_SOCKET $DB_USER $DB_PASSWORD slurm_acct_db '$(bare_query "$2")'"; }

# row WHAT JEFF [BARE [SACCT]]
row() {
	awk -v what="$1" -v jeff="$2" -v bare="${3:-}" -v sacct="${4:-}" '
		function time(s) { return s == "" ? "-" : s < 0.1 ? sprintf("%.2f ms", s * 1000) : sprintf("%.2f s", s) }
		BEGIN { printf "%-42s %9s %9s %9s %9s %9s\n", what, time(jeff), time(bare),
			bare == "" ? "-" : sprintf("%.2f", jeff / bare), time(sacct), sacct == "" ? "-" : sprintf(sacct < 2 * jeff ? "%.2f" : "%.1f", sacct / jeff) }'
	pass
}

heading() { printf '\n%-42s %9s %9s %9s %9s %9s\n' "$1" jeff bare jeff/bare sacct sacct/jeff; }

peak_megabytes() { /usr/bin/time -f %M "$@" 2>&1 >/dev/null | awk 'END { printf "%.0f MB", $1 / 1024 }'; }

# median_in_turns FIRST SECOND ARGUMENT...: the two times of the turn whose ratio is the median.
# The two take short turns, so that a drift in the machine's speed falls on both alike.
median_in_turns() {
	local _ turns=${TURN_COUNT:-31}
	for _ in $(seq "$turns"); do echo "$("$1" "${@:3}") $("$2" "${@:3}")"; done |
		awk '{ print $1 / $2, $1, $2 }' | sort -g | sed -n "$(((turns + 1) / 2))s/^[^ ]* //p"
}

# peak WHAT OPTION...
peak() {
	/usr/bin/time -f %M -o "$scratch/peak" "$JEFF" "${@:2}" >/dev/null 2>"$scratch/err" || die "$1: $(<"$scratch/err")"
	printf '%-52s %4d MB\n' "$1" $((($(<"$scratch/peak") + 512) / 1024))
	pass
}
