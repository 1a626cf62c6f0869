#!/usr/bin/env bash
# `run`, `validate`, `merge` and `bench`.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

test_one_file_shows_a_race_and_its_fix() {
    both_cases >race.yaml
    expect 0 scalerace run race.yaml
    grep -q '^PASS race/before .*v0.61.2.* violates as expected: no-stranded-cordon' out
    grep -q '^PASS race/after ' out
    has out '2 passed, 0 failed'
    lacks out $'\033'
    equal "$(query "SELECT run_id, time_ms FROM changes
        WHERE kind = 'node' AND name = 'worker-2' AND field = 'unschedulable'")" $'1|60000\n2|60000'
    equal "$(query 'SELECT scenario_text FROM runs WHERE id = 1')" "$(<race.yaml)"
}

test_a_failure_shows_expected_against_actual_and_the_last_changes() {
    race >race.yaml
    expect 1 scalerace run race.yaml --policy mcm=v0.61.2 --no-db
    has out 'expected: no-stranded-cordon holds'
    has out 'actual:   no-stranded-cordon is violated at 16m'
    grep -q ' 1m  node worker-2 .*unschedulable=true' out
    lacks out worker-1
    [[ ! -e scalerace.db ]]
}

test_a_short_run_goes_into_overtime() {
    race | sed 's/^duration:.*/duration: 2m/' >race.yaml
    expect 1 scalerace run race.yaml --policy mcm=v0.61.2 --json -v
    equal "$(jq '.cases[0] | .violations[0].time_ms > .duration_ms and .overtime_ms > 0
        and all(.changes[]; .time_ms <= 120000)' out)" true
    expect 1 scalerace run race.yaml --policy mcm=v0.61.2
    has out ', in overtime: '
    expect 0 scalerace run race.yaml
}

test_a_file_that_did_not_load_is_stored() {
    race >race.yaml
    printf 'duration: 1m\npool: []\n' >bad.yaml
    expect 2 scalerace run race.yaml bad.yaml
    equal "$(query 'SELECT path, line FROM bad_files')" 'bad.yaml|2'
}

test_a_long_failure_reads_the_same_from_an_excerpt_of_its_changes() {
    cat >long.yaml <<'END'
duration: 12h
pools: [{name: worker, replicas: 10}]
workloads: [{name: web, replicas: 1, demand: {repeat: 4s, replicas: {0s: 1, 2s: 3}}}]
steps: [{at: 11h, cordon: worker-1}]
expect: [{never: {node: worker-1, unschedulable: true}}]
END
    expect 1 scalerace run long.yaml
    mv out whole
    equal "$(query 'SELECT count(*) > 50000 FROM changes')" 1
    expect 1 scalerace run long.yaml --no-db
    has out 'node worker-1 unschedulable=true'
    cmp out whole
}

test_a_known_bug_that_stops_showing_fails() {
    both_cases >race.yaml
    expect 1 scalerace run race.yaml --case before --policy mcm=v0.61.3
    has out 'expected: no-stranded-cordon is violated'
    has out '0 passed, 1 failed'
    expect 2 scalerace run race.yaml --case none
    has err "no scenario has a case 'none'"
}

test_the_whole_story_and_the_requests() {
    race >race.yaml
    expect 0 scalerace run race.yaml -v
    grep -q 'machine worker-4 .*phase=Running' out
    grep -q '59s  step .*pause' out
    expect 0 scalerace run race.yaml --requests
    has out '   60.000     == node worker-2 unschedulable=true'
    grep -qE '^ +[0-9.]+ mcm      DELETE machines worker-2  -> 200$' out
    grep -qE '^ +[0-9.]+ cloud    create worker-4 ' out
}

test_json() {
    both_cases >race.yaml
    expect 0 scalerace run race.yaml --json --requests -v
    # The cordon at 60 s, then 4 s in which the controller is paused, then the check's 15 minutes.
    equal "$(json '[.cases[] | [.passed, (.violations[] | .check, .object, .time_ms)]]')" \
        '[[true,"no-stranded-cordon","worker-2",964000],[true]]'
    jq -e '.cases[1] | (.requests | length > 50) and (.changes | length > 20)' out
}

