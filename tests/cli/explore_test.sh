#!/usr/bin/env bash
# explore and explain.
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

test_an_interrupted_search_fails_and_names_what_it_left_out() {
    echo '{duration: 1m, pools: [{name: a, replicas: 1}], checks: off}' | tee first.yaml >second.yaml
    scalerace explore first.yaml second.yaml --runs 99999999 --junit junit.xml >out &
    local -i search=$! status=0
    until [[ -f scalerace.db ]]; do sleep 0.05; done
    kill -TERM "$search"
    wait "$search" || status=$?
    equal "$status" 143
    has out 'not searched in full: first'
    has out 'not searched in full: second'
    has junit.xml '<error'
}

test_a_case_that_tests_nothing_fails_search_and_comparison() {
    echo '{duration: 5m, pools: [{name: a, replicas: 1}], steps: [{at: 1m, fail-node: a-7}]}' >idle.yaml
    expect 1 scalerace explore idle.yaml --runs 5 --junit junit.xml
    has out 'a part of it tests nothing'
    has junit.xml '<failure'
    expect 1 scalerace compare idle.yaml --with mcm=v0.62.1 --runs 0
    has out 'VACUOUS idle'
    expect 1 scalerace sweep idle.yaml --vary pools.a.replicas=1,2
    has out tests-something
}

test_an_expectation_is_known_only_from_its_own_scenario() {
    cat >mine.yaml <<'END'
duration: 5m
pools: [{name: a, replicas: 2}]
steps: [{at: 1m, cordon: a-1}]
expect:
  - never: {node: a-2, unschedulable: true}
  - never: {node: a-1, unschedulable: true}
END
    mkdir other
    cp mine.yaml other/theirs.yaml
    expect 1 scalerace explore mine.yaml --runs 5 --known other --save found
    expect 0 scalerace explore mine.yaml --runs 5 --known found
    sed -i 's/cordon: a-1/cordon: [a-1, a-2]/' mine.yaml
    expect 1 scalerace explore mine.yaml --runs 5 --known found
    has out '1 new finding, 1 known'
}

test_a_finding_that_the_library_has_names_its_file_and_still_fails() {
    echo '{duration: 5m, world: {preset: bare}, pools: [{name: a, replicas: 2}],
        explore: {actions: [scale-up]}}' >cluster.yaml
    expect 1 scalerace explore cluster.yaml --invent --runs 1000 --junit first.xml
    has out 'library: scenarios/races/create-twice.yaml'
    has out 'scale-up: {pool: a'
    expect 1 scalerace explore cluster.yaml --invent --runs 1100 --junit second.xml
    equal "$(grep -o '<testcase [^>]*' second.xml | sed 's/time="[^"]*"//' | head -2)" \
        "$(grep -o '<testcase [^>]*' first.xml | sed 's/time="[^"]*"//' | head -2)"
}

test_bad_budgets_are_refused() {
    write_story
    expect 2 scalerace explore story.yaml --shard 0/4
    has err 'from 1 to N'
    expect 2 scalerace explore story.yaml --shard 5/4
    expect 2 scalerace explore story.yaml --time 30
    expect 2 scalerace explore story.yaml --depth 1 --runs 5
    expect 2 scalerace explore story.yaml --depth 1 --invent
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

run_tests "$@"
