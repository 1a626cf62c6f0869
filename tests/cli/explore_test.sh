#!/usr/bin/env bash
# explore, explain and sweep.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

write_story() {
    cat >story.yaml <<'END'
name: story
duration: 20m
policy: {mcm: v0.61.2}
world: {preset: bare}
pools: [{name: worker, replicas: 3}]
steps:
  - {at: 60s, scale-down: {nodes: [worker-2]}}
  - {id: up, at: 61s, scale-up: {pool: worker, by: 1}}
END
}

write_forced_story() {
    write_story
    echo '  - {id: stall, at: 59s, pause: {controller: machineset, for: 5s}}' >>story.yaml
}

test_a_plain_story_yields_findings_that_run_fails() {
    write_story
    expect 0 scalerace run story.yaml
    expect 1 scalerace explore story.yaml --runs 600 --save found --junit junit.xml
    has out 'no-stranded-cordon (new)'
    has junit.xml '<failure'
    local file
    for file in found/*stranded*.steps.yaml found/*stranded*[0-9a-f].yaml; do
        expect 1 scalerace run "$file"
        has out no-stranded-cordon
    done
    expect 0 scalerace explore story.yaml --runs 600 --known found --junit junit.xml
    has out 'no-stranded-cordon (known)'
    lacks junit.xml '<failure'
    mkdir none
    expect 1 scalerace explore story.yaml --runs 600 --known none
}

test_findings_do_not_depend_on_the_jobs() {
    write_story
    expect 1 scalerace explore story.yaml --runs 700 --seed 3 --json --jobs 1
    grep -v seconds out >one
    equal "$(json .runs)" 700
    expect 1 scalerace explore story.yaml --runs 700 --seed 3 --json --jobs 3
    equal "$(grep -v seconds out)" "$(<one)"
}

test_shards_merge_into_the_whole_search() {
    write_story
    expect 1 scalerace explore story.yaml --runs 900 --json --no-db
    local whole shard='scalerace explore story.yaml --runs 900 --shard {}/3 --db shard-{}.db'
    whole=$(json '.findings[0].runs')
    if command -v parallel >/dev/null; then
        HOME=$PWD parallel "$shard; test \$? -le 1" ::: 1 2 3 >shards
    else
        printf '%s\n' 1 2 3 | xargs -I '{}' -P 3 sh -c "$shard; test \$? -le 1" >shards
    fi
    expect 0 scalerace merge shard-?.db --db all.db --json
    has out no-stranded-cordon
    equal "$(json '.findings[0].searched')" 900
    equal "$(json '.findings[0].runs')" "$whole"
}

test_an_exhaustive_search_says_what_it_covered() {
    write_story
    echo 'explore: {deviations: [pick]}' >>story.yaml
    expect 0 scalerace explore story.yaml --depth 1
    has out 'Every combination of up to 1 deviation (ties)'
    write_story
    scalerace explore story.yaml --depth 4 --time 10ms --json >out || true
    has out '"complete": false'
    has out 'was not finished'
}

test_an_interrupted_search_keeps_what_it_found() {
    write_forced_story
    scalerace explore story.yaml --time 10m --save found >out &
    local -i search=$! status=0
    until [[ -f scalerace.db ]]; do sleep 0.05; done
    sleep 0.5
    kill -INT "$search"
    kill -INT "$search" # as `timeout` does
    wait "$search" || status=$?
    equal "$status" 1
    has out 'The search was interrupted'
    expect 1 scalerace run found
}

test_bad_budgets_are_refused() {
    write_story
    expect 2 scalerace explore story.yaml --shard 0/4
    has err 'from 1 to N'
    expect 2 scalerace explore story.yaml --shard 5/4
    expect 2 scalerace explore story.yaml --time 30
    expect 2 scalerace explore story.yaml --depth 1 --runs 5
    expect 2 scalerace explore story.yaml --known missing
    expect 2 scalerace explore story.yaml --case missing
}

test_explain_in_every_form() {
    write_forced_story
    expect 0 scalerace explain story.yaml
    has out 'sets machineset worker-r1: replicas 2 -> 3  [scaleMachineSet]'
    has out 'no-stranded-cordon is violated'
    expect 0 scalerace explain story.yaml --markdown --mermaid
    has out '| Time | Who | What |'
    has out sequenceDiagram
    expect 0 scalerace explain story.yaml --json
    has out '"type": "violation"'
    expect 0 scalerace explain story.yaml --policy mcm=v0.62.1 --check no-stranded-cordon
    has out 'no-stranded-cordon is not violated'
    expect 2 scalerace explain story.yaml --check no-stranded
}

test_mermaid_keeps_a_name_as_text() {
    write_forced_story
    echo 'expect: [{name: "a;b <i>#1 %%", never: {pool: worker, replicas: 2}}]' >>story.yaml
    expect 0 scalerace explain story.yaml --mermaid
    has out 'a#59;b #60;i#62;#35;1 #37;#37;'
}

test_a_sweep_gives_the_window() {
    write_forced_story
    expect 1 scalerace sweep story.yaml --vary steps.up.at=61s..70s/1s
    has out 'no-stranded-cordon fails at 1m1s..1m3s'
    expect 1 scalerace sweep story.yaml --vary steps.stall.pause.for=1s,5s --vary policy.mcm=v0.61.2,v0.62.1 --json
    has out '"at": "v0.61.2"'
    has out '"from": "5s"'
    expect 0 scalerace sweep story.yaml --vary steps.up.at=5m,6m
    has out 'Every check holds'
    expect 1 scalerace sweep story.yaml --vary delete-marked=off,on
    has out 'no-stranded-cordon fails at off'
    echo '{duration: 20m, pools: [{name: a, replicas: 1}], steps: [{at: 1m, fail-node: a-1}],
        flags: {machine-health-timeout: 1m}, expect: [{never: {machine: a-1, phase: Failed}}]}' >flag.yaml
    expect 0 scalerace sweep flag.yaml --vary policy.flags.machine-health-timeout=1h,2h
    expect 2 scalerace sweep story.yaml --vary steps.upp.at=61s..70s
    expect 2 scalerace sweep story.yaml --vary steps.up.at=70s..61s
    has err 'ends before it starts'
    expect 2 scalerace sweep story.yaml --vary steps.up.at=0s..20m/1ms
}

run_tests "$@"
