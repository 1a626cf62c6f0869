#!/usr/bin/env bash
# `compare`, and rules from policy files.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

library=$SOURCE_DIR/scenarios

# The fates of a scenario's causes of one check, with what is to blame.
fate_of() {
    query "SELECT DISTINCT fate, k.culprits FROM compared_causes k
           JOIN comparisons c ON c.invocation_id = k.invocation_id AND c.seq = k.comparison
           JOIN runs r ON r.id = c.with_run_id WHERE r.scenario = '$1' AND check_name = '$2'"
}

write_shrink() {
    cat >shrink.yaml <<'END'
duration: 5m
pools: [{name: worker, replicas: 3}]
steps:
  - {at: 10s, cordon: worker-3}
  - {at: 60s, scale: {pool: worker, replicas: 2}}
END
    cat >cordoned.yaml <<'END'
rules:
  - name: cordoned-first
    decide: machineset.victim
    if: {machine: "worker*", node.unschedulable: true}
    then: first
END
}

test_counting_all_machines_fixes_one_race_and_starts_another() {
    expect 1 scalerace compare "$library"/scaling/{scale-down-creates-machine,rapid-scale-down-up}.yaml \
        --base mcm=v0.61.0 --with mcm=v0.61.2 --bisect --save found --junit junit.xml --runs 200
    has out 'FIXED scale-down-creates-machine  mcm=v0.61.0 -> mcm=v0.61.2'
    has out 'REGRESSED rapid-scale-down-up'
    has out '1 regressed, 1 fixed, 0 changed, 0 same'
    equal "$(fate_of scale-down-creates-machine no-wasted-machine)" 'fixed|count-all-machines=on'
    equal "$(fate_of rapid-scale-down-up no-stranded-cordon)" 'new|count-all-machines=on'
    has junit.xml '<failure'
    expect 1 scalerace run found/*no-stranded-cordon*.yaml --no-db
    has out 'no-stranded-cordon is violated'
    expect 0 scalerace run found/*no-stranded-cordon*.yaml --no-db --policy mcm=v0.61.3
}

test_preserving_by_taint_keeps_the_users_cordon() {
    expect 0 scalerace compare "$library"/preservation/user-cordon-across-preservation.yaml \
        --base mcm=v0.62.1 --with mcm=pr-1119 --bisect --runs 200
    has out 'FIXED user-cordon-across-preservation'
    equal "$(fate_of user-cordon-across-preservation user-cordon-kept)" 'fixed|preserve-by-taint=on'
}

test_a_yaml_policy_changes_which_machine_is_deleted() {
    write_shrink
    expect 0 scalerace compare shrink.yaml --with cordoned.yaml --bisect --json --runs 200
    equal "$(json '.comparisons[0].verdict')" changed
    equal "$(json '.comparisons[0].parting.due_to[0]')" 'rule cordoned-first'
    equal "$(json '.rules[0].cases')" 1
    equal "$(query "SELECT group_concat(name) FROM (SELECT name FROM changes
                    WHERE kind = 'machine' AND field = 'deleting' ORDER BY run_id)")" worker-1,worker-3
}

test_a_rule_serves_a_folder_and_an_idle_one_is_reported() {
    write_shrink
    echo '{duration: 1m, pools: [{name: infra, replicas: 1}]}' >infra.yaml
    expect 0 scalerace run . --policy cordoned.yaml
    has out 'in 1 of 2 cases'
    sed -i 's/worker\*/wroker-3/' cordoned.yaml
    expect 0 scalerace compare shrink.yaml --with cordoned.yaml --runs 200
    has out 'rule cordoned-first never fired'
    has out "did you mean 'worker-3'"
    sed -i 's/node.unschedulable: true/node.cordoned-by: user/' cordoned.yaml
    expect 2 scalerace compare . --with cordoned.yaml
    equal "$(grep -c '^cordoned.yaml:4:.*no cache has node.cordoned-by' err)" 1
}

