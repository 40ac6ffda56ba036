# shellcheck shell=bash
# Sourced after check.sh: sacct's text for jobs of chosen size, and jeff reading it with the default settings.

INVENTED=${scratch:?}/invented.psv
: >"$scratch/defaults.conf"

forget_jobs() {
	echo 'JobID|JobName|Comment|User|State|ExitCode|Start|End|Elapsed|Timelimit|NNodes|NodeList|NTasks|AllocCPUS|ReqMem|TotalCPU|MaxRSS' >"$INVENTED"
}
forget_jobs

clock() { printf '%02d:%02d:%02d' $(($1 / 3600)) $(($1 / 60 % 60)) $(($1 % 60)); }

# invent ID [KEY=VALUE]...: a job that is one script on one node. Times are seconds, `held` is MiB, and `day` is in January.
invent() {
	local name=work comment='' user=user1 state=COMPLETED exit=0:0 day=1 elapsed=3000 limit=3600 node=n01 cpus=1 memory=4Gn cpu='' held=3000
	[ $# = 1 ] || local "${@:2}"
	local start=$((1704067200 + (day - 1) * 86400)) run used
	printf -v run '%s|%(%FT%T)T|%(%FT%T)T|%s' "$exit" "$start" $((start + elapsed)) "$(clock "$elapsed")"
	used=$(clock "${cpu:-$((elapsed * cpus))}")
	echo "$1|$name|$comment|$user|$state|$run|$(clock "$limit")|1|$node||$cpus|$memory|$used|"
	echo "$1.batch|batch|||${state/TIMEOUT/CANCELLED}|$run||1|$node|1|$cpus|$memory|$used|${held}M"
} >>"$INVENTED"

invented() { "$JEFF" --config "$scratch/defaults.conf" --from-sacct "$INVENTED" "$@"; }
