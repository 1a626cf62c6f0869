# shellcheck shell=bash
# For end-to-end tests. A test file sources this, defines functions named test_*, and ends with
# `run_tests "$@"`. Each test runs under `set -e` in an empty folder of its own, with `scalerace` on
# the PATH and the source tree in $SOURCE_DIR. List the file in SHELL_TESTS in tests/Makefile.inc.
#
# By hand: SCALERACE=build/scalerace bash tests/cli/run_test.sh [PART-OF-A-NAME]

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
PATH=$(cd "$(dirname "${SCALERACE:?must name the program}")" && pwd):$PATH
export SOURCE_DIR
unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY GITHUB_WORKSPACE NO_COLOR

# fail MESSAGE
fail() {
    echo "$1" >&2
    [[ ! -f out ]] || tail -n 40 out err >&2
    exit 1
}

# expect STATUS COMMAND...: runs the command, with its output in the files `out` and `err`.
expect() {
    local -i wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    ((status == wanted)) || fail "exit status $status, not $wanted: $*"
}

# has FILE TEXT, and its opposite
has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { [[ $(grep -cF -- "$2" "$1") == 0 ]] || fail "$1 has: $2"; }

# equal ACTUAL EXPECTED
equal() { [[ $1 == "$2" ]] || fail "got '$1', not '$2'"; }

# query SQL: asks scalerace.db.
query() { sqlite3 scalerace.db "$1"; }

# json FILTER: asks jq about `out`.
json() { jq --raw-output --compact-output "$1" out; }

# race [LINE...]: prints the rapid scale-down and scale-up, with more lines from line 9 on.
race() {
    cat <<'END'
name: race
duration: 30m
world: {preset: bare}
pools: [{name: worker, replicas: 3}]
steps:
  - {at: 59s, pause: {controller: machinedeployment, for: 5s}}
  - {at: 60s, scale-down: {nodes: [worker-2]}}
  - {id: up, at: 61s, scale-up: {pool: worker, by: 1}}
END
    printf '%s\n' "$@"
}

# The same, with a case before its fix and one after.
both_cases() {
    race 'cases:' \
        '  - {name: before, policy: {mcm: v0.61.2}, violates: [no-stranded-cordon]}' \
        '  - {name: after, policy: {mcm: v0.61.3}}'
}

# Reports in the Test Anything Protocol.
run_tests() {
    local name scratch
    local -i count=0 failed=0 status
    scratch=$(mktemp -d)
    for name in $(compgen -A function test_); do
        [[ $name == *"${1-}"* ]] || continue
        count+=1
        mkdir "$scratch/$name"
        (
            set -eEu -o pipefail
            trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
            cd "$scratch/$name"
            "$name"
        ) >"$scratch/log" 2>&1 </dev/null
        status=$?
        if ((status == 0)); then
            echo "ok $count $name"
        else
            failed+=1
            echo "not ok $count $name"
            sed 's/^/# /' "$scratch/log"
        fi
    done
    echo "1..$count"
    chmod -R u+w "$scratch"
    rm -rf "$scratch"
    ((count > 0 && failed == 0))
}
