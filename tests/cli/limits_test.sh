#!/bin/bash
# Past each limit jeff refuses, within a second of CPU time and 256 MB; just inside it, jeff answers.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"

MIB=$((1024 * 1024))
HEADER='JobID|State|AllocCPUS|Elapsed|TotalCPU|NodeList|AdminComment'

caps='ulimit -t 1 -v 262144'
if grep -q __asan_init "$JEFF"; then
	skip 'the caps on memory and time, which AddressSanitizer alone would exceed'
	caps=:
fi

capped() { run bash -c "$caps"' && exec "$@"' - "$JEFF" "$@"; }

# refuses DESCRIPTION STATUS MESSAGE ARGUMENT...
refuses() {
	capped "${@:4}"
	assert_status "$1" "$2"
	assert_contains "$1" "$err" "$3"
}

# answers DESCRIPTION OUTPUT ARGUMENT...
answers() {
	capped "${@:3}"
	assert_status "$1" 0
	assert_equal "$1" "$out" "$2"
}

# one_job NODE_LIST [ADMIN_COMMENT]
one_job() { printf '%s\n7|COMPLETED|4|00:10:00|05:00.000|%s|%s\n' "$HEADER" "$1" "${2:-}"; }

# More than the cap on memory, and yet no danger to a machine if jeff fails to refuse it.
endless() { { yes "$1" | tr -d '\n' | head -c $((300 * MIB)); } 2>/dev/null; }

cd "$scratch" || exit
one_job n1 >job
: >empty.conf
export JEFF_CONF=$scratch/empty.conf
from_job=(--from-sacct job -pno JobID)

too_long='longer than the limit of 4 MiB'
refuses 'an endless line of sacct text' 4 "$too_long" --from-sacct - < <(endless x)
refuses 'an endless line of sacct text that would be read twice' 4 "$too_long" --from-sacct - --advise < <(endless x)
refuses 'an endless line of ids' 4 "$too_long" "${from_job[@]}" - < <(endless 1,)
refuses 'an endless line of configuration' 4 "$too_long" "${from_job[@]}" --config <(endless x)
refuses 'endless continuation lines' 4 'limit of 4 MiB' "${from_job[@]}" --config <(yes "HelpURL=\\" 2>/dev/null)
refuses 'an endless script' 4 'limit of 4 MiB' --from-sacct job --patch <(endless '#!')
refuses 'endless zeros' 4 'not plain text' --from-sacct /dev/zero
one_job n1 "$(endless x | head -c $((4 * MIB - 100)))" >long
answers 'a line just inside the limit' 7 --from-sacct long -pno JobID

for level in {1..17}; do echo "Include $((level + 1)).conf" >"$level.conf"; done
echo Headroom=10 >18.conf
answers '16 levels of Include' 7 "${from_job[@]}" --config 2.conf
refuses '17 levels of Include' 4 '16 levels' "${from_job[@]}" --config 1.conf
for level in {2..17}; do yes "Include $((level + 1)).conf" 2>/dev/null | head -n 10 >"$level.conf"; done
refuses 'Includes that multiply' 4 '1000 files' "${from_job[@]}" --config 2.conf

answers '200,000 nodes' 7 "${from_job[@]}" -N 'n[1-200000]'
for nodes in 'n[0-200000]' 'n[1-4294967295]' 'a[1-9999]b[1-9999]c[1-9999]' "$(printf '%0240d' 0)[0-999999]"; do
	refuses "the nodes ${nodes: -30}" 1 'up to 200000 nodes' "${from_job[@]}" -N "$nodes"
done
one_job 'n[1-4294967295]' >vast
answers 'a job on too many nodes has no count of them' '7|' --from-sacct vast -pno JobID,NNodes

too_many='more than 1000000 job ids'
refuses 'endless ids' 1 "$too_many" "${from_job[@]}" - < <(yes 7 2>/dev/null)
refuses 'one id with two million ranges' 1 "$too_many" "${from_job[@]}" - \
	< <(echo "7_[$(endless 1, | head -c 4000000)1]")
refuses 'endless ids on as many clusters' 1 '10000 names' "${from_job[@]}" - < <(seq -f '7;c%.0f' inf 2>/dev/null)
printf '%s\n' "$HEADER" '7_3999999|COMPLETED|1|00:10:00|05:00.000|n1|' '7_[1-3999998]|PENDING|1|00:00:00|00:00:00||' >array
answers 'the largest array as one range' $'7_3999999\n7_[1-3999998]' --from-sacct array -pno JobID '7_[0-4000000]'

answers 'a job resized 20,000 times' '1|20000' --from-sacct - -pno JobID,NSteps \
	< <(echo 'JobID|State' && printf '1|RESIZING\n1.%d|FAILED\n' {1..20000})

# summary ITEM BYTES: a GPU that was half used, and then padding.
summary() {
	printf JS1:
	{
		printf '{"gpus":1,"nodes":{"n1":{"gpu_utilization":{"0":50}}},"padding":['
		endless "$1" | head -c "$2"
		echo '0]}'
	} | gzip | base64 -w0
}
for padding in " /$((64 * MIB))" '0,/4000000' '{},/3999999'; do
	one_job n1 "$(summary "${padding%/*}" "${padding#*/}")" >gpu_job
	answers "a JS1 summary padded with '$padding' is passed over" '7|' --from-sacct gpu_job -pno JobID,GPUEff
done
one_job n1 "$(summary ' ' $((4 * MIB - 100)))" >gpu_job
answers 'a JS1 summary just inside the limit' '7|50.00' --from-sacct gpu_job -pno JobID,GPUEff
