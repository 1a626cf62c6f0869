#!/usr/bin/env bash
# Help, typos, the manual page, completion, `list` and `init`.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

commands() { scalerace --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'; }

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
    has err 'Guard a race in CI:'
}

test_a_typo_gets_a_suggestion() {
    expect 2 scalerace valdate
    has err "did you mean 'validate'?"
    expect 2 scalerace run x --jnuit=x
    has err "did you mean '--junit'?"
    expect 2 scalerace list swiches
    has err "did you mean 'switches'?"
    expect 2 scalerace run x --jobs 0
    has err '--jobs takes a whole number from 1 to'
    expect 2 scalerace run
    has err 'run needs PATH...'
}

test_list_gives_each_topic_in_each_form() {
    local topic
    for topic in policies switches flags checks actions fields; do
        equal "$(scalerace list $topic --markdown | grep -c '^| `')" \
            "$(scalerace list --json | jq ".$topic | length")"
    done
    expect 0 scalerace list switches --component mcm
    grep -A4 '^delete-marked$' out | grep -q 'v0.61.3 to'
    has out /pull/1087
    lacks out 'component: mco'
}

complete_after() {
    COMP_WORDS=(scalerace "$@")
    COMP_CWORD=$#
    _scalerace
}

test_the_manual_page_and_completion_know_every_option() {
    local command option
    scalerace --man-page | sed 's/\\-/-/g' >manual
    scalerace --bash-completion >completion
    # shellcheck source=/dev/null
    source completion
    complete_after ''
    equal "$(printf '%s\n' "${COMPREPLY[@]}" | sort)" "$({ printf -- '--%s\n' help version && commands; } | sort)"
    for command in $(commands); do
        has manual ".SS \"$command "
        complete_after "$command" --
        scalerace "$command" --help | sed -n '/^Options:/,/^$/s/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' >options
        equal "${COMPREPLY[*]}" "$(paste -sd ' ' options)"
        while read -r option; do
            has manual " $option"
        done <options
    done
}

test_upstreams_name_of_a_process_is_translated() {
    echo '{duration: 5m, pools: [{name: w, replicas: 1}], steps: [{at: 1m, restart: {process: machine-controller}}]}' >a.yaml
    expect 2 scalerace validate a.yaml
    has err "here that is called 'provider'"
}

test_init_copies_the_library_and_overwrites_nothing() {
    expect 0 scalerace init 'new folder'
    jq -e '.properties | has("pools")' 'new folder/scenario.schema.json'
    local file
    while read -r file; do
        cmp "$SOURCE_DIR/$file" "new folder/$file"
    done < <(cd "$SOURCE_DIR" && find scenarios -name '*.yaml')
    diff -r "$SOURCE_DIR/docs/examples/capture" 'new folder/examples/capture'
    expect 0 scalerace validate 'new folder'

    echo mine >'new folder/scenario.schema.json'
    expect 0 scalerace init 'new folder'
    has out 'Wrote 0 files'
    equal "$(<'new folder/scenario.schema.json')" mine
}

run_tests "$@"
