#!/usr/bin/env bash
# Policy scripts, through each command that takes them.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

cure() { echo 'after("getMachinesMarkedForDeletion", function(_, machine) return machine.priority == 1 end)'; }

test_a_script_changes_the_verdict_and_is_stored_whole() {
    race 'policy: {mcm: v0.61.2}' >race.yaml
    cure | sed 's/$/\r/' >'My Fix.LUA'
    expect 1 scalerace run race.yaml
    expect 0 scalerace run race.yaml --policy 'My Fix.LUA'
    sqlite3 scalerace.db .dump >dump
    has dump 'return machine.priority == 1'
}

test_a_script_that_fails_is_bad_input_in_every_command() {
    local command
    race >race.yaml
    printf '%s\n' '-- A slip.' 'before("reconcileMachineHealth", function(machine) return machine.phse end)' >slip.lua
    for command in 'run --policy' 'explore --runs 5 --policy' 'compare --with' 'explain --policy' \
        'sweep --vary steps.up.at=61s,62s --policy' 'plot -o race.svg --policy'; do
        read -ra command <<<"$command"
        expect 2 scalerace "${command[@]}" slip.lua race.yaml
        cat out err >said
        has said slip.lua:2
        has said "did you mean 'phase'"
    done
}

test_validate_reads_scripts() {
    race >race.yaml
    echo 'after("getMachinesMarkedForDeleton", function() end)' >slip.lua
    expect 2 scalerace validate race.yaml --policy slip.lua
    has err slip.lua:1
    has err getMachinesMarkedForDeletion
}

test_a_saved_finding_runs_without_its_script() {
    race 'policy: {mcm: v0.61.3}' >race.yaml
    echo 'after("getMachinesMarkedForDeletion", function() return false end)' >undo.lua
    expect 1 scalerace explore race.yaml --policy undo.lua --runs 20 --save found
    rm undo.lua
    scalerace run found >out 2>err || true
    has out no-stranded-cordon
    lacks err undo.lua
}

test_a_proposal_shows_its_gain_in_markdown() {
    expect 0 scalerace compare "$SOURCE_DIR/scenarios/replacement/lost-vm.yaml" --runs 0 --markdown \
        --with "$SOURCE_DIR/scenarios/proposals/mcm-755.lua"
    has out mcm-755.lua
    has out 'unavailable'
}

test_a_scripts_ending_may_be_in_capitals() {
    echo 'after("slowStartBatch", function() end)' >FIX.LUA
    echo '{duration: 5m, pools: [{name: w, replicas: 1}], steps: [{at: 1m, rollout: w}]}' >roll.yaml
    expect 0 scalerace run roll.yaml --policy FIX.LUA
    has out 'hook FIX.LUA:1 slowStartBatch ran'
}

test_init_writes_definitions_of_the_hooks() {
    expect 0 scalerace init races
    has races/scalerace.d.lua '---@meta'
    has races/scalerace.d.lua getMachinesMarkedForDeletion
}

run_tests "$@"