test_bisect_finds_changes_that_act_only_together() {
    write_shrink
    cat >two.yaml <<'END'
flags: {machine-health-timeout: 5m}
rules:
  - {name: not-one, decide: machineset.victim, if: {machine: worker-1}, then: last}
  - {name: idle, decide: machine.uncordon, then: no}
  - {name: not-two, decide: machineset.victim, if: {machine: worker-2}, then: last}
END
    echo 'expect: [{name: three-stays, at-end: {machine: worker-3, exists: true}}]' >>shrink.yaml
    expect 1 scalerace compare shrink.yaml --with two.yaml --bisect --runs 200
    has out 'due to:  rule not-one and rule not-two together'
    expect 0 scalerace compare "$library"/preservation/preserved-then-fails.yaml \
        --base mcm=v0.62.1 --with mcm=pr-1119 --bisect --runs 200
    has out 'preserve-by-taint=on and drain-preserved-on-failure=on together'
}

test_cases_that_differ_only_by_policy_are_compared_once() {
    both_cases >race.yaml
    expect 1 scalerace compare race.yaml --base mcm=v0.61.3 --with mcm=v0.61.2 --runs 200
    has out '1 regressed, 0 fixed, 0 changed, 0 same'
    has out 'a shrunk scenario for no-stranded-cordon'
    expect 1 scalerace compare race.yaml --with mcm=v0.61.2 --runs 200
    has out 'REGRESSED race/after'
    has out '1 regressed, 0 fixed, 0 changed, 1 same'
}

test_the_new_policy_starts_from_the_bases_profiles_alone() {
    race >race.yaml
    expect 1 scalerace compare race.yaml --base 'mcm=v0.61.3 sort-by-mark-time=off' --with delete-marked=off --runs 200
    has out 'mcm=v0.61.3 +sort-by-mark-time=off -> mcm=v0.61.3 +delete-marked=off'
}

# The rule helps only if the cordon comes first.
test_what_a_fresh_search_brings_back_is_not_fixed() {
    write_shrink
    sed -i 's/at: 10s/at: 59s/' shrink.yaml
    echo 'expect: [{name: three-goes, at-end: {machine: worker-3, exists: false}}]' >>shrink.yaml
    echo 'explore: {deviations: [pick]}' >>shrink.yaml
    expect 0 scalerace compare shrink.yaml --with cordoned.yaml --runs 200
    has out 'FIXED shrink'
    sed -i '/^explore/d; s/at: 59s/at: 59s..70s/' shrink.yaml
    expect 0 scalerace compare shrink.yaml --with cordoned.yaml --runs 200
    has out 'CHANGED shrink'
    has out 'rarer: three-goes'
}

test_a_story_that_no_longer_happens_is_not_fixed() {
    expect 1 scalerace compare "$library"/preservation/user-cordon-across-preservation.yaml \
        --base mcm=v0.62.1 --with preservation=off --runs 200
    equal "$(fate_of user-cordon-across-preservation user-cordon-kept)" 'untested|'
}

test_a_new_cause_of_the_same_check_is_a_regression() {
    cat >drain.yaml <<'END'
duration: 30m
policy: {mcm: v0.61.0}
pools: [{name: worker, replicas: 3}]
steps:
  - {at: 59s, lag: {process: mcm, kind: machineset, by: 200ms, for: 2s}}
  - {at: 60s, scale-down: {nodes: [worker-1]}}
  - {at: 10m, fail-node: worker-2}
END
    cat >eager.yaml <<'END'
rules:
  - {name: eager, decide: machineset.counts-as-replica, if: {machine: worker-2, phase: Unknown}, then: no}
END
    echo '  - {at: 11m, recover-node: worker-2}' >>drain.yaml
    expect 1 scalerace compare drain.yaml --with eager.yaml --runs 200
    equal "$(fate_of drain no-wasted-machine | sort | tr '\n' ' ')" 'kept| new| '
}

