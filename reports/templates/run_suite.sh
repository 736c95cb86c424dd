#!/bin/sh
# Runs objfuzz's conformance suite on an interpreter:  ./run.sh INTERPRETER [ARGUMENT...]
#
# Each NAME.py states its rule on its first line, and NAME.out is what CPython prints for it.
#   language/  Python's documentation promises these rules. What follows `##` on a line is not compared.
#   cpython/   Only CPython promises these. Delete the folder to leave them out.
# Each script may take 10 seconds of CPU time, or as many as the variable CPU_SECONDS says.
# The exit status is 0 if every script passes, 1 if one fails, and 2 if none could run.

if [ $# -eq 0 ] || ! command -v -- "$1" >/dev/null; then
    echo "usage: $0 INTERPRETER [ARGUMENT...]" >&2
    exit 2
fi
suite=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) && output=$(mktemp) || exit 2
trap 'rm -f -- "$output"' EXIT
export PYTHONHASHSEED=0 PYTHONIOENCODING=utf-8:backslashreplace

# Keeps what counts of an output. Addresses never do.
comparable() {
    remarks=
    [ "$group" = language ] && remarks='/^##( |$)/d; s/ ##( .*)?$//'
    LC_ALL=C sed -E "s/ at (0x[0-9a-fA-F]+|[0-9a-f]{6,})/ at 0x/g; $remarks" | cksum
}

status=2
for group in language cpython; do
    passed=0 total=0
    for script in "$suite/$group"/*.py; do
        [ -f "$script" ] || continue
        total=$((total + 1))
        # shellcheck disable=SC3045 # every common shell has `ulimit -t`
        if (ulimit -t "${CPU_SECONDS:-10}" && exec "$@" "$script") </dev/null >"$output" 2>/dev/null &&
            [ "$(comparable <"$output")" = "$(comparable <"${script%.py}.out")" ]; then
            passed=$((passed + 1))
        else
            printf 'FAIL %s/%s: %s\n' "$group" "${script##*/}" "$(sed -n '1s/^# //p' "$script")"
            status=1
        fi
    done
    echo "$group: $passed of $total pass"
    [ "$status" = 2 ] && [ "$total" -gt 0 ] && status=0
done
exit "$status"
