#!/bin/sh
# Programs for `--exec`, good and bad. Usage: mock.sh DIRECTORY BEHAVIOUR
# Every process adds its id to DIRECTORY/pids, and the deal is saved as DIRECTORY/deal.
cd "$1" || exit 1
echo $$ >>pids

read_deal() {
  read -r letters words
  read -r pile
  {
    echo "$letters $words"
    echo "$pile"
    while [ "$words" -gt 0 ]; do
      read -r line
      echo "$line"
      words=$((words - 1))
    done
  } >deal
}

# Takes the top letter on every turn. It prints that with the format $1, after running $2.
take_first() {
  read_deal
  while read -r pile _; do
    ${2:-:}
    # shellcheck disable=SC2059
    printf "${1:-%s\\n}" "${pile%"${pile#?}"}"
  done
}

await_gate() {
  echo waiting >&2
  until [ -e gate ]; do sleep 0.02; done
}

# Leaves processes that ignore SIGTERM: a child, one in a session of its own, and the child of an orphan.
scatter() {
  trap '' TERM
  stay='echo $$ >>pids; exec sleep 600'
  sh -c "$stay" &
  setsid sh -c "$stay" &
  (setsid sh -c "sh -c '$stay' & $stay" &)
  until [ "$(wc -l <pids)" -ge 5 ]; do sleep 0.02; done
}

# Notes the other programs that are alive now.
note_company() {
  while read -r pid; do
    if [ "$pid" != $$ ] && kill -0 "$pid" 2>/dev/null; then echo "$pid" >>company; fi
  done <pids
}

case $2 in
  first) take_first ;;
  untidy) take_first '\n %s \r\n' | stdbuf -oL tr '[:upper:]' '[:lower:]' ;;
  chatty) printf 'hello \033[31m\n' >&2 && take_first && echo goodbye >&2 ;;
  gated) take_first '' await_gate ;;
  crash) read_deal && read -r _ && echo 'out of cheese' >&2 && exit 3 ;;
  signalled) read_deal && read -r _ && kill -USR1 $$ ;;
  nonsense) read_deal && read -r _ && printf 'I pass\033[2J\377\n' && exec sleep 600 ;;
  third_letter) read_deal && read -r _ && echo R && exec sleep 600 ;;
  twice) take_first '%s\nthinking\n' ;;
  hang) exec cat 3>&1 >/dev/null ;;
  hang_later) read_deal && read -r _ && echo A && exec sleep 600 ;;
  no_newline) take_first '%s' ;;
  deaf) exec sleep 600 ;;
  blurt) exec yes A ;;
  flood) exec tr '\0' x </dev/zero ;;
  flood_blank) exec yes '' ;;
  flood_errors) exec yes trouble >&2 ;;
  scatter) scatter && take_first && exec sleep 600 ;;
  scatter_crash) scatter && exit 1 ;;
  scatter_gated) scatter && take_first '' await_gate ;;
  linger) trap '' TERM && note_company && take_first && exec sleep 600 ;;
esac
