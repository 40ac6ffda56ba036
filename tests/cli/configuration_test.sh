#!/bin/bash
# Which files jeff reads, and which cluster they make it choose.
# shellcheck source=tests/lib/servers.sh
. "$(dirname "$0")/../lib/servers.sh"
use_recordings
use_copy 26.05
sed -i /^ClusterName/d "$JEFF_CONF"
base=$scratch/base.conf
cp "$JEFF_CONF" "$base"

# chooses DESCRIPTION CLUSTER [OPTION]...: both clusters have this id.
chooses() { assert_equal "$1" "$(cells Cluster 1002 "${@:3}")" "$2"; }

run "$JEFF" 1002
failed_with 'several clusters and no choice' 'several clusters; with -M or ClusterName, choose one of: alpha, beta-2'
printf '%s\n' 'NodeName=n[1-2] CPUs=4 Feature="a b' 'not a pair' 'Include missing.conf' 'CLUSTERNAME = Beta-2' >"$SLURM_CONF"
chooses 'slurm.conf, whatever else it holds' beta-2
SLURM_CLUSTER_NAME=alpha chooses 'SLURM_CLUSTER_NAME before slurm.conf' alpha
echo ClusterName=BETA-2 >>"$JEFF_CONF"
SLURM_CLUSTER_NAME=alpha chooses 'ClusterName before both' beta-2
chooses '-M before all' alpha -M alpha
chooses '-M in any case' alpha -M ALPHA
chooses 'every cluster' $'alpha\nbeta-2' --allclusters
: >"$SLURM_CONF"
cp "$base" "$JEFF_CONF"
change "update cluster_table set deleted = 1 where name = 'beta-2'"
chooses 'the only cluster' alpha
chooses 'a deleted cluster by name' beta-2 -M beta-2

JEFF_CONF=$scratch/none chooses '--config before JEFF_CONF' alpha --config "$base"
JEFF_CONF=$scratch/none run "$JEFF" 1002
failed_with 'a missing file' "cannot open the configuration $scratch/none: No such file"
run "$JEFF" --config "$scratch" 1002
failed_with 'a directory' 'Is a directory'
chooses 'a pipe' alpha --config <(cat "$base")

mkdir "$scratch/parts"
echo 'Include parts/first.conf' >"$JEFF_CONF"
printf 'ClusterName=beta-2\r\ninclude %%c.conf # the rest\r\n' >"$scratch/parts/first.conf"
cp "$base" "$scratch/parts/beta-2.conf"
chooses 'nested Include, from the including file as before Slurm 23.02' beta-2
mv "$scratch/parts/beta-2.conf" "$scratch"
chooses 'nested Include, from the first file as since' beta-2

# rejects DESCRIPTION PATTERN LINE
rejects() {
	printf '%s\n' "$3" | cat "$base" - >"$JEFF_CONF"
	bounded "$JEFF" 1002
	failed_with "$1" "jeff.conf, line $(wc -l <"$JEFF_CONF"): .*$2"
}
rejects 'a misspelt key' 'unknown key' "StoragePas=$DB_PASSWORD"
rejects 'a password with a blank' 'double quotes' "StoragePass=a $DB_PASSWORD"
rejects 'a password with a blank and an equals sign' 'unknown key' "StoragePass=a $DB_PASSWORD=b"
rejects 'a password in the wrong key' 'StoragePort must be' "StoragePort=$DB_PASSWORD"
rejects 'a misspelt PrivateData' 'PrivateData must be' PrivateData=jbos
rejects 'a missing Include' "cannot open $scratch/none" 'Include none'
rejects 'an Include of itself' 'is there a loop' 'Include jeff.conf'

grep -v ^StorageHost "$base" >"$JEFF_CONF"
run "$JEFF" 1002
failed_with 'Storage keys without a host' 'has no StorageHost'

echo Headroom=10 >"$JEFF_CONF"
run "$JEFF" --source=db 1002
failed_with 'no database anywhere' 'no database is configured'

{ printf '%s\n' AuthType=auth/munge 'DbdHost=head PurgeJobAfter=12months' && grep ^Storage "$base"; } >"$scratch/slurmdbd.conf"
chooses 'slurmdbd.conf beside SLURM_CONF' alpha
echo "StoragePass=not-$DB_PASSWORD" >>"$scratch/slurmdbd.conf"
chooses 'Storage keys before slurmdbd.conf' alpha --config "$base"
run "$JEFF" 1002
failed_with 'with --config, a failure is not passed to sacct' 'refused the login'
