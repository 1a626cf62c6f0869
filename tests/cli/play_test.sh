#!/usr/bin/env bash
# `play`: what it refuses, its dry run and, where the programs are there, a real API server.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/play/cluster.sh
source "$SOURCE_DIR/tests/play/cluster.sh"

# Notes its arguments in `calls`, and prints `answer`.
fake_kubectl() {
    mkdir bin
    printf '%s\n' '#!/bin/sh' "echo \"\$*\" >>'$PWD/calls'" "cat '$PWD/answer'" >bin/kubectl
    chmod +x bin/kubectl
    PATH=$PWD/bin:$PATH
}

# story DURATION STEP...: prints a scenario, whose steps begin on line 4.
story() {
    printf '%s\n' "duration: $1" 'pools: [{name: worker, replicas: 2}]' 'steps:'
    shift
    printf '  - %s\n' "$@"
}

test_the_current_context_is_never_used() {
    fake_kubectl
    race >race.yaml
    expect 2 scalerace play race.yaml
    has err 'never uses the current context'
    expect 2 scalerace play race.yaml --context ''
    expect 2 scalerace play race.yaml --context test --target-context ''
    [[ ! -e calls ]]
}

test_what_cannot_be_played_is_refused_before_kubectl_runs() {
    local step why
    fake_kubectl
    while IFS='|' read -r step why; do
        story 5m '{at: 1s, cordon: worker-1}' "$step" >story.yaml
        expect 2 scalerace play story.yaml --context test
        has err 'story.yaml:5:'
        has err "$why"
    done <<'END'
{at: 1m, fail-node: worker-1}|--hook
{at: 1m, rollout: worker}|--class
{at: 1m, delete-pool: worker}|neither kubectl
{at: 1m, configure: {pool: worker, quota: 1}}|no bounds, quota
{at: 1m, api-fault: {verb: cache-get}}|only requests about objects
{at: 1m, pause: {controller: autoscaler, for: 1s}}|two processes
{when: {vm: worker-1, exists: false}, cordon: worker-2}|no VMs
{when: {node: worker-1, cordoned-by: user}, cordon: worker-2}|only the model knows
{when: {request: delete, actor: machineset}, cordon: worker-2}|name mcm or provider
END
    expect 2 scalerace play "$SOURCE_DIR/scenarios/races/scale-down-preserved.yaml" --case forced --context test
    has err 'one controller alone'
    expect 2 scalerace play "$SOURCE_DIR/scenarios/autoscaler/demand-up-down.yaml" --context test
    [[ ! -e calls ]]
}

test_a_pool_without_the_label_is_only_looked_at() {
    fake_kubectl
    race >race.yaml
    echo '{"items": [{"metadata": {"name": "worker", "labels": {"scalerace.dev/playground": "no"}}}]}' >answer
    expect 2 scalerace play race.yaml --context test
    has err 'worker is not labelled scalerace.dev/playground=true'
    expect 2 scalerace play race.yaml --context test --pool worker=other
    has err 'no MachineDeployment other'
    equal "$(cut -d' ' -f1-3 calls | uniq)" '--context test get'
    equal "$(echo *)" 'answer bin calls err out race.yaml'
}

test_a_dry_run_prints_every_command_and_runs_none() {
    fake_kubectl
    both_cases >race.yaml
    expect 0 scalerace play race.yaml --case before --context seed --target-context shoot -n garden \
        --pool worker=z1 --dry-run
    has out 'The model violates no-stranded-cordon'
    has out 'kubectl --context shoot proxy'
    grep -q '^  kubectl --context shoot taint nodes worker-2 .* ToBeDeletedByClusterAutoscaler=' out
    grep -q '^  kubectl --context seed -n garden patch [a-z.]* z1 .*-by-mcm":"worker-2"}},"spec":{"replicas":2}' out
    has out "-p '{\"spec\":{\"replicas\":3}}'"
    [[ ! -e calls && ! -e scalerace.db ]]
}

test_a_fix_is_played_in_the_form_of_its_finding() {
    both_cases >race.yaml
    expect 0 scalerace play race.yaml --case before --context test --dry-run --json --policy mcm=pr-1119
    equal "$(json .finding)" no-stranded-cordon
    json '.commands[]' | grep -q 'worker-2~20' # as the autoscaler of that time writes it
}

