#!/usr/bin/env bash
# `explain`: choosing a violation, obstacles, long runs and bug reports.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

test_a_reason_chooses_among_a_checks_violations() {
    race 'policy: {mcm: v0.61.2}' >race.yaml
    expect 0 scalerace explain race.yaml --check no-stranded-cordon/marked-but-kept
    has out "reads pool worker: replicas 3, and never sees that it was 2"
    expect 0 scalerace explain race.yaml --check no-stranded-cordon/cordon
    has out "is not violated"
    expect 2 scalerace explain race.yaml --check no-stranded-cordon/marked-but-kep
    has err "no-stranded-cordon/marked-but-kept"
}

test_a_stored_finding_is_explained_without_its_file() {
    race 'policy: {mcm: v0.61.2}' >race.yaml
    expect 1 scalerace explore race.yaml --runs 1
    rm race.yaml
    local id
    id=$(query "SELECT run_id FROM findings WHERE check_name = 'no-stranded-cordon'")
    expect 0 scalerace explain --run "$id" --json
    equal "$(json '[.explanations[].reason]')" '["marked-but-kept"]'
    expect 0 scalerace explain --run "$id" --issue
    has out "| v0.61.2 | **yes** |"
    expect 2 scalerace explain --run 99
}

test_an_obstacle_is_shown_in_overtime() {
    cat >stuck.yaml <<'END'
duration: 5m
world: {preset: bare}
pools: [{name: worker, manager: mco, replicas: 1}]
workloads: [{name: web, replicas: 1, pdb: {minAvailable: 1}}]
steps: [{at: 1m, rollout: worker}]
END
    expect 0 scalerace explain stuck.yaml --json
    json '.explanations[0].obstacle' >obstacle
    has obstacle budget
    json '.explanations[0].lines[] | select(.type == "obstacle" and .time_ms > 300000) | .text' >line
    has line "fails to evict pod web-1 (TooManyRequests), one of"
}

test_of_a_long_run_the_end_is_traced() {
    race 'policy: {mcm: v0.61.2}' |
        sed 's/30m/100d/; s/at: 59s/at: 99d59s/; s/at: 60s/at: 99d60s/; s/at: 61s/at: 99d61s/' >long.yaml
    expect 0 scalerace explain long.yaml
    has out "requests are traced only from"
    has out "never sees that it was 2"
}

test_an_issue_has_the_versions_the_fix_and_a_scenario_that_replays() {
    both_cases >race.yaml
    expect 0 scalerace explain race.yaml --issue
    mv out issue.md
    has issue.md "**What you expected to happen**"
    has issue.md sequenceDiagram
    has issue.md "2. At 1m, autoscaler scales down, naming worker-2."
    has issue.md "| v0.61.2 | **yes** |"
    has issue.md "| v0.61.3 | no |"
    has issue.md "**delete-marked=on**"
    # shellcheck disable=SC2016 # Markdown's fences
    sed -n '/^```yaml/,/^```$/p' issue.md | sed '1d;$d' >bug.yaml
    expect 0 scalerace explain bug.yaml
    has out "no-stranded-cordon is violated"
    expect 2 scalerace explain race.yaml --case after --issue
    has err "no bug to report"
}

test_an_issue_names_a_script_that_cures_it() {
    race 'policy: {mcm: v0.61.2}' >race.yaml
    echo 'after("getMachinesMarkedForDeletion", function(answer, machine) return machine.priority == 1 end)' >fix.lua
    echo 'local idle = true' >idle.lua
    expect 0 scalerace explain race.yaml --issue --fix fix.lua --fix idle.lua
    has out "**fix.lua**"
    lacks out idle.lua
    expect 2 scalerace explain race.yaml --issue --fix missing.lua
    echo 'after("getMachinesMarkedForDeletion", function(answer) return answer.priority end)' >slip.lua
    expect 2 scalerace explain race.yaml --issue --fix slip.lua
    has err slip.lua:1
}

run_tests "$@"
