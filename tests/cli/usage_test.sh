#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

commands() { scalerace --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'; }

test_every_command_has_help_with_an_example() {
    local command
    [[ -n $(commands) ]]
    for command in $(commands); do
        expect 0 scalerace "$command" --help
        has out "Usage: scalerace $command"
        sed -n '/^Examples:/,$p' out | grep -q "scalerace $command"
    done
}

test_version() {
    expect 0 scalerace --version
    grep -qE '^scalerace [0-9]+\.[0-9]+\.[0-9]+$' out
}

test_no_command_is_bad_usage() {
    expect 2 scalerace
    has err Commands:
}

run_tests "$@"
