#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

test_every_command_takes_the_common_options() {
    local command common=(--seed 1 --jobs 1 --json --db my.db)
    mkdir folder
    echo '{duration: 5m, pools: [{name: a, replicas: 1}]}' >folder/a.yaml
    for command in 'run folder' 'validate folder' 'explain folder' 'list checks' 'merge my.db' \
        'sweep folder --vary duration=1m,2m' 'plot folder' report 'init copy'; do
        # shellcheck disable=SC2086 # a command with its arguments
        expect 0 scalerace $command "${common[@]}"
        equal "$(jq -r type out)" object
    done
    equal "$(jq -r '.files[0]' out)" copy/scenarios
    expect 0 scalerace explain copy/scenarios/races --no-db --policy flags.safety-up=2
    expect 2 scalerace plot copy
    has err 'takes one scenario'
}

test_no_output_replaces_a_file_that_a_scenario_names() {
    echo '0s,1' >demand.txt
    echo 'mcm: v0.62.1' >policy.txt
    echo '{duration: 5m, pools: [{name: a, replicas: 1}], policy: policy.txt,
        workloads: [{name: w, demand: {file: demand.txt}}]}' >a.yaml
    cksum demand.txt policy.txt a.yaml >before
    expect 2 scalerace run a.yaml --junit demand.txt
    expect 2 scalerace explore a.yaml --runs 1 --junit policy.txt
    expect 2 scalerace compare a.yaml --with mcm=v0.61.2 --junit policy.txt
    expect 2 scalerace plot a.yaml --script demand.txt
    expect 2 scalerace plot a.yaml --script a.svg -o a.svg
    expect 2 scalerace report -o a.yaml
    cksum demand.txt policy.txt a.yaml | cmp before
}

run_tests "$@"
