# shellcheck shell=bash

# usage: at_least LABEL VALUE FLOOR
at_least() {
  echo "$1: $2 (at least $3)"
  awk "BEGIN { exit !($2 >= $3) }"
}
