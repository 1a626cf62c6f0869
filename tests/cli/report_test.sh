#!/usr/bin/env bash
# What `report` puts on its page, and the database's messages. tests/browser has what the page does.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# The statuses of a section's entries.
statuses() {
    sed -n "/<section id=$1>/,/<\/section>/p" report.html | grep -o 'class=status>[a-z ]*' | cut -d'>' -f2 | xargs
}

# unprivileged COMMAND...: root may write anywhere.
unprivileged() {
    if ((EUID == 0)); then
        setpriv --bounding-set=-dac_override "$@"
    else
        "$@"
    fi
}

test_the_report_puts_failures_first_and_replays_them() {
    both_cases >race.yaml
    expect 0 scalerace run race.yaml
    expect 1 scalerace run race.yaml --case after --policy mcm=v0.61.2
    expect 0 scalerace report
    equal "$(statuses cases)" "failed passed passed"
    equal "$(grep -o 'class=timeline' report.html | wc -l)" 3
    local -a command
    read -ra command < <(sed -n 's/.*<pre class=command>\([^<]*\)<.*/\1/p' report.html)
    expect 1 "${command[@]}"
    has out no-stranded-cordon
    lacks report.html "://"
}

test_the_report_forgets_what_was_replaced() {
    both_cases >race.yaml
    expect 1 scalerace run race.yaml --policy mcm=v0.61.2
    echo "description: Edited." >>race.yaml
    expect 0 scalerace run race.yaml
    expect 0 scalerace run ./race.yaml
    expect 0 scalerace report
    has out "2 cases"
    has report.html "0 failed"
}

test_the_report_has_each_finding_once() {
    both_cases >race.yaml
    sed -i '/pause/d; s/, violates.*}/}/' race.yaml
    local shard
    for shard in 1/2 2/2; do
        expect 1 scalerace explore race.yaml --case before --runs 600 --shard "$shard"
    done
    expect 0 scalerace report
    has report.html "What brings it about"
    equal "$(grep -c "class='entry" report.html)" \
        "$(query 'SELECT count(DISTINCT cause) FROM findings')"
}

test_a_report_needs_results() {
    expect 2 scalerace report
    [[ ! -e report.html && ! -e scalerace.db ]]
}

test_a_file_that_did_not_load_fails_the_page_until_it_does() {
    mkdir all
    both_cases >all/race.yaml
    race '  - {at: 2m, fail-ndoe: worker-1}' >all/typo.yaml
    expect 2 scalerace run all
    expect 0 scalerace report
    has report.html "1 failed"
    has report.html fail-ndoe
    equal "$(statuses cases)" "not loaded passed passed"
    race >all/typo.yaml
    expect 0 scalerace run all/typo.yaml
    expect 0 scalerace report
    lacks report.html fail-ndoe
}

test_results_of_a_deleted_scenario_are_outdated() {
    mkdir all
    both_cases >all/race.yaml
    race 'policy: {mcm: v0.61.2}' | sed 's/^name: race/name: old/' >all/old.yaml
    expect 1 scalerace run all
    rm all/old.yaml
    expect 0 scalerace report
    has report.html "0 failed"
    equal "$(statuses outdated)" failed
    has report.html "by scalerace $(scalerace --version | cut -d' ' -f2)"
    has report.html "<time>$(query 'SELECT substr(started_at, 1, 10) FROM invocations')"
    # From another machine, a later run of its folder tells.
    query "UPDATE invocations SET folder = '/no/such/folder'"
    expect 0 scalerace report
    has report.html "1 failed"
    expect 0 scalerace run all
    query "UPDATE invocations SET folder = '/no/such/folder'"
    expect 0 scalerace report
    equal "$(statuses outdated)" failed
}

