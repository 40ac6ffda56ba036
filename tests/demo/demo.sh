#!/bin/bash
# demo.sh [stop]: starts a private MariaDB under build/ with a recorded cluster, and shows jeff at work.
set -euo pipefail
# shellcheck source=tests/lib/mariadb.sh
. "$(dirname "$0")/../lib/mariadb.sh"
demo=$BUILD/demo

if [ "${1:-}" = stop ]; then
	remove_mariadb "$demo/db"
	exit
fi

# show TITLE COMMAND: just as it could be typed.
show() {
	printf '\n# %s\n$ %s\n' "$1" "$2"
	PATH=$BUILD:$PATH bash -c "$2" 2>&1
}

start_mariadb "$demo/db"
load_recording 26.05 slurm_acct_db
cd "$demo"
"$ROOT/tests/demo/jobs.sh" | sql slurm_acct_db
export JEFF_CONF=$demo/jeff.conf
(umask 077 && write_config "$JEFF_CONF" slurm_acct_db ClusterName=alpha)

printf '%s\n' '#!/bin/bash' ./run-rule >rule.sh
printf '%s\n' '#!/bin/bash' '#SBATCH -J genotype -c 8' '#SBATCH --mem=64G --time=1-0' 'java -Xmx60g -jar genotype.jar' >genotype.sh
cat >ticket.txt <<'END'
My job died overnight, and I cannot see why.
JobID JobName State Elapsed Timelimit AllocCPUS TotalCPU ReqMem MaxRSS
88213 blast OUT_OF_ME+ 03:12:40 12:00:00 8 1-00:41:07 16G
88213.batch batch OUT_OF_ME+ 03:12:40 8 1-00:41:07 16771204K
END

show "seff's report, then what to ask for, learnt from past runs" 'jeff 5034'
show 'A script is sized by its past runs, as far as its commands allow' 'jeff -u user1 --patch genotype.sh'
show "An array's failures by cause" 'jeff 5200 | head -n 5'
show 'A ticket, with a paste that has lost its columns' 'cat ticket.txt'
show 'The answer, with no access to that cluster; --explain writes the reply' "jeff --from-sacct ticket.txt 2>&1 | grep -E '^(Out of|Next)'"
show 'Who wastes the most, GPUs included' 'jeff -a -r main --by user -o User,CPUHours,WastedCPUHours,WastedGPUHours,WastedBy'
show "A user's month, which jeff can also mail" "jeff -u user3 -r main --digest | sed -n '/ held /,/^$/p; /^train/,/^$/p'"

cat <<END
The database is still running, on a socket that only you can reach. To try more:

    cd $(printf %q "$demo"); export JEFF_CONF=\$PWD/jeff.conf PATH=\${PWD%/*}:\$PATH
    jeff -u user1            # a week of jobs; name a user, as none of them is yours
    jeff 5003                # COMPLETED, and yet out of memory
    jeff 5100                # an array of 96 tasks, as one
    jeff --history 5015      # why this run was slow
    jeff -u user3 --advise=snakemake
    jeff --html 5002 >job.html
    jeff --help

To stop it, back in the project's directory: make demo-stop
END