test_search_finds_a_regression_that_the_plain_run_lacks() {
    cat >down.yaml <<'END'
duration: 5m
pools: [{name: worker, replicas: 2}]
steps: [{at: 60s, scale-down: {nodes: [worker-1]}}]
END
    local -a compare=(scalerace compare down.yaml down2.yaml --base mcm=v0.61.2 --with mcm=v0.61.0 --runs 1000 --json)
    cp down.yaml down2.yaml
    expect 1 "${compare[@]}" --jobs 1
    equal "$(json '.comparisons[0].causes[0].fate')" new
    equal "$(json '.comparisons[0].causes[0].base.runs')" 0
    equal "$(query "SELECT count(*) FROM measures WHERE name = 'any violation' AND samples = 1000
                    AND with_low < with_mean AND with_mean < with_high AND difference_low > 0")" 2
    mv out one-job
    expect 1 "${compare[@]}" --jobs 4
    cmp out one-job
}

write_down_up() {
    cat >down-up.yaml <<'END'
duration: 15m
policy: {mcm: v0.61.3}
pools: [{name: worker, replicas: 3}]
steps:
  - {at: 60s, scale-down: {nodes: [worker-2]}}
  - {at: 61s, scale-up: {pool: worker, by: 1}}
END
}

test_it_searches_unless_told_not_to_and_accepts_what_is_known() {
    write_down_up
    expect 1 scalerace compare down-up.yaml --with mcm=v0.61.2 --save accepted
    has out 'new: no-stranded-cordon'
    expect 0 scalerace compare down-up.yaml --with mcm=v0.61.2 --runs 0
    expect 0 scalerace compare down-up.yaml --with mcm=v0.61.2 --runs 500 --accept accepted
    has out 'accepted: no-stranded-cordon'
}

test_it_reads_pipes_and_its_header_shows_flags_and_rules() {
    write_shrink
    expect 0 scalerace compare <(cat shrink.yaml) --base <(cat cordoned.yaml) \
        --with machine-health-timeout=5m --runs 0
    has out '+rule:cordoned-first +machine-health-timeout=10m -> mcm=pr-1119 +machine-health-timeout=5m'
}

test_a_script_is_a_difference() {
    write_shrink
    echo 'flag("patience", "1m") before("reconcileMachineHealth", function() end)' >idle.lua
    expect 0 scalerace compare shrink.yaml --with idle.lua --with cordoned.yaml --with patience=2m --runs 20 --bisect
    has out '+idle.lua'
    has out 'due to:  rule cordoned-first'
    lacks out 'or script'
}

test_a_new_route_to_a_cause_of_both_is_a_regression() {
    cat >drain.yaml <<'END'
duration: 6m
world: {preset: bare}
policy: {mcm: pr-1119, switches: {confirm-pod-gone: on}}
pools: [{name: worker, replicas: 2}]
workloads: [{name: web, replicas: 0, shutdownTime: 4m, terminationGracePeriod: 5m}]
steps:
  - {at: 59s, scale-workload: {name: web, replicas: 2}}
  - {at: 60s, delete-machine: worker-1}
explore: {deviations: [delay, fail], max-deviations: 1}
END
    expect 1 scalerace compare drain.yaml --with confirm-pod-gone=off --runs 10000
    has out 'worse: drained-before-disruption/pod-missed'
    has out 'the base has this cause too, but not by such deviations'
}

# Both versions create twice from a stale cache, but the old one only if the scale-up comes late.
test_a_cause_that_the_base_has_too_is_not_new() {
    expect 0 scalerace compare "$library"/scaling/rapid-scale-down-up.yaml \
        --base mcm=v0.61.2 --with mcm=v0.61.3 --runs 2000
    has out 'FIXED rapid-scale-down-up'
    equal "$(fate_of rapid-scale-down-up no-wasted-machine)" 'kept|'
}

test_what_always_failed_has_not_regressed() {
    expect 0 scalerace compare "$library"/replacement/slow-nodes-get-longer.yaml \
        --base mcm=v0.62.1 --with mcm=pr-1119 --runs 500
    has out 'rarer: joins'
}

