#!/usr/bin/env bash
# Uses Letterpile from outside its checkout. Usage: check.sh install|deb|fetch SOURCE_DIR BUILD_DIR
set -euo pipefail
mode=$1 source=$2 build=$3
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; wait; rm -rf "$work"' EXIT
cd "$work"
export XDG_DATA_HOME=$work/home

expect() { [[ $1 == *"$2"* ]] || { echo "expected '$2' in: ${1:0:2000}" && exit 1; }; }

# Sets `address`.
serve() {
  mkfifo announced
  "$1" serve --listen 127.0.0.1:0 >announced &
  server=$!
  exec 3<announced
  read -r _ _ address <&3
}

check_program() {
  local prefix=$1 program=$1/bin/letterpile
  serve "$program"
  expect "$("$program" bot --server "$address" --name north --challenge house-perfect)" 'north house-perfect'
  expect "$(curl --silent --fail --noproxy '*' "http://$address/")" '<title>'
  expect "$(zcat "$prefix/share/man/man6/letterpile.6.gz")" 'letterpile admin backup'
  expect "$(cat "$prefix/lib/systemd/system/letterpile.service")" "ExecStart=$2/bin/letterpile serve"
  expect "$(cat "$prefix/lib/systemd/system/letterpile-worker.service")" "ExecStart=$2/bin/letterpile worker"
  expect "$(cat "$prefix/lib/systemd/system/letterpile-backup.service")" "ExecStart=$2/bin/letterpile admin backup"
  expect "$(cat "$prefix/lib/systemd/system/letterpile-backup.timer")" OnCalendar=
  expect "$(cat "$prefix/lib/sysusers.d/letterpile-worker.conf")" 'u letterpile-worker'
  expect "$(LETTERPILE=$program sh "$prefix/share/letterpile/letterpile-worker.sbatch" --help)" 'Usage: letterpile worker'
  expect "$(cat "$prefix/share/doc/letterpile/copyright")" 'Kevin Atkinson'
  expect "$(cat "$prefix/share/doc/letterpile/CHANGELOG.md")" '### Upgrading'
  protoc --proto_path="$prefix/share/letterpile/proto" --python_out=. letterpile/v1/envelope.proto

  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/letterpile"
  completes() {
    read -r -a COMP_WORDS <<<"$1"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _letterpile || true
    [[ ${COMPREPLY[*]} == "$2" ]] || { echo "'$1' completes to '${COMPREPLY[*]}', not '$2'" && exit 1; }
  }
  completes 'letterpile adm' admin
  completes 'letterpile admin ba' 'ban backup'
  completes 'letterpile serve --lan --ros' --roster
  completes 'letterpile play --vs house-p' house-perfect
}

# The server's unit forbids a sandbox. Its settings must serve there as they come, and with a ladder switched on.
check_settings() {
  local settings
  sed 's/^# ladder$/ladder/' "$2" >ladder.conf
  grep -qx ladder ladder.conf
  for settings in "$2" ladder.conf; do
    mkfifo announced
    bwrap --dev-bind / / --unshare-user --disable-userns --unshare-pid --unshare-net --die-with-parent \
      "$1" serve --config "$settings" --data "data-${settings##*/}" >announced &
    expect "$(head -n 1 announced)" 'listening on 127.0.0.1:7626'
    test -s "data-${settings##*/}/worker-token"
    kill $!
    rm announced
  done
}

# Today's consumer, then each release's. They take turns in one folder, so that fetched libraries are built only once.
check_consumers() {
  local project
  for project in "$source/tests/package/consumer" "$source"/tests/released/*/consumer; do
    echo "== $project"
    rm -rf project consumer/consumer
    cp -r "$project" project
    cmake -S project -B consumer -G Ninja "$@"
    cmake --build consumer --parallel 2
    expect "$(consumer/consumer "$address")" 'consumer house-perfect 4-1 consumer finished'
  done
}

case $mode in
  install)
    cmake --install "$build" --prefix "$work/prefix"
    check_program "$work/prefix" "$work/prefix"
    # No installed header may need one that is not.
    (cd prefix/include && find . -name '*.hpp' -printf '#include "%P"\n') >all.cpp
    c++ -std=c++20 -fsyntax-only -I prefix/include all.cpp
    check_consumers -DCMAKE_PREFIX_PATH="$work/prefix"
    ;;
  deb)
    cpack --config "$build/CPackConfig.cmake" -B packages
    depends=$(dpkg-deb --field packages/letterpile_*.deb Depends)
    for library in libicu libprotobuf libsqlite3 libssl libutf8proc; do expect "$depends" "$library"; done
    dpkg-deb --extract packages/letterpile_*.deb root
    expect "$(stat -c %a root/etc/letterpile/serve.conf)" 600
    expect "$(dpkg-deb --field packages/letterpile_*.deb Recommends)" 'bubblewrap (>= 0.8), python3'
    check_settings root/usr/bin/letterpile root/etc/letterpile/serve.conf
    check_program "$work/root/usr" /usr
    expect "$(dpkg-deb --contents packages/letterpile-dev_*.deb)" engine/solve.hpp
    ;;
  fetch)
    # A repository of the files as they are now, committed or not.
    mkdir repository
    git -C "$source" ls-files -z --cached --others --exclude-standard |
      tar -C "$source" --null --ignore-failed-read -T - -cf - | tar -C repository -xf -
    git -C repository init -q -b main
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm snapshot
    serve "$build/letterpile"
    check_consumers -DLETTERPILE_URL="file://$work/repository"
    ;;
esac
