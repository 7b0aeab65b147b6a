#!/usr/bin/env bash
# What a host does with the package, by the manual. It runs as root in the machine of tools/systemd-ladder, once after
# each of two boots, and changes that machine's clock.
set -euo pipefail
[[ -e /root/letterpile.deb && -e /holds ]] || { echo "This is for './run systemd' to start." >&2 && exit 2; }
trap '(($? == 0)) || journalctl --no-pager --lines 40 --unit "letterpile*"' EXIT
data=/var/lib/letterpile

# await WHAT COMMAND...
await() {
  for _ in {1..600}; do
    "${@:2}" &>/dev/null && echo "ok: $1" && return
    sleep 1
  done
  echo "Failed: $1" && exit 1
}

# check WHAT COMMAND...
check() {
  "${@:2}" || { echo "Failed: $1" && exit 1; }
  echo "ok: $1"
}

# is UNIT PROPERTY=VALUE...
is() {
  local pair
  for pair in "${@:2}"; do [[ $(systemctl show "$1" --property "${pair%%=*}") == "$pair" ]] || return 1; done
}

healthz_says() { [[ $(curl --silent --fail 127.0.0.1:7626/healthz) == "$1" ]]; }
has_metric() { curl --silent 127.0.0.1:7626/metrics | grep -E "^letterpile_$1\$" >/dev/null; }
backups() { find $data/backups -type f -printf '%f\n' | sort; }
backed_up_today() { backups | grep "$(date --utc +%F)" && is letterpile-backup.service ActiveState=inactive Result=success; }

ranked() {
  letterpile ladder --json | python3 -c "
import json, sys
entries = [entry for entry in json.load(sys.stdin)['entries'] if entry['name'] in ('ada', 'bo')]
sys.exit(not (len(entries) == 2 and all(entry['games'] and not entry['faults'] for entry in entries)))"
}

start_the_server() {
  dpkg --install letterpile.deb >/dev/null
  check "the package starts nothing" is letterpile.service ActiveState=inactive UnitFileState=disabled
  # Emulation makes every program many times slower.
  printf '%s\n' ladder 'ladder-letters = 10' 'ladder-clock = 30+1' >>/etc/letterpile/serve.conf
  systemctl enable --quiet --now letterpile
  await "the server is up" healthz_says ok
  check "the backup timer came with it" is letterpile-backup.timer ActiveState=active
  letterpile submit --no-wait --name ada greedy.c
  check "/healthz shows a submission that has no worker" healthz_says degraded
}

refuse_a_wrong_token() {
  echo wrong >/etc/letterpile/worker-token
  systemctl enable --quiet --now letterpile-worker
  await "a wrong token stops the worker" is letterpile-worker.service ActiveState=failed ExecMainStatus=2
  sleep 15
  check "it is not started again" is letterpile-worker.service ActiveState=failed NRestarts=0
}

refuse_an_impossible_sandbox() {
  local setting=/proc/sys/user/max_user_namespaces usual
  usual=$(<$setting)
  install -m 600 $data/worker-token /etc/letterpile/worker-token
  echo 0 >$setting
  systemctl start letterpile-worker
  await "so does an impossible sandbox" is letterpile-worker.service ActiveState=failed ExecMainStatus=2 NRestarts=0
  journalctl --unit letterpile-worker --output cat --grep 'sandbox cannot be set up'
  echo "$usual" >$setting
}

rank_programs() {
  systemctl start letterpile-worker
  await "the worker has joined" has_metric 'workers 1'
  letterpile submit --name bo greedy.py
  await "both programs are ranked, with no fault" ranked
  check "/healthz is content" healthz_says ok
  letterpile ladder
  systemctl stop letterpile-worker
  check "the worker stops cleanly" is letterpile-worker.service Result=success NRestarts=0
}

keep_daily_backups() {
  local day
  for day in {1..9}; do
    date --set 'tomorrow 04:00' >/dev/null
    await "the timer has made the backup of day $day" backed_up_today
  done
  check "the last seven are left" test "$(backups | wc -l)" = 7
  check "the latest is whole" letterpile admin check "$data/backups/$(backups | tail -n 1)"
  check "/metrics has its date" has_metric 'last_backup_timestamp_seconds [1-9][0-9]+'
  check "an erasure knows just those" test "$(letterpile admin erase bo --dry-run --data $data | grep -c /backups/)" = 7
  letterpile admin erase bo --delete-copies --data $data >/dev/null
  check "and deletes them when asked" test -z "$(backups)"
}

fail_at_a_backup() {
  chmod 500 $data/backups
  systemctl start letterpile-backup 2>/dev/null || true
  check "a backup that fails shows in systemd" is letterpile-backup.service ActiveState=failed
  check "and in /metrics" has_metric 'warnings.subject="backup". 1'
  chmod 700 $data/backups
}

come_back_and_leave() {
  await "both units are back after a reboot" has_metric 'workers 1'
  await "the backup that was missed is made up" backed_up_today
  dpkg --install --force-confold letterpile.deb >/dev/null
  await "both are back after an upgrade" has_metric 'workers 1'
  check "so is the timer" is letterpile-backup.timer ActiveState=active
  letterpile admin health --data $data
  dpkg --purge letterpile >/dev/null
  check "a purge leaves no unit running" test -z "$(systemctl list-units --no-legend --state active 'letterpile*')"
  check "nor enabled" test -z "$(find /etc/systemd -type l -name 'letterpile*')"
  check "and it keeps the data" test -s $data/letterpile.db
}

if [[ ! -e $data ]]; then
  start_the_server
  refuse_a_wrong_token
  refuse_an_impossible_sandbox
  rank_programs
  keep_daily_backups
  fail_at_a_backup
  # As if the machine had been off for a long time.
  touch --date 2020-01-01 /var/lib/systemd/timers/stamp-letterpile-backup.timer
  systemctl start --no-block reboot.target
else
  come_back_and_leave
  echo "All passed."
  systemctl start --no-block poweroff.target
fi
