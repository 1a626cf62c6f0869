#!/usr/bin/env bash
# `sweep`, and the ties that `run` tries.
#
# The measures' values are worked out from the bare world's times: a VM takes 20 s to create and
# 30 s to delete, its node joins 60 s after the creation, and a pod starts in 10 s. The slack is for
# the controllers' requests, of 10 ms each, and for their polls.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# story LINE...
story() { printf '%s\n' 'world: {preset: bare}' "$@" >story.yaml; }

# means MEASURE SLACK VALUE...: one value for each point in `out`.
means() {
    local wanted
    wanted=$(IFS=, && echo "[${*:3}]")
    [[ $(json "[[.sweeps[0].points[].measures[\"$1\"].mean], $wanted] | transpose
        | all(.[0] != null and .[1] != null and (.[0] - .[1] | fabs) <= $2)") == true ]] ||
        fail "$1 is $(json "[.sweeps[0].points[].measures[\"$1\"].mean]"), not $wanted"
}

test_a_sweep_gives_the_window() {
    race 'policy: {mcm: v0.61.2}' >story.yaml
    expect 1 scalerace sweep story.yaml --vary steps.up.at=61s..70s/1s
    has out 'no-stranded-cordon fails at 1m1s..1m4s'
    expect 1 scalerace sweep story.yaml --vary steps.1.pause.for=1s,5s --vary policy.mcm=v0.61.2,v0.62.1 --json
    equal "$(json '.sweeps[0].windows | map([.from, .at]) | unique')" '[["5s","v0.61.2"]]'
    expect 0 scalerace sweep story.yaml --vary steps.up.at=5m,6m
    has out 'Every check holds'
    expect 1 scalerace sweep story.yaml --vary delete-marked=off,on
    has out 'no-stranded-cordon fails at off'
}

test_a_sweep_refuses_bad_options() {
    local options cause
    race >story.yaml
    while IFS='|' read -r options cause; do
        read -ra options <<<"$options"
        expect 2 scalerace sweep story.yaml "${options[@]}"
        has err "$cause"
    done <<'END'
--vary steps.upp.at=61s..70s|'upp'
--vary steps.up.at=70s..61s|ends before it starts
--vary steps.up.at=0s..20m/1ms|more than a million
--vary steps.up.at=61s,|a value is empty
--vary pools.x*.maxSurge=1,2|matches 'x*'
--vary pools.*.maxSurge=1,2 --vary pools.worker.maxSurge=3|varies already
--vary kube-api-qps=1,2 --vary flags.kube-api-qps=3|varies already
--vary provider.kube-api-qp=1,2|'provider.kube-api-qps'
--vary seed=1,2 --measure rolout-time|'rollout-time'
--vary seed=1,2 --measure node-hours:wroker|'worker'
--vary seed=1,2 --measure pending-pod-minutes:worker|no workload
--vary seed=1,2 --seeds 0|--seeds
--vary seed=1,2 --csv --json|not both
END
}

test_a_sweep_measures_a_scale_up() {
    story 'duration: 1h' 'pools: [{name: a, replicas: 1, podsPerNode: 1}, {name: b, replicas: 2}]' \
        'workloads: [{name: web, pool: a, replicas: 3}, {name: db, pool: b, replicas: 1}]' \
        'steps: [{at: 100s, scale-up: {pool: a, by: 1}}]'
    expect 0 scalerace sweep story.yaml --vary steps.1.scale-up.by=1,2 --json \
        --measure 'node-hours,node-hours:*,peak-nodes,peak-nodes:a,machines-created,time-to-converge' \
        --measure 'pending-pod-minutes,unavailable-pod-minutes:*,rollout-time'
    # The new nodes are there from 3m on. Two pods wait until then and, with one node, one for good.
    means node-hours 0.001 3.95 4.9
    means node-hours:a 0.001 1.95 2.9
    means node-hours:b 0 2 2
    means peak-nodes 0 4 5
    means peak-nodes:a 0 2 3
    means machines-created 0 1 2
    means time-to-converge 1 80 80
    means pending-pod-minutes 0.02 63 6
    means unavailable-pod-minutes:web 0.02 '63 + 10 / 60' '6 + 20 / 60'
    means unavailable-pod-minutes:db 0 0 0
    has out 'nothing rolls out'
}

test_a_sweep_measures_a_rollout_through_overtime() {
    story 'duration: 1h' 'pools: [{name: a, replicas: 4, maxUnavailable: 0}]' 'steps: [{at: 1m, rollout: a}]'
    expect 0 scalerace sweep story.yaml --vary pools.a.maxSurge=1,2,4 --vary duration=1h,61s --json \
        --measure rollout-time,machines-created,peak-nodes
    # A wave is 80 s until its nodes join, 30 s to delete the old VMs, and five pauses of 5 s between
    # the steps of that deletion.
    means rollout-time 6 '4 * 135' '4 * 135' '2 * 135' '2 * 135' 135 135
    means machines-created 0 4 4 4 4 4 4
    means peak-nodes 0 5 5 6 6 8 8
}

test_a_sweep_measures_a_recovery() {
    story 'duration: 1h' 'pools: [{name: a, replicas: 1}, {name: b, replicas: 1}]' \
        'steps: [{at: 1m, fail-node: a-1}]' 'flags: {machine-health-timeout: 1m}'
    expect 0 scalerace sweep story.yaml --vary policy.flags.machine-health-timeout=5m,20m --json \
        --measure 'recovery-time:*'
    means recovery-time:a 6 '300 + 80' '1200 + 80'
    means recovery-time:b 0 0 0
}

# Three pods on the node that goes, and room for them on the other.
write_drain() {
    story 'duration: 1h' 'pools: [{name: a, replicas: 2}]' \
        'workloads: [{name: web, replicas: 6, pdb: {maxUnavailable: 3}}]' \
        'steps: [{at: 1m, delete-machine: a-1}]' "$@"
}

test_a_sweep_measures_a_drain() {
    write_drain 'flags: {machine-drain-timeout: 5m}'
    expect 0 scalerace sweep story.yaml --vary workloads.web.pdb.maxUnavailable=3,0 --json \
        --measure evictions,forced-drains,unavailable-pod-minutes,api-requests
    means evictions 0 3 0
    means forced-drains 0 0 1
    means unavailable-pod-minutes 0.01 0.5 0.5
    mv out swept
    expect 0 scalerace run story.yaml --requests
    equal "$(jq '.sweeps[0].points[0].measures["api-requests"].mean' swept)" \
        "$(query "SELECT count(*) FROM events WHERE type = 'request' AND kind <> 'vm'")"
}

test_a_sweep_marks_what_no_other_setting_beats() {
    story 'duration: 1h' 'pools: [{name: a, replicas: 4, maxUnavailable: 0}]' 'steps: [{at: 1m, rollout: a}]'
    local -a sweep=(scalerace sweep story.yaml --vary 'pools.*.maxSurge=1,4'
        --vary 'world.nodeJoinTime=1m,2m' --measure 'rollout-time,peak-nodes')
    expect 0 "${sweep[@]}" --json
    equal "$(json '[.sweeps[0].points[].best]')" '[true,false,true,false]'
    echo 'expect: [{name: slim, never: {node: a-8, exists: true}, optional: true}]' >>story.yaml
    expect 1 "${sweep[@]}"
    lacks out '* 1'
    has out 'FAILS slim'
    has out 'At no setting did every run pass and finish.'
}

test_a_sweep_gives_a_run_that_never_finishes_no_time() {
    story 'duration: 10m' 'pools: [{name: a, replicas: 2, maxUnavailable: 0}]' 'steps: [{at: 1m, rollout: a}]'
    local -a sweep=(scalerace sweep story.yaml --vary 'pools.a.quota=2,9' --measure 'rollout-time,peak-nodes')
    expect 1 "${sweep[@]}" --json
    equal "$(json '.sweeps[0].points[0] | [.measures["rollout-time"] | .mean, .unfinished], .violated, .best')" \
        $'[null,1]\n{"converges":1}\nfalse'
    expect 1 "${sweep[@]}" -o chart.svg
    has out 'never finished'
    has out '* 9'
    has chart.svg unfinished
    expect 1 "${sweep[@]}" --csv
    has out 'case,pools.a.quota,runs,failed,violated,best,rollout-time_mean,rollout-time_low,'
    has out ',2,1,1,converges,false,,,,,,1,2,2,2,2,2,0'
}

test_a_sweeps_seeds_are_those_of_run() {
    local seed
    cat >story.yaml <<'END'
duration: 30m
world: {nodeJoinTime: 1m..3m}
pools: [{name: a, replicas: 3}]
workloads: [{name: web, replicas: 7}]
steps: [{at: 1m, rollout: a}]
END
    for seed in 1 2 3 4; do
        expect 0 scalerace run story.yaml --seed "$seed"
    done
    local -a sweep=(scalerace sweep story.yaml --vary 'pools.a.maxSurge=1,2' --measure rollout-time --seeds 4 --json)
    expect 0 "${sweep[@]}" --jobs 1
    means rollout-time 1e-6 "$(query "SELECT avg(value) FROM run_measures WHERE name = 'rollout-time' AND kind = ''")" \
        '.sweeps[0].points[1].measures["rollout-time"].mean'
    equal "$(json '.sweeps[0].points[0].measures[] | .low < .mean and .mean < .high and .min < .max')" true
    mv out alone
    echo 'seed: 1' >>story.yaml
    expect 0 "${sweep[@]}" --jobs 3
    cmp out alone
}

test_a_sweep_shows_the_seeds_that_fail_and_stores_them() {
    printf '%s\n' 'duration: 10m' 'world: {preset: bare, nodeJoinTime: 0s..2m}' \
        'pools: [{name: a, replicas: 1}]' 'steps: [{at: 1m, scale-up: {pool: a, by: 1}}]' \
        'expect: [{name: soon, eventually: {node: a-2, ready: true}, within: 140s}]' >story.yaml
    expect 1 scalerace sweep story.yaml --vary expect.soon.within=140s,5m --seeds 20 \
        --measure time-to-converge,node-hours:a
    mv out printed
    local -i failed seed
    failed=$(query 'SELECT failed FROM sweep_points WHERE seq = 1')
    seed=$(query 'SELECT failing_seed FROM sweep_points WHERE seq = 1')
    ((failed > 0 && failed < 20))
    has printed "FAILS soon in $failed of 20 (--seed $seed)"
    expect 1 scalerace run story.yaml --seed "$seed" --no-db
    expect 0 scalerace merge scalerace.db --db merged.db
    expect 0 scalerace report --db merged.db
    while IFS= read -r line; do
        has report.html "$line"
    done < <(grep '±[0-9]' printed)
    has report.html 'node-hours:a against time-to-converge'
}

test_a_sweep_has_no_false_green() {
    local -i i
    race 'policy: {mcm: v0.61.2}' >story.yaml
    expect 1 scalerace sweep story.yaml --vary duration=2m,30m
    has out 'no-stranded-cordon fails at 2m..30m'
    story 'duration: 5m' 'pools: [{name: a, replicas: 2}]' 'steps: [{at: 1m, fail-node: a-2}]'
    expect 1 scalerace sweep story.yaml --vary pools.a.replicas=1,2
    has out 'tests-something fails at 1'
    has out 'story.yaml:4'
    story 'duration: 5m' 'pools: [{name: a, replicas: 2}]' 'expect:'
    for ((i = 1; i <= 70; i++)); do
        echo "  - {name: e$i, at-end: {pool: a, replicas: 2}}" >>story.yaml
    done
    expect 1 scalerace sweep story.yaml --vary pools.a.replicas=2,3
    equal "$(grep -c 'fails at 3' out)" 70
}

test_an_interrupted_sweep_says_what_it_left_out() {
    race >story.yaml
    scalerace sweep story.yaml --vary steps.up.at=5m..10m/1s --seeds 100000 >out 2>err &
    local -i job=$! status=0
    # It catches signals once it has begun its invocation.
    until [[ $(sqlite3 -readonly scalerace.db 'SELECT count(*) FROM invocations' 2>&1) == 1 ]]; do
        sleep 0.05
    done
    kill -TERM "$job"
    wait "$job" || status=$?
    equal "$status" 143
    cat out err >both
    has both 'settings were not swept, from steps.up.at='
}

test_a_sweep_varies_the_flags_of_one_process_and_the_defaults() {
    story 'duration: 20m' 'pools: [{name: a, replicas: 30}]' 'steps: [{at: 1m, scale-up: {pool: a, by: 30}}]' \
        'flags: {provider.kube-api-qps: 50, provider.kube-api-burst: 1}'
    local name slower='[.sweeps[0].points[].measures[].mean] | .[0] > .[1] + 10'
    for name in provider.kube-api-qps flags.provider.kube-api-qps kube-api-qps; do
        expect 0 scalerace sweep story.yaml --vary "$name=2,50" --measure time-to-converge --json
        equal "$(json "$slower")" true
    done
    story 'duration: 20m' 'defaults: binary' 'pools: [{name: a, replicas: 1}]' \
        'steps: [{at: 1m, scale-up: {pool: a, by: 60}}]'
    local binary gardener
    expect 0 scalerace run story.yaml --json
    binary=$(json '.cases[0].outcomes.time_to_converge_ms / 1000')
    expect 0 scalerace run story.yaml --json --policy defaults=gardener
    gardener=$(json '.cases[0].outcomes.time_to_converge_ms / 1000')
    [[ $binary != "$gardener" ]]
    for name in defaults policy.defaults; do
        expect 0 scalerace sweep story.yaml --vary "$name=binary,gardener" --measure time-to-converge --json
        means time-to-converge 0.001 "$binary" "$gardener"
    done
}

test_a_sweep_varies_a_scripts_flag_and_stops_at_its_error() {
    cat >patience.lua <<'END'
local patience = flag('patience', '2m')
instead('getEffectiveHealthTimeout', function() return assert(patience < 3600) and patience end)
before('deleteVM', function() end)
END
    story 'duration: 30m' 'pools: [{name: a, replicas: 1}]' 'steps: [{at: 1m, fail-node: a-1}]'
    local -a sweep=(scalerace sweep story.yaml --policy patience.lua --measure recovery-time)
    expect 0 "${sweep[@]}" --vary patience=3m,5m --json
    means recovery-time 6 '180 + 80' '300 + 80'
    lacks out 'never fired'
    expect 0 "${sweep[@]}" --vary steps.1.at=29m30s,29m40s
    has out 'patience.lua:3 deleteVM never fired in any run'
    expect 2 "${sweep[@]}" --vary patience=3m,2h,5m --jobs 2
    has err 'with patience=2h: '
    has err 'patience.lua:2'
}

test_run_says_when_its_verdict_hangs_on_a_tie() {
    expect 0 scalerace run "$SOURCE_DIR"/scenarios/*/batch-scale-down-in-the-loop.yaml --case plain
    has out 'note: the verdict hangs on a tie: in another order, scale-down-removes-chosen is violated'
    both_cases >race.yaml
    expect 0 scalerace run race.yaml
    lacks out 'tie'
}

run_tests "$@"
