#!/bin/sh
# A Slurm of one node on loopback, from Debian's packages: apt-get install slurmctld slurmd slurm-client munge
#
#   eval "$(scripts/slurm.sh start DIR [PORT])"    starts it and sets SLURM_CONF; takes PORT and the port above it
#   scripts/slurm.sh stop DIR                      cancels its jobs and stops it
#
# Its settings, key, state and logs are all in DIR, so a Slurm that the machine already has is not touched.
set -eu
PATH=$PATH:/usr/sbin

fail() {
  echo "slurm.sh: $1" >&2
  exit 2
}

# Tries a command five times a second, for a minute.
await() {
  for _ in $(seq 300); do
    if "$@"; then return 0; fi
    sleep 0.2
  done
  return 1
}

# Whether the daemon of this folder runs. Its pid alone may have passed to another process.
runs() { pid=$(cat "$dir/$1.pid" 2>/dev/null) && grep -qsF "$dir/" "/proc/$pid/cmdline"; }
ended() { ! runs "$1"; }
is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }
is_empty() { [ -z "$(squeue --noheader 2>/dev/null)" ]; }

start() {
  for program in mungekey munged slurmctld slurmd sbatch; do
    command -v $program >/dev/null || fail "$program is missing: apt-get install slurmctld slurmd slurm-client munge"
  done
  ended slurmctld || fail "a Slurm already runs in $dir"
  # Slurm listens either on every address or on that of the machine's name.
  address=$(getent ahostsv4 "$(hostname)" | sed -n '1s/ .*//p')
  case "$address" in 127.*) ;; *) fail "$(hostname) must name a loopback address in /etc/hosts" ;; esac
  mkdir -p "$dir/state" "$dir/spool"
  cat >"$SLURM_CONF" <<CONF
ClusterName=workbench
SlurmctldHost=$(hostname -s)($address)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdLogFile=$dir/slurmd.log
MpiDefault=none
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
NodeName=node NodeHostname=$(hostname -s) NodeAddr=$address CPUs=2 RealMemory=4096
PartitionName=main Nodes=node Default=YES
CONF
  trap stop EXIT
  mungekey --create --force --keyfile="$dir/munge.key"
  munged --force --key-file="$dir/munge.key" --socket="$dir/munge.socket" --pid-file="$dir/munged.pid" \
    --log-file="$dir/munged.log" --seed-file="$dir/munged.seed"
  slurmctld -c -f "$SLURM_CONF"
  slurmd -c -f "$SLURM_CONF" -N node
  await is_idle || fail "the node did not come up. See the logs in $dir"
  trap - EXIT
  echo "export SLURM_CONF=$SLURM_CONF"
}

stop() {
  if runs slurmctld; then
    scancel --partition=main || true
    await is_empty || true
  fi
  for daemon in slurmd slurmctld munged; do
    if runs $daemon; then kill "$pid"; fi
    await ended $daemon || fail "$daemon did not stop"
  done
}

case "$#:${1-}" in 2:start | 3:start | 2:stop) ;; *) fail 'usage: slurm.sh start DIR [PORT] | stop DIR' ;; esac
dir=$(realpath -m -- "$2")
port=${3-16817}
case "$dir" in *[!A-Za-z0-9_./-]*) fail "slurm.conf cannot name $dir. Choose a path of letters, digits and _./-" ;; esac
unset SLURM_CLUSTERS
export SLURM_CONF="$dir/slurm.conf"
$1
