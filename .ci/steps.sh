# shellcheck shell=bash
# What .ci/run and .ci/full share.

# shellcheck source=scripts/tools.sh
source scripts/tools.sh
# Nothing is built twice here, so these would only cost time.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false

step() { printf '\n== %s (%d s in)\n' "$1" "$SECONDS"; }

logs=$(mktemp -d)
declare -A started

clean_up() {
  for group in "${started[@]}"; do kill -- "-$group" 2>/dev/null || true; done
  rm -r "$logs"
}
trap clean_up EXIT

# usage: start FUNCTION. It runs beside what follows, in a process group of its own, so that a failure can end it.
start() {
  set -m
  "$1" </dev/null >"$logs/$1" 2>&1 &
  started[$1]=$!
  set +m
}

# usage: finish FUNCTION. Waits for it, prints its output, and fails if it did.
finish() {
  local status=0
  wait "${started[$1]}" || status=$?
  unset "started[$1]"
  cat "$logs/$1"
  ((status == 0)) || echo "$1 failed" >&2
  return "$status"
}