test_the_window_is_widened_and_the_finding_kept() {
    local file=$SOURCE_DIR/scenarios/races/create-twice.yaml
    expect 0 scalerace play "$file" --case forced --context test --dry-run --json --as-written
    equal "$(json '.window_ms <= 2000')" true
    expect 0 scalerace play "$file" --case forced --context test --dry-run --json
    equal "$(json '.window_ms >= 8000')" true
    json .form >form.yaml
    expect 0 scalerace run form.yaml --json
    has out '"check": "no-wasted-machine"'
}

test_a_late_event_of_a_schedule_becomes_a_lag() {
    story 5m '{at: 1m, scale-up: {pool: worker, by: 1}}' >story.yaml
    echo 'schedule: [{delay: 1s, actor: mcm, verb: watch, kind: machine, name: worker-3}]' >>story.yaml
    expect 0 scalerace play story.yaml --context test --dry-run
    has out 'violates no-wasted-machine'
    has out 'by the proxy, lag: {process: mcm, kind: machine'
}

test_a_printed_command_keeps_the_users_text() {
    # shellcheck disable=SC2016 # no shell may expand it
    local text='a $(touch b) `c` '\''d'\'' \e;'
    story 5m "{at: 1s, annotate: {node: worker-1, example.com/note: $(jq -n --arg t "$text" '$t')}}" >story.yaml
    expect 0 scalerace play story.yaml --context "$text" --dry-run --json
    eval "set -- $(json '.commands[-1]')"
    equal "$3" "$text"
    equal "$(jq -r '.metadata.annotations[]' <<<"${!#}")" "$text"
}

# start_play NAMESPACE OPTION...: plays story.yaml, with two watches in place of MCM's processes.
start_play() {
    local process
    mkdir "$cluster/$1" # short enough for a socket
    ln -s "$cluster/$1" tmp
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/sh' 'echo "$*" >>hooked' >hook
    chmod +x hook
    TMPDIR=$cluster/$1 scalerace play story.yaml --context test --hook ./hook -n "$@" >out 2>err &
    PLAY=$!
    trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
    eventually test -s provider-target.kubeconfig
    for process in mcm provider; do
        kubectl --kubeconfig $process-control.kubeconfig get machines --watch -o name >$process.seen 2>&1 &
    done
}

await_play() {
    local -i status=0
    wait "$PLAY" || status=$?
    ((status == $1)) || fail "exit status $status, not $1"
    equal "$(find tmp/. . -name 'scalerace-*' -o -name '*.kubeconfig')" ''
}

as_provider() { kubectl --kubeconfig provider-target.kubeconfig "$@"; }

test_cluster_a_round_is_played_judged_and_stored() {
    playground one
    # shellcheck disable=SC2016 # the scenario's own $name
    story 8s '{at: 0s, api-fault: {actor: provider, verb: patch, kind: node, name: worker-1, error: Forbidden}}' \
        '{at: 0s, cordon: worker-2}' \
        '{when: {node: "*", scale-down-disabled: true}, fail-node: $name}' \
        '{when: {request: patch, result: Forbidden}, taint: {node: worker-1, key: refused}}' >story.yaml
    echo 'expect: [{name: stays-open, never: {node: "*", unschedulable: true}},
  {name: is-failed, eventually: {node: worker-1, scale-down-disabled: true}, within: 1m}]' >>story.yaml
    start_play one --json
    equal "$(find . -name '*.kubeconfig' -perm 600 | wc -l | tr -d ' ')" 4
    lacks provider-target.kubeconfig "$TOKEN"
    local url patch='{"metadata": {"annotations": {"cluster-autoscaler.kubernetes.io/scale-down-disabled": "true"}}}'
    url=$(grep -o 'http://[^"]*' provider-target.kubeconfig)
    as_provider get nodes -o name >listed
    has listed node-one-a
    eventually grep -q 'cordon: worker-2' err
    as_provider -n one create secret generic hush --from-literal=key=hushhushhush
    local -a request=(curl -s --noproxy '*' -X PATCH -H 'Content-Type: application/merge-patch+json' -d "$patch")
    "${request[@]}" "$url/api/v1/nodes/node-one-a" | grep -q 'a fault of the scenario'
    "${request[@]}" "$url/api/v1/nodes/node-one-a" | grep -q scale-down-disabled
    await_play 1
    equal "$(json '[.rounds[0].verdict, .rounds[0].misses, [.rounds[0].cases[0].violations[] | .check, .object]]')" \
        '["confirmed",[],["stays-open","node-one-b"]]'
    equal "$(cat hooked)" $'fail-node node=node-one-a machine=one-a\nend'
    equal "$(kube get nodes -o json | jq -c '[.items[] | select(.spec != {}) | .metadata.name, (.spec | keys)]')" \
        '["node-one-a",["taints"],"node-one-b",["unschedulable"]]'
    equal "$(kube -n one get machinedeployment one-other -o 'jsonpath={.metadata.generation}')" 1
    equal "$(query "SELECT DISTINCT value FROM changes WHERE name = 'node-one-b' AND field = 'cordoned-by'")" user
    query .dump >dump
    local secret
    for secret in hush "$TOKEN" "$(cut -d/ -f4 <<<"$url")" one-other; do
        lacks dump "$secret"
        lacks out "$secret"
    done
    expect 0 scalerace plot --run 1 -o round.svg
}

