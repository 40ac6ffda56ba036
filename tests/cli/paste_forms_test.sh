#!/bin/bash
# The same jobs as people paste, mail and save them: the same figures, or a message that names the cause.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"

COLUMNS_GIVEN=JobID,JobName,User,State,ExitCode,Start,Elapsed,Timelimit,NNodes,NTasks,AllocCPUS,ReqMem,TotalCPU,MaxRSS
cat >"$scratch/parsable" <<-EOF
	${COLUMNS_GIVEN//,/|}
	1100800|my job|ann|CANCELLED by 5001|0:0|2026-06-13T12:00:00|01:40:00|02:00:00|2||8|16G|06:40:00|
	1100800.batch|batch||CANCELLED|0:15|2026-06-13T12:00:00|01:40:00||1|1|4||00:00.400|4096K
	1100800.0|solve||CANCELLED|0:15|2026-06-13T12:00:05|01:39:55||2|1|8||06:40:00|4G
	1100801_7|fit|bob|OUT_OF_MEMORY|0:125|2026-06-13T13:00:00|00:10:00|1-00:00:00|1||1|4000M|09:00.000|
	1100801_7.batch|batch||OUT_OF_MEMORY|0:125|2026-06-13T13:00:00|00:10:00||1|1|1||09:00.000|3000M
EOF
FIGURES=JobID,User,State,ExitCode,Start,Elapsed,TimeEff,AllocCPUS,CPUEff,MemEff,NSteps
EXPECTED='1100800|ann|CANCELLED|0:0|2026-06-13T12:00:00+00:00|6000|83.33|8|50.00|25.00|2
1100801_7|bob|OUT_OF_MEMORY|0:125|2026-06-13T13:00:00+00:00|600|0.69|1|90.00|75.00|1'

# in_columns WIDTH...: as sacct lays them out; a negative width is flush left.
in_columns() {
	awk -F'|' -v list="$*" 'BEGIN { split(list, widths, " ") }
		function cell(text, width, room) {
			room = width < 0 ? -width : width
			printf "%" width "s ", (length(text) > room ? substr(text, 1, room - 1) "+" : text)
		}
		{ for (i = 1; i <= NF; i++) cell($i, widths[i]); print "" }
		NR == 1 { for (i = 1; i <= NF; i++) { dashes = sprintf("%" widths[i] "s ", ""); gsub(/ /, "-", dashes); printf "%s ", substr(dashes, 2) }; print "" }'
}
in_columns -12 10 9 10 8 19 10 10 8 8 10 10 10 10 <"$scratch/parsable" >"$scratch/fixed"
tr '|' , <"$scratch/parsable" >"$scratch/csv"

show() { run "$JEFF" --from-sacct - -nP -o "$@"; }

# same DESCRIPTION [OPTION]...: the text is on standard input.
same() {
	show "$FIGURES" "${@:2}"
	assert_equal "$1" "$status:$out$err" "0:$EXPECTED"
}

# refused DESCRIPTION MESSAGE [OPTION]...
refused() {
	show "$FIGURES" "${@:3}"
	assert_equal "$1: no figures" "$status:$out" 4:
	assert_contains "$1" "$err" "$2"
}

in_a_ticket() {
	printf '%s\n' 'Hello, job 1100800 failed at 12:00, after 2 hours.' '' 'ann@login:~$ sacct -j 1100800 -o JobID,State | cat' \
		"$(cat)" 'ann@login:~$ seff 1100800' 'CPU Efficiency: 50.00% of 13:20:00 core-walltime' 'Memory Utilized: 4.00 GB' '' \
		'  JOBID PARTITION  NAME USER ST  TIME NODES NODELIST(REASON)' '1100900       cpu   fit  ann  R 12:00     1 n01'
	printf '%s\n' 'Thanks' '-- ' 'Ann, room 101' '555 1234'
}

# The name of this column is also a state, which must not make the header look like a damaged job.
sed '1s/$/|Suspended/; 2,$s/$/|00:00:00/' "$scratch/parsable" >"$scratch/suspended"
sed "/\.0/i $(head -n 1 "$scratch/suspended")" "$scratch/suspended" | same 'a repeated header with a Suspended column'

for form in parsable fixed csv; do
	text=$scratch/$form
	same "$form" <"$text"
	in_a_ticket <"$text" | same "$form in a ticket"
	{ cat "$text" && printf '%s\n' '' Thanks '-- ' 'On Monday, 15 June 2026, Bob wrote:' '555 1234'; } | same "$form before a signature"
	in_a_ticket <"$text" | sed 's/^/> > /' | same "$form quoted twice"
	sed 's/^/>/; s/ *$/\r/' "$text" | same "$form with CRLF and tight quoting"
	sed G "$text" | same "$form with blank lines"
	sed 's/^/    /' "$text" | same "$form indented"
	sed '1s/.*/\L&/' "$text" | same "$form with a header in lower case"
	sed 's/AllocCPUS/    NCPUS/' "$text" | same "$form with an alias"
	printf '\xef\xbb\xbf%s' "$(<"$text")" | same "$form with a BOM and no last newline"
	{ cat "$text" && sed 's/^/> /' "$text"; } | same "$form and its quotation" -D
	sed "/\.0/i $(head -n 1 "$text")" "$text" | same "$form with the header repeated"
	grep '^[0-9]' "$text" | same "$form with no header" --sacct-format "$COLUMNS_GIVEN"
	grep '^[0-9]' "$text" | refused "$form with no header and no list" --sacct-format
	grep '^[0-9]' "$text" | refused "$form with too long a list" 'line 1' --sacct-format "QOS%5,End,UID,$COLUMNS_GIVEN"
	sed 's/01:39:55/01:39:5x/' "$text" | refused "$form with a bad cell" "Elapsed is '01:39:5x'"
	sed '/\.0/s/01:39.*/01:3/' "$text" | refused "$form with a line cut short" 'line '
	fold -w 80 "$text" | refused "$form wrapped" 'line '
	tr '\n' '\r' <"$text" | same "$form with CR alone"
	grep '^[0-9]' "$text" | tr '\n' '\r' | same "$form with CR alone and no header" --sacct-format "$COLUMNS_GIVEN"
done

sed 's/$/|/' "$scratch/parsable" | same 'sacct -p'
for delimiter in ';' '\t' '☃' '|~|' ' | '; do
	sed "s/|/$delimiter/g" "$scratch/parsable" | same "the delimiter '$delimiter'"
done
sed 's/|/ | /g; s/.*/| & |/; 1a |---|---|' "$scratch/parsable" | same 'a Markdown table'
awk -F'|' '{ for (i = NF; i > 1; i--) printf "%s|", $i; print $1 }' "$scratch/parsable" | same 'columns in another order'
awk -F'|' '{ for (i = 1; i <= NF; i++) printf "%-21s", $i; print "" }' "$scratch/parsable" | same 'through column -t'
{ head -n 1 "$scratch/parsable" && tail -n +2 "$scratch/parsable" | sort -t'|' -k14; } | same 'sorted by MaxRSS' --sort JobID
sed 's/ /\xc2\xa0/g' "$scratch/fixed" | same 'no-break spaces'
sed 's/^/\t/' "$scratch/fixed" | same 'indented with a tab'
tr -s ' ' <"$scratch/fixed" | same 'spacing lost'
sed 's/ my job / x /; s/ fit / a-longer-name /; s/ solve / s /' "$scratch/fixed" | same 'names replaced'
sed '$s/$/  <-- this one/; $a 3000 / 1024 = 2.93 or about 3' "$scratch/fixed" | same 'with notes'
for form in parsable fixed; do
	# shellcheck disable=SC2016 # Markdown's backticks
	sed 's/.*/`&`/; 1i ```' "$scratch/$form" | same "$form in backticks"
	sed 's/3000M\|JobID\|OUT_OF_ME[A-Z+]*/**&**/' "$scratch/$form" | same "$form with bold"
	sed 's/1100800\|MaxRSS/\x1b[01;31m\x1b[K&\x1b[m\x1b[K/' "$scratch/$form" | same "$form coloured by grep"
	for mask in XXXXXXX 110xxxx '*******' '<jobid>' XXX; do
		show JobID,CPUEff,NSteps < <(sed "/^1100801/d; s/^1100800/$mask/" "$scratch/$form")
		assert_equal "$form with the id $mask" "$out" "$mask|50.00|2"
	done
done
show JobID,CPUEff <<<$'JobID|State\nXXXXX|FAILED'
assert_contains 'a masked id in a text that lacks columns' "$err" 'the text lacks'
assert_lacks 'is not called cut off' "$err" cut-off
show JobID,CPUEff <<<$'JobID             State\n------------ ----------\n12345678_12+     FAILED'
assert_contains 'an id that is cut off' "$err" 'cut-off cells in JobID'
refused 'a number that may end the name' 'line 2: the columns do not line up, and its cells fit them in more than one way' \
	<<<$'JobID JobName NTasks AllocCPUS State\n7 run 2 4 FAILED'
refused 'no line is understood' 'line 2: neither' <<<$'JobID|User|State\nthe job|of mine|broke'
{ cat "$scratch/fixed" && tail -n 2 "$scratch/fixed" | sed 's/^1100801_7/my-job-id/; s/[0-9]/n/g; s/OUT_OF_ME+/    FAILED/'; } |
	refused 'a job that is mostly words is not passed over' 'line 8'
show JobID <<<'JobID|State'
assert_equal 'a header alone is no jobs' "$status:$out" 0:

for cell in MaxRSS:14680064 MaxRSS:146 TotalCPU:01:39:5 TotalCPU:09:00.0 AllocCPUS:12; do
	show "State,${cell%%:*}" --steps < <(printf 'JobID|State|%s\n1.0|FAILED|%s' "${cell%%:*}" "${cell#*:}")
	assert_equal "a text that ends in $cell" "$out" 'FAILED|'
done
show JobID,MaxRSS <<<$'JobID|MaxRSS\n1.0|4096K\n2.0|14680064'
assert_equal 'a last size without the unit that the others have' "$out" $'1|4194304\n2|'
show ReqMem,ReqMemPer <<<$'JobID|ReqMem\n1|2147486648Mn\n2|2097154.93Gn'
assert_equal 'the flag of a request for each CPU' "$out" "$((3000 << 20))|cpu"$'\n|'
for columns in $'CPUTimeRAW\n1|7200' $'AllocCPUS|CPUTimeRAW\n1|4|7200' $'Elapsed|CPUTime\n1|00:30:00|02:00:00'; do
	show CPUHours <<<"JobID|$columns"
	assert_equal "CPU hours from ${columns%$'\n'*}" "$out" 2.0000
done
for mean in 'cpu=01:30:00,+/75.00' 'cpu=1-01:30:0+/'; do
	show JobID,CPUEff <<-EOF
		JobID|NTasks|AllocCPUS|Elapsed|TRESUsageInAve|TRESUsageInTot
		1||16|02:00:00||
		1.batch|1|16|02:00:00|cpu=00:00:00,+|cpu=00:00:00,+
		1.0|16|16|02:00:00|${mean%/*}|cpu=1-00:00:0+
	EOF
	assert_equal "a cut-off total of CPU time, with the mean ${mean%/*}" "$out" "1|${mean#*/}"
done
sed 's/my job/a|b/' "$scratch/parsable" | same 'a delimiter in a name, on a line that ends blank'
sed '2,$s/$/,,/' "$scratch/csv" | same 'blank cells after the last column'
sed 's/my job/a|b||c/' "$scratch/parsable" | same 'the delimiter in a name'
sed 's/my job/a|b\nc\n\nd/' "$scratch/parsable" | same 'newlines in a name'
sed '2s/|ann.*//' "$scratch/parsable" | refused 'a line that ends in a name does not swallow the next' 'line 2'
sed '3s/^[^|]*//' "$scratch/parsable" | refused 'a blank id' 'line 3'
refused 'a choice by a column that is not there' 'no Account column' -A physics <"$scratch/parsable"
refused 'no text' 'is empty' </dev/null

sed 's/[^,]*/"&"/g' "$scratch/csv" | same 'every cell quoted'
sed 's/my job/"a,""b""\nc"/' "$scratch/csv" | same 'a name quoted'
sed 's/$/,,,/; 1i My jobs,,,\n,,,' "$scratch/csv" | same 'a title and empty columns'
sed 's/my job/a,b/; s/.*,.*/"&"/; s/$/;;/' "$scratch/parsable" | same 'whole lines in one cell'
sed 's/^1100800\.0/1100800/; s/,0:0,/,0:00,/; s/,0:125,/,2:05,/; s/,0\([0-9]:..:..\)/,\1/g; s/\(\..\)00,/\1,/; s/2026-06-13T/6\/13\/2026 /' "$scratch/csv" |
	same 'through Excel'
sed 's/^1100800\.0/1100800/; s/,0:0,/,12:00:00 AM,/; s/,0:125,/,02:05:00 AM,/; s/,00:10:00,/,12:10:00 AM,/; s/,01:40:00,/,01:40:00 AM,/' "$scratch/csv" |
	same 'through LibreOffice'
sed 's/|/;/g; s/\.\([0-9]\)/,\1/g; s/2026-06-13T/13.06.2026 /' "$scratch/parsable" | same 'with decimal commas'
sed 's/,01:40:00,/,0.0694444,/' "$scratch/csv" | refused 'a time as a fraction of a day' "Elapsed is '0.0694444'"
sed 's/4096K/4.19E+06/' "$scratch/csv" | refused 'an exponent' 'MaxRSS'
for date in '06\/07\/2026 ' 'Ystday '; do
	show CPUEff,Start < <(sed "s/2026-06-13T/$date/" "$scratch/csv")
	assert_equal "the date $date is not guessed" "$out" $'50.00|\n90.00|'
	assert_contains 'and that is said' "$err" 'day or month first'
done
show JobID --steps < <(echo JobID,User,State && echo 5,ann,FAILED && printf '%s,,FAILED\n' 5 5.{1..9} 5.1 5.11)
assert_equal 'steps whose zeros a spreadsheet dropped' "$out" "$(printf '5.%s\n' {0..11})"

show AllocCPUS,AllocMem,ReqCPUS,NodeList <<-EOF
	JobID,ReqTRES,AllocTRES,NodeList,State
	9_[1,3],billing=1,cpu=1,mem=1G,node=1,,None assigned,PENDING
	10,billing=1,cpu=1,mem=1G,node=1,cpu=2,gres/gpu:a100=1,gres/gpu=1,mem=2G,node=3,n[1,3],gpu1,FAILED
EOF
assert_equal 'lists under --delimiter=,' "$out" $'0||1|\n2|2147483648|1|n[1,3],gpu1'
show JobName,SubmitLine <<<$'JobID|JobName|User|SubmitLine|State\n1|a|ann|sbatch --wrap x | y|FAILED'
assert_equal 'a pipe in the submit line' "$out" 'a|sbatch --wrap x \x7c y'
refused 'a delimiter that could be in either of two columns' 'may hold the delimiter' <<<$'JobID|JobName|User|WorkDir\n1|a|b|c|d'
show JobID -u root <<<$'JobID|UID\n1|4294967296\n2|7E\n3|0'
assert_equal 'a uid beyond 32 bits is nobody' "$out" 3
show Energy <<<$'JobID|ConsumedEnergy\n1|1.50M'
assert_equal 'energy counts in thousands' "$out" 1500000

for request in 4Gn:4294967296/node/8589934592 4000Mc:4194304000/cpu/16777216000 16G:17179869184/job/17179869184; do
	show ReqMem,ReqMemPer,AllocMem <<<$'JobID|NNodes|NCPUS|ReqMem\n1|2|4|'"${request%:*}"
	assert_equal "ReqMem ${request%:*}" "${out//|//}" "${request#*:}"
done

show MemEff,MemUsed,NSteps <<-EOF
	    ReqMem     MaxRSS     AveRSS    Elapsed  AllocCPUS
	---------- ---------- ---------- ---------- ----------
	       4Gn                         00:08:53          1
	       4Gn      3552K      5976K   00:08:57          1
	       4Gn    921256K    921256K   00:08:49          1
EOF
assert_equal 'no JobID' "$out" "21.96|$((921256 * 1024))|2"
given "$out" assert_lacks 'one CPU needs no task count' "${err%%sacct -P*}" NTasks

show MaxRSS,MemUsed 1100800 < <(cut -d'|' -f1-9,11- "$scratch/parsable")
assert_equal 'many CPUs and no NTasks' "$out" '4294967296|'
assert_contains 'what is lacking' "$err" 'lacks NTasks'
assert_contains 'what to ask for' "$err" 'sacct -P -j 1100800,1100801 -D -o JobID,'
show CPUEff,MemEff < <(grep -v '^[0-9_]*\.' "$scratch/parsable")
assert_equal 'sacct -X' "$out" $'50.00|\n90.00|'
assert_contains 'has no steps' "$err" 'no lines for steps'
show MemUsed < <(in_columns -12 10 9 10 8 19 10 10 8 8 10 10 10 6 < <(sed 's/3000M/3072000K/' "$scratch/parsable"))
assert_equal 'a size that is cut off is unknown' "$out" 4294967296
assert_contains 'and named' "$err" 'cut-off cells in MaxRSS'

# Input past the limits. AddressSanitizer reserves more address space than any limit allows.
limited() (
	grep -qa __asan_init "$JEFF" || ulimit -v 262144
	exec timeout 60 "$JEFF" --from-sacct - -nP -o JobID,NSteps "$@"
)
run limited < <(echo 'JobID|JobName|State' && tr '\0' x </dev/zero)
assert_contains 'an endless line' "$status $err" '4 jeff: standard input, line 2: longer than'
run limited < <(echo 'JobID|JobName|State' && echo '1|a' && yes more)
assert_contains 'an endless name' "$status $err" '4 jeff: standard input, line 2: too few cells'
run limited < <(echo 'JobID|JobName|State' && echo -n 1 && head -c 4000000 /dev/zero | tr '\0' '|')
assert_contains 'millions of cells' "$status $err" '4 jeff: standard input, line 2: more cells'

# These would not end if their cost grew with the square.
run limited < <(echo 'JobID|State' && seq -f '1.%.0f|FAILED' 0 99999 | sed 'p; s/^1/2/')
assert_equal 'the steps of two jobs in turn' "$out" $'1|100000\n2|100000'
run limited < <(echo 'JobID|State' && yes '1|REQUEUED' | head -n 100000)
assert_equal 'many rows with one id' "$out" '1|'
run limited < <(echo 'JobID|State' && seq -f '%.0f|FAILED' 1 999999)
assert_equal 'more jobs than would fit in memory' "$(wc -l <"$scratch/out")" 999999