test_the_violation_that_fails_a_case_comes_first() {
    race 'policy: {mcm: v0.61.2}' 'violates: [early]' 'expect: [{name: early, never: {pool: worker, replicas: 2}}]' >race.yaml
    expect 1 scalerace run race.yaml
    expect 0 scalerace report
    has report.html "<ul class=verdicts><li class=bad><b>no-stranded-cordon"
}

test_a_regression_that_only_search_finds_is_drawn() {
    race | sed '/pause/d; s/at: 61s/at: 60s..62s/; s/{id: up, at: 60s/{id: up, at: 60100ms/' >race.yaml
    expect 1 scalerace compare race.yaml --base mcm=v0.61.3 --with mcm=v0.61.2 --runs 600
    equal "$(query "SELECT max(with_plain) FROM compared_causes WHERE fate = 'new'")" 0
    expect 0 scalerace report
    has report.html "The schedule that shows"
    has report.html "came to be violated"
    has report.html "600 schedules under each policy"
    query "UPDATE compared_causes SET fate = 'fixed', cause = 'another', check_name =
           (SELECT check_name FROM compared_causes WHERE fate = 'new') WHERE seq = (SELECT max(seq) FROM compared_causes)"
    expect 0 scalerace report
    has report.html "because it has two causes"
}

test_a_sweep_is_stored_and_shown() {
    both_cases >race.yaml
    expect 0 scalerace sweep race.yaml --case before --vary steps.up.at=61s..70s/1s --vary steps.1.pause.for=3s,9s
    mv out printed
    equal "$(query 'SELECT count(*) FROM sweep_points')" 20
    expect 0 scalerace merge scalerace.db --db merged.db
    expect 0 scalerace report --db merged.db
    equal "$(statuses sweeps)" violates
    has report.html "$(grep -m 1 -o '1m1s\.\.[0-9ms]*' printed)"
}

test_a_read_only_folder_is_named_and_can_be_read() {
    mkdir kept
    both_cases >race.yaml
    cp "$SOURCE_DIR/tests/reports/schema-1.sqlite" kept/old.db
    expect 0 scalerace run race.yaml --db kept/log.db
    sqlite3 kept/log.db 'PRAGMA journal_mode = WAL' >/dev/null
    chmod -R a-w kept
    expect 3 unprivileged scalerace run race.yaml --db kept/new.db
    has err "Permission denied"
    has err --no-db
    expect 0 unprivileged scalerace report --db kept/log.db
    has out "2 cases"
    expect 0 unprivileged scalerace report --db kept/old.db
    has out "2 cases, 1 finding, 1 comparison"
    expect 0 unprivileged scalerace merge kept/old.db kept/log.db
    has out "old.db: 5 new runs"
    cmp "$SOURCE_DIR/tests/reports/schema-1.sqlite" kept/old.db
}

test_no_command_prints_a_workflow_command_of_a_scenarios() {
    local text='x\n::error::a\n  ::error::b ##[error]c' command
    race "description: \"$text\"" 'policy: {mcm: v0.61.2}' \
        "expect: [{name: \"::error::d ##[error]e\", never: {pool: worker, replicas: 2}}]" |
        sed 's/^name: race/name: "::error::f ##[error]g"/' >good.yaml
    race "  - {at: 2m, \"$text\": worker-1}" >bad.yaml
    for command in 'run -v' 'run --json' validate explain 'explain --markdown' 'explain --issue' 'explore --runs 20' \
        'compare --base mcm=v0.61.3 --with mcm=v0.61.2 --runs 20' 'compare --base mcm=v0.61.3 --with mcm=v0.61.2 --runs 0 --markdown' \
        'sweep --vary steps.up.at=61s,62s' plot; do
        # shellcheck disable=SC2086 # words
        { scalerace $command good.yaml || scalerace $command bad.yaml || true; } >>all 2>&1
    done
    scalerace merge scalerace.db --db merged.db >>all
    scalerace report -o - >>all
    has all "error::f"
    has all "error::b"
    equal "$(grep -E '^\s*::|##\[' all || true)" ""
}

run_tests "$@"