test_cluster_steps_take_effect_and_a_fault_that_nothing_meets_is_not_reached() {
    playground two
    story 1s '{at: 0s, api-fault: {verb: evict}}' \
        '{at: 0s, set-condition: {node: worker-1, type: KernelDeadlock, status: "True"}}' \
        '{at: 0s, taint: {node: worker-1, key: a, value: b, effect: NoExecute}}' \
        '{at: 0s, untaint: {node: worker-1, key: a}}' '{at: 0s, delete-node: worker-2}' \
        '{at: 0s, scale-up: {pool: worker, by: 1}}' '{at: 0s, scale-up: {pool: worker, by: 1}}' \
        '{at: 0s, configure: {pool: worker, drainTimeout: 90s}}' '{at: 0s, rollout: worker}' >story.yaml
    start_play two --class large --target-context also-test
    await_play 3
    has out "nothing met the step 'api-fault"
    has out 'not reached'
    has out 'kubectl --context also-test delete nodes node-two-b'
    expect 0 kube -n two get machinedeployment/two node/node-two-{a,b} --ignore-not-found -o json
    equal "$(json '[.items[].spec | .replicas // .], .items[0].spec.template.spec, [.items[1].status.conditions[].type]')" \
        $'[4,{}]\n{"class":{"name":"large"},"drainTimeout":"90s"}\n["KernelDeadlock","Ready"]'
}

test_cluster_an_interruption_ends_the_faults_and_lists_the_changes() {
    playground three
    story 1h '{at: 0s, lag: {process: mcm, kind: machine, by: 30m, for: 30m}}' \
        '{at: 0s, fail-node: worker-1}' '{at: 0s, annotate: {machine: worker-2, priority: 1}}' >story.yaml
    start_play three
    eventually awk 'END { exit NR != 5 }' provider.seen
    equal "$(grep -c . mcm.seen)" 4

    local url type path='api/v1/nodes?watch=true&timeoutSeconds=1&resourceVersion=0'
    url=$(grep -o 'http://[^"]*' mcm-target.kubeconfig)
    for type in json vnd.kubernetes.protobuf; do
        curl -fs --noproxy '*' -H "Accept: application/$type" "$url/$path" >proxied
        curl -fs --unix-socket tmp/*/control -H "Accept: application/$type" "http://localhost/$path" | cmp - proxied
        has proxied node-three-a
    done

    kill -INT "$PLAY"
    await_play 3
    has err interrupted
    has out 'kubectl --context test -n three patch machines.machine.sapcloud.io three-b'
    equal "$(tail -n 1 hooked)" end
    eventually awk '/three-b/ { n++ } END { exit n != 2 }' mcm.seen
}

test_cluster_an_outage_hits_one_cluster_and_play_stops_without_the_label() {
    playground four
    story 1h '{at: 0s, api-outage: {cluster: target, for: 10m}}' '{at: 30m, delete-machine: worker-1}' >story.yaml
    start_play four
    local url
    url=$(grep -o 'http://[^"]*' mcm-target.kubeconfig)
    eventually grep -q api-outage err
    curl -s --noproxy '*' "$url/version" >answer
    has answer ServiceUnavailable
    curl -fs --noproxy '*' "${url/mcm-target/mcm-control}/version"
    kube -n four label machinedeployment four scalerace.dev/playground-
    await_play 3
    has err 'no longer labelled'
}

if ! can_start_cluster; then
    echo '# skipping the tests with a cluster: they need etcd, kube-apiserver, kubectl, openssl and curl'
    # shellcheck disable=SC2046
    unset -f $(compgen -A function test_cluster_)
elif compgen -A function test_cluster_ | grep -q -- "${1-}"; then
    cluster=$(mktemp -d)
    trap 'stop_cluster; rm -rf "$cluster"' EXIT
    start_cluster "$cluster"
fi
run_tests "$@"