test_a_saved_finding_is_fixed_only_by_a_search() {
    echo '{duration: 5m, pools: [{name: worker, replicas: 1}], steps: [{at: 1m, scale-up: {pool: worker, by: 1}}]}' >up.yaml
    expect 1 scalerace explore up.yaml --runs 1000 --save found
    rm found/*.steps.yaml
    expect 0 scalerace compare found --with mcm=hardened
    has out '0 regressed, 1 fixed'
}

test_the_base_can_be_stored_results() {
    race >race.yaml
    write_shrink
    mkdir old
    cp race.yaml old/
    expect 1 scalerace run old/race.yaml --policy mcm=v0.61.2 --db old.db
    expect 0 scalerace compare race.yaml shrink.yaml --base old.db
    has out 'FIXED race  mcm=v0.61.2 -> mcm=pr-1119'
    has out 'not in the base: shrink'
    expect 0 scalerace compare race.yaml --base old.db --with mcm=v0.61.2
    has out '0 changed, 1 same'

    expect 0 scalerace run race.yaml
    expect 1 scalerace explore race.yaml --runs 500 --seed 7
    expect 0 scalerace compare race.yaml --base scalerace.db -v
    has out 'SAME race'
    equal "$(query 'SELECT seed, searched FROM comparisons ORDER BY invocation_id DESC LIMIT 1')" '7|500'
    expect 1 scalerace compare race.yaml --base scalerace.db --with mcm=v0.61.2

    expect 2 scalerace compare shrink.yaml --base old.db
    has err 'the base has no run of these scenarios'
    expect 2 scalerace compare race.yaml --base old.db --bisect
    expect 2 scalerace compare race.yaml --with old.db
}

test_every_output_keeps_names_as_text() {
    race | sed "1c name: '<b>a|b</b>'" >race.yaml
    local -a compare=(scalerace compare race.yaml --base mcm=v0.61.3 --with mcm=v0.61.2 --runs 200)
    GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md expect 1 "${compare[@]}" --markdown
    has out '### scalerace compare: 1 regressed'
    has out '<summary>regressed: &lt;b&gt;'
    equal "$(grep '^| \*\*regressed' out | sed 's/\\|//g' | tr -cd '|')" '||||'
    has err '::error file=race.yaml'
    has summary.md 'no-stranded-cordon'
    expect 0 scalerace report -o report.html
    has report.html '<section id=comparisons>'
    has report.html 'new: no-stranded-cordon'
    lacks report.html '<b>a|b'
    expect 0 scalerace merge scalerace.db --db merged.db
    expect 0 scalerace report --db merged.db -o merged.html
    has merged.html 'new: no-stranded-cordon'
}

test_a_cause_that_only_grew_rarer_is_named_with_its_route() {
    echo '{duration: 10m, pools: [{name: w, replicas: 3}], steps: [{at: 1m, scale-up: {pool: w, by: 1}}]}' >grow.yaml
    cat >wait.lua <<'END'
local last = -5
after("slowStartBatch", function(count, set)
  if now() - last < 5 then requeue(set, 5) return 0 end
  if count > 0 then last = now() end
end)
END
    expect 0 scalerace compare grow.yaml --with wait.lua --runs 2000
    has out 'kept: no-wasted-machine/surplus'
    has out 'when:'
}

test_a_count_of_none_does_not_contradict_a_fate() {
    expect 1 scalerace compare "$SOURCE_DIR/scenarios/scaling/rapid-scale-down-up.yaml" \
        --base mcm=v0.61.3 --with mcm=v0.61.2 --runs 200
    has out 'but a further search found it under the base'
}

test_bad_usage_is_explained() {
    race >race.yaml
    expect 2 scalerace compare race.yaml
    has err 'say what to compare'
    expect 2 scalerace compare race.yaml --with mcm=v0.61.1
    has err 'take the last before your version'
    expect 2 scalerace compare race.yaml --with missing.yaml
    expect 2 scalerace compare race.yaml --base missing.db
    expect 2 scalerace compare race.yaml --with ''
    [[ ! -e scalerace.db && ! -e missing.db ]] || fail 'a database was made'
}

run_tests "$@"
