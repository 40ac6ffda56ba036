#!/bin/bash
# demo.sh [stop]: starts a private MariaDB under build/ with a recorded cluster, and shows jeff at work.
set -eu
# shellcheck source=tests/lib/mariadb.sh
. "$(dirname "$0")/../lib/mariadb.sh"
demo=$BUILD/demo

if [ "${1:-}" = stop ]; then
	remove_mariadb "$demo/db"
	exit
fi

# show TITLE ARGUMENT...: the command is quoted, so that it can be pasted into any shell.
show() {
	local argument
	printf '\n# %s\n$ jeff' "$1"
	for argument in "${@:2}"; do
		[[ $argument != *'*'* ]] || argument="'$argument'"
		printf ' %s' "$argument"
	done
	echo
	"$BUILD/jeff" "${@:2}"
}

start_mariadb "$demo/db"
load_recording 26.05 slurm_acct_db
"$(dirname "$0")/jobs.sh" | sql slurm_acct_db
export JEFF_CONF=$demo/jeff.conf
(umask 077 && write_config "$JEFF_CONF" slurm_acct_db ClusterName=alpha)

show "seff's report, then why the job ended and what to ask for" 5001
show 'seff says 49% of memory, but the first node was nearly full' 5002
show 'COMPLETED, and yet out of memory' 5003
show 'An array of 96 tasks, as one' 5100
show 'Several jobs' --table 5001,5002,5003,5004,5005
show 'Who leaves the most CPU hours idle' -a -s CD,TO --by user
show 'A request for each rule of a Snakemake run' -u user3 --name '7c1e*' --by rule
show 'Only the options, to give to sbatch' --advise 5001

cat <<END

The database is still running, on a socket that only you can reach. To try your own commands:

    export JEFF_CONF=$(printf %q "$JEFF_CONF") PATH=$(printf %q "$BUILD"):\$PATH
    jeff -u user2            # a week of jobs; name a user, as none of them is yours
    jeff --explain 5002
    jeff --history 5015
    jeff --steps 1011        # jobs 1001 to 1056 are recorded from a real Slurm
    jeff --help

To stop it: make demo-stop
END
