# shellcheck shell=bash
# Sourced after lib.sh: many years of jobs, made of the one year that grow.c writes.
# 2026 stays the last year and keeps its job ids, as if they had just wrapped. The database one_year has it alone, to compare with.

# shifted_columns TABLE YEARS_BACK: the list for a SELECT. A job that had not ended by the end of a past year is cancelled there.
shifted_columns() {
	local column seconds=$(($2 * 365 * 86400)) ids=$(((YEARS - $2) % YEARS * (JOBS + 1000)))
	for column in $(sql one_year -e "show columns from $1" | cut -f1); do
		case $2:$1:$column in
		*:job_db_inx) echo "$column + $(((YEARS - 1 - $2) * JOBS))" ;;
		0:*) echo "\`$column\`" ;;
		*:alpha_job_table:state) echo 'if(time_end, state, 4)' ;;
		*:alpha_job_table:time_end) echo "if(time_end, time_end, 1798761599) - $seconds" ;;
		*:id_job | *:id_array_job) echo "if($column, $column + $ids, 0)" ;;
		*:mod_time | *:time_submit | *:time_eligible | *:time_start | *:time_end) echo "if($column, $column - $seconds, 0)" ;;
		*) echo "\`$column\`" ;;
		esac
	done | paste -sd,
}

# definition DATABASE TABLE
definition() { sql --raw "$1" -e "show create table $2" | sed 's/ AUTO_INCREMENT=[0-9]*//'; }

# Rows go in by the order of their keys, and the other indexes are sorted afterwards, which is several times faster than keeping them.
repeat_table() {
	local back indexes
	indexes=$(definition one_year "$1" | grep -E '^  (UNIQUE )?KEY')
	sql slurm_acct_db -e "rename table $1 to one_year.$1_full; drop table one_year.$1; rename table one_year.$1_full to one_year.$1;
		create table $1 like one_year.$1; alter table $1 $(awk -F'`' '{ print "drop key `" $2 "`" }' <<<"$indexes" | paste -sd,)" || return
	for ((back = YEARS - 1; back >= 0; back--)); do
		sql slurm_acct_db -e "set transaction isolation level read uncommitted;
			insert into $1 select $(shifted_columns "$1" $back) from one_year.$1" || return
	done
	sql slurm_acct_db -e "alter table $1 ${indexes//  /add }; analyze table $1" >/dev/null &&
		[ "$(definition slurm_acct_db "$1")" = "$(definition one_year "$1")" ]
}

repeat_year() {
	local table
	sql -e 'create database one_year' || return
	for table in $(sql slurm_acct_db -e 'show tables'); do
		sql -e "create table one_year.\`$table\` like slurm_acct_db.\`$table\`" || return
		[[ $table = alpha_job_table || $table = alpha_step_table ]] ||
			sql -e "insert into one_year.\`$table\` select * from slurm_acct_db.\`$table\`" || return
	done
	repeat_table alpha_job_table && repeat_table alpha_step_table
}

# grow_years DIR: starts from a copy of bench.sh's database, which it grows first if need be.
grow_years() {
	local year=$BUILD/bench/$SHAPE-$JOBS fast=(--innodb-buffer-pool-size=4G --innodb-log-file-size=1G --innodb-file-per-table=1)
	if [ ! -e "$year/grown" ]; then
		start_database "$year" "${fast[@]}"
		grow && : >"$year/grown" && stop_mariadb || return
	fi
	rm -rf "$1" && mkdir "$1" && cp -r "$year/data" "$1" || return
	if ((YEARS > 1)); then
		echo "Repeating it for $YEARS years, once; ten million jobs take about six minutes and 30 GB."
		# Indexes that grew row by row are about three quarters full.
		start_database "$1" "${fast[@]}" --innodb-sort-buffer-size=64M --innodb-fill-factor=75
		repeat_year && stop_mariadb || return
	fi
	: >"$1/grown"
}