test_a_bad_file_does_not_hide_the_others() {
    mkdir -p 'my földer/sub' 'my földer/.hidden'
    race >'my földer/b.yml'
    race 'policy: {mcm: v0.61.2}' >'my földer/sub/c.yaml'
    race 'workload: []' >'my földer/a.yaml'
    echo 'mcm: v0.61.2' >'my földer/policy.yaml'
    echo '[' >'my földer/.hidden/d.yaml'
    ln -s .. 'my földer/sub/loop'
    expect 2 scalerace run 'my földer' 'my földer/b.yml' missing.yaml --junit out.d/junit.xml
    has err "my földer/a.yaml:9:1: unknown key 'workload'; did you mean 'workloads'?"
    has err 'missing.yaml: No such file'
    has out '1 passed, 1 failed, 2 files not loaded'
    equal "$(xmllint --xpath 'concat(count(//testcase), count(//failure), count(//error))' out.d/junit.xml)" 412

    expect 2 scalerace validate 'my földer' --json
    equal "$(json '[.valid, .scenarios, .policies, (.errors | length)]')" '[false,2,1,1]'
    mkdir empty
    expect 2 scalerace run empty
    has err 'has no .yaml or .yml file'
}

test_results_do_not_depend_on_the_jobs() {
    local jobs
    for jobs in 1 5; do
        scalerace run "$SOURCE_DIR/tests/recordings/data" -j$jobs --db $jobs.db >$jobs.txt || (($? == 1))
        sqlite3 $jobs.db 'SELECT * FROM runs; SELECT * FROM caused_changes; SELECT * FROM events' >>$jobs.txt
    done
    has 1.txt ' passed, '
    cmp 1.txt 5.txt
}

test_names_stay_text_everywhere() {
    local name=$'<script>"a" `b` $(touch x) _c_ @d 日本\n::error::e'
    race 'cases:' "  - {name: $(jq -n --arg name "$name" '$name'), policy: {mcm: v0.61.2}}" >'a,b.yaml'
    export GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md
    expect 1 scalerace run a,b.yaml --json --junit junit.xml
    equal "$(json '.cases[0].case')" "$name"
    equal "$(xmllint --xpath 'string(//testcase/@name)' junit.xml)" "race/$name"
    equal "$(query 'SELECT case_name FROM runs')" "$name"
    equal "$(wc -l <err)" 1
    has err '::error file=a%2Cb.yaml,line=10,title=race/<script>'
    has summary.md '#### race/\<script\>'
    expect 1 scalerace run a,b.yaml
    has out '日本\n::error::e'
    [[ ! -e x ]]
}

test_outputs_never_replace_inputs() {
    race >race.txt
    echo 'mcm: v0.61.3' >policy.txt
    ln -s race.txt link.xml
    local victim
    for victim in race.txt link.xml policy.txt scalerace.db; do
        expect 2 scalerace run race.txt --policy policy.txt --junit $victim
        has err 'is an input'
    done
    expect 2 scalerace run race.txt --db race.txt
    expect 2 scalerace run --junit other.yaml race.txt
    race | cmp - race.txt
}

test_a_full_disk_is_the_environments_fault() {
    race >race.yaml
    expect 0 scalerace run race.yaml
    expect 3 bash -c 'ulimit -f 40 && scalerace run race.yaml --requests'
    equal "$(query 'SELECT count(*) FROM runs')" 1
    expect 3 bash -c 'ulimit -f 1 && scalerace run race.yaml --no-db --requests'
    has err 'cannot write to standard output'
}

test_merging_twice_adds_nothing() {
    both_cases >race.yaml
    scalerace run race.yaml --db a.db
    scalerace run race.yaml --db b.db --case after
    expect 2 scalerace merge a.db race.yaml b.db --db all.db
    has out 'a.db: 2 new runs'
    has out 'b.db: 1 new run'
    has err "race.yaml is not a database of scalerace's"
    expect 0 scalerace merge ./*.db --db all.db --json
    equal "$(json .runs_added)" 0
    equal "$(sqlite3 all.db 'SELECT group_concat(case_name) FROM runs')" before,after,after
}

test_bench_repeats_a_scenario() {
    both_cases >race.yaml
    expect 2 scalerace bench race.yaml
    has err 'choose one with --case: before, after'
    expect 0 scalerace bench race.yaml --case after --runs 2 --json
    jq -e '.runs == 10 and .events_per_run > 100 and .cpu_us_per_run > 0' out
}

run_tests "$@"
