#!/usr/bin/env bash
# `observe`, on captures from a real control plane with the real MCM, and on those made worse.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
data=$SOURCE_DIR/tests/cluster/observe/data
race=$SOURCE_DIR/docs/examples/capture

# unpack NAME: into watches, audit and log.
unpack() {
    gzip -dc "$data/$1/watches.jsonl.gz" >watches
    gzip -dc "$data/$1/audit.jsonl.gz" >audit
    gzip -dc "$data/$1/mcm.log.gz" >log
}

# judge STATUS ARGUMENT...
judge() { expect "$1" scalerace observe --no-db --json "${@:2}"; }
# shellcheck disable=SC2016 # the variable is jq's
violations() { json '[.origin_ms as $o | .cases[0].violations[] | [.check, .actor, (($o + .time_ms) / 1000 | floor | strftime("%T"))]]'; }
is_unjudged() { equal "$(json "[.cases[0].unjudged[].check] | index(\"$1\") != null")" "${2-true}"; }

test_a_race_is_found_retold_and_becomes_a_regression_test() {
    expect 1 scalerace observe "$race" --checks no-stranded-cordon=3m -o incident.yaml --json
    equal "$(violations)" '[["no-stranded-cordon","autoscaler","05:42:02"]]'
    equal "$(json '.scenario | [.profiles, .same_verdicts, .same_end, .parting]')" '["mcm=v0.61.2",true,true,null]'
    has incident.yaml 'pause: {controller: machinedeployment'
    equal "$(query "SELECT DISTINCT name FROM changes WHERE field = 'unschedulable' AND value = 'true'")" \
        shoot--dev--app-worker-z1-7fb57-89bnm
    expect 0 scalerace run incident.yaml
    expect 1 scalerace run incident.yaml --policy mcm=v0.61.3
    has out 'no-stranded-cordon is violated'
}

test_a_history_that_ends_too_early_leaves_the_check_unjudged() {
    judge 0 "$race" --checks no-stranded-cordon=5m
    is_unjudged no-stranded-cordon
    judge 1 "$race" --checks no-stranded-cordon=5m --to 05:45
    # By then a heartbeat would have come, had the capture gone on.
    judge 0 "$race" --to 07:00
    is_unjudged no-stranded-cordon
}

test_each_source_gives_what_it_can() {
    unpack user-cordon-v0.62.0
    local -r lifted='[["user-cordon-kept","machine","05:54:11"]]'
    judge 1 audit
    equal "$(violations)" "$lifted"
    is_unjudged converges
    judge 0 watches
    is_unjudged user-cordon-kept
    jq -c 'del(.requestObject, .responseObject)' audit >metadata
    judge 1 watches metadata
    equal "$(violations)" "$lifted"
    judge 0 metadata
    is_unjudged user-cordon-kept
}

test_a_forced_drain_is_no_false_alarm() {
    unpack zero-budget-forced
    judge 0 watches audit log
    is_unjudged budget-respected false
    has out 'was forced, since the drain timeout was over'
    judge 0 watches audit
    is_unjudged budget-respected
    jq -c 'select(.objectRef.apiGroup == "machine.sapcloud.io")' audit >seed
    judge 0 watches seed log
    is_unjudged budget-respected
}

test_only_a_dump_of_the_start_completes_an_audit_log() {
    unpack user-cordon-v0.62.0
    jq -sc 'unique_by(.object.metadata.uid)[].object | select(.metadata.creationTimestamp < "2027-01-01T05:53:28Z")' watches >start
    jq -sc 'reverse | unique_by(.object.metadata.uid)[].object' watches >end
    judge 1 audit start
    is_unjudged converges false
    judge 1 audit end
    is_unjudged converges
}

test_a_broken_watch_is_a_gap_unless_the_audit_log_covers_it() {
    unpack broken-watch
    judge 0 watches log -v
    is_unjudged no-stranded-cordon
    equal "$(json '[.cases[0].changes[] | select(.kind == "machine" and .field == "exists" and .value == "false")] | length')" 2
    jq 'del(.time)' watches >raw
    judge 0 raw
    is_unjudged no-stranded-cordon
    judge 0 watches audit
    is_unjudged no-stranded-cordon false
}

test_gaps_that_overlap_are_drawn_as_one() {
    unpack broken-watch
    expect 0 scalerace observe watches log
    has out 'scalerace plot --run 1 --db scalerace.db'
    expect 0 scalerace plot --run 1 -o gaps.svg
    has gaps.svg 'the history has gaps for 1m3'
    has gaps.svg 'No violation seen.'
}

test_a_watch_that_stops_is_no_evidence() {
    gzip -dc "$race"/*s.jsonl.gz >watches
    jq -c 'select(.object.kind != "Node" or .time < 1798781950)' watches >short
    jq -c 'select(.object.kind == "Pod") | .type = "MODIFIED" | .time += 3600 | .object.metadata.resourceVersion = "999"' watches >>short
    judge 0 short
    is_unjudged no-stranded-cordon
}

test_files_as_they_really_come_give_the_same_verdict() {
    unpack uncordon-mid-drain
    local -r disrupted='[["drained-before-disruption","termination","05:53:36"]]'
    mkdir pieces plain shuffled rotated prefixed listed wide raw
    cp watches audit plain
    { sort -r audit && head -n 30 audit && echo '{"kind": "Event", "auditID": "cut'; } >shuffled/audit
    awk '{print} NR % 7 == 0 {print}' watches >shuffled/watches
    split -l 25 audit rotated/audit.
    split -l 40 watches rotated/watches.
    sed 's/^/2027-01-01T05:00:00Z stdout F /; 5a\
I0101 05:53:00.000000       1 trace.go:236] Trace {"not": "an event"' audit >prefixed/audit
    sed 's|^|[pod/watcher/main] |' watches >prefixed/watches
    awk '{for (; length($0) > 900; $0 = substr($0, 901)) print "2027-01-01T05:00:00.1Z stdout P " substr($0, 1, 900)
        print "2027-01-01T05:00:00Z stdout F " $0}' audit >pieces/audit
    jq . watches | sed 's|^|[pod/watcher/main] |' >pieces/watches
    jq -s '{kind: "EventList", items: .}' audit >listed/audit
    jq . watches >listed/watches
    sed 's/$/\r/' audit | iconv -t UTF-16 >wide/audit
    cp watches wide
    jq 'del(.time)' watches >raw/watches
    for folder in pieces plain shuffled rotated prefixed listed wide raw; do
        echo '# Notes: see [the ticket' >"$folder/README.md"
        judge 1 "$folder" log
        equal "$(violations)" "$disrupted"
        [[ $folder == shuffled ]] || lacks out garbled
        has out 'README.md: this is neither a watch stream'
        is_unjudged converges false
    done
    expect 2 scalerace observe plain/README.md
    has err 'neither a watch stream'
}

test_files_from_other_systems_give_the_same_history() {
    unpack zero-budget-forced
    history() { scalerace observe --no-db -v "$@" | tail -n +2; }
    history watches audit log >clean
    has clean 'was forced, since the drain timeout was over'
    tr '\n' '\r' <log >returns
    awk '{for (; length($0) > 900; $0 = substr($0, 901)) print "2027-01-01T05:00:00Z stdout P " substr($0, 1, 900) "\r"
        print "2027-01-01T05:00:00Z stdout F " $0 "\r"}' audit | iconv -t UTF-16 | gzip >powershell
    { echo 'Warning: v1 is deprecated' && jq -S '.time *= 1e6' watches; } >microseconds
    equal "$(history microseconds powershell returns)" "$(cat clean)"

    jq -c '.time |= (todate | rtrimstr("Z"))' watches >zoneless
    expect 2 scalerace observe zoneless
    has err 'a date with its zone'
    tar -czf capture.tgz watches
    expect 2 scalerace observe audit capture.tgz
    has err 'capture.tgz: this is not text; unpack an archive'
    echo '{"kind": "node", "metadata": {"name": "a"}}' >mistyped
    expect 2 scalerace observe audit mistyped
    has err "write 'Node'"
}

test_no_secret_reaches_any_output() {
    unpack uncordon-mid-drain
    jq -c '(.responseObject, .requestObject, .object | objects) |= (
            .metadata.annotations.note = "HIDDEN" | .metadata.labels.note = "HIDDEN" | .spec.providerSpec = "HIDDEN"
            | if .spec.containers then .spec.containers[0] += {env: [{value: "HIDDEN"}], args: ["HIDDEN"], image: "HIDDEN"} else . end
            | if .status.lastOperation? then .status.lastOperation.description += " HIDDEN" else . end)
        | if .user then .user.extra = "HIDDEN" | .requestURI += "?token=HIDDEN" else . end' \
        <(jq -c 'select(.responseObject.kind != "Status" and .verb != "patch")' audit) watches >sources
    head -n 1 audit | jq -c '.objectRef.resource = "secrets" |
        .responseObject = {kind: "Secret", metadata: {name: "HIDDEN"}, data: {userData: "HIDDEN"}}' >>sources
    sed 's|/removed|HIDDEN|; s/--address=/--token="HIDDEN" /' log >mcm.log
    expect 1 scalerace observe sources mcm.log -v -o incident.yaml --junit junit.xml
    sqlite3 scalerace.db .dump >database
    for output in out err incident.yaml junit.xml database; do lacks "$output" HIDDEN; done
    has database web-b66599bd5
}

test_a_part_can_be_cut_out() {
    unpack uncordon-mid-drain
    touch budgets
    judge 0 watches audit log budgets --to 30s
    judge 1 watches audit log --from 05:53:20 --pool worker -o late.yaml
    has late.yaml 'delete-machine: {machine: shoot--dev--app-worker-z1-7b687-lglwq, since:'
    sed 's/shoot--dev--app/shoot--dev--other/g' watches | grep machine.sapcloud.io/v1alpha1 >neighbour
    expect 2 scalerace observe watches neighbour log
    has err 'choose with --pool'
    judge 1 watches neighbour log --pool shoot--dev--app-worker
    expect 2 scalerace observe watches --pool nothing
    expect 2 scalerace observe watches --from noon
    expect 2 scalerace observe watches --checks no-such-check=1m
    has err "--checks: unknown"
}

# event SECONDS KIND NAME REST: prints a watch event.
event() {
    local type=MODIFIED
    (($1 > 0)) || type=ADDED
    jq -nc "{type: \"$type\", time: (1800000000 + $1), object: ({kind: \"$2\", metadata: {name: \"$3\",
        resourceVersion: \"$((100 + $1))\", creationTimestamp: \"2026-01-01T00:00:00Z\"}} * $4)}"
}

# mco_node SECONDS CURRENT DESIRED DRAIN CORDONED READY
mco_node() {
    event "$1" Node w1 "{spec: {unschedulable: $5}, status: {conditions: [{type: \"Ready\", status: \"$6\"}]},
        metadata: {annotations: ({currentConfig: \"rendered-worker-$2\", desiredConfig: \"rendered-worker-$3\",
        desiredDrain: \"$4-rendered-worker-$3\", lastAppliedDrain: \"$4-rendered-worker-$3\"}
        | with_entries(.key |= \"machineconfiguration.openshift.io/\" + .))}}"
}

test_a_reboot_under_pods_is_seen_in_mcos_objects() {
    {
        event 0 MachineConfigPool worker '{spec: {configuration: {name: "rendered-worker-a"}}}'
        mco_node 0 a a uncordon false True
        event 0 Pod web '{spec: {nodeName: "w1"}, status: {phase: "Running"}}'
        event 10 MachineConfigPool worker '{spec: {configuration: {name: "rendered-worker-b"}}}'
        mco_node 20 a b drain false True
        mco_node 80 a b drain false Unknown
    } >watches
    judge 1 watches -o incident.yaml
    equal "$(json '[.cases[0].violations[] | [.check, .object, .time_ms]]')" '[["drained-before-disruption","w1",80000]]'
    has incident.yaml '{at: 10s, rollout: worker}'
}

# machine SECONDS NAME PHASE [REST]
machine() {
    event "$1" Machine "$2" "{metadata: {ownerReferences: [{name: \"w-a\"}]}, status: {currentStatus: {phase: \"$3\"}}} * ${4:-{\}}"
}

test_the_clouds_refusals_and_a_change_of_settings_become_steps() {
    local -r born='{metadata: {creationTimestamp: "2027-01-15T08:00:21Z"}}'
    {
        event 0 MachineDeployment w '{spec: {replicas: 1}}'
        machine 0 w-a-old Running
        event 20 MachineDeployment w '{spec: {replicas: 2, template: {spec: {drainTimeout: "5m"}}}}'
        machine 21 w-a-new '' "$born"
        machine 22 w-a-new CrashLoopBackOff "$born * {status: {lastOperation: {type: \"Create\", state: \"Failed\",
            errorCode: \"ResourceExhausted\", lastUpdateTime: \"2027-01-15T08:00:22Z\"}}}"
        machine 200 w-a-old Running
    } >watches
    judge 0 watches -o incident.yaml
    has incident.yaml '{at: 20s, scale: {pool: w, replicas: 2}}'
    has incident.yaml '{at: 20s, configure: {pool: w, drainTimeout: 5m}}'
    has incident.yaml 'cloud-fault: {call: create, error: ResourceExhausted, pool: w'
    expect 0 scalerace run incident.yaml -v
    has out CrashLoopBackOff
}

# Here the controller seems to have answered at once, so no pause explains the race.
test_search_finds_a_race_that_shows_no_stall() {
    gzip -dc "$race"/*s.jsonl.gz | jq -c 'if .time > 1798781946 and .time < 1798781948 then .time -= 2.85 else . end' >watches
    judge 1 watches --checks no-stranded-cordon=3m -o incident.yaml
    equal "$(json .scenario.same_verdicts)" true
    has incident.yaml 'schedule:'
    expect 0 scalerace run incident.yaml
}

test_a_long_log_waits_in_a_temporary_file() {
    "$SOURCE_DIR/scripts/make-audit-log" 60 50 >audit
    mkdir spool
    TMPDIR=$PWD/spool judge 0 audit
    equal "$(ls spool)" ''
    TMPDIR=$PWD/absent expect 2 scalerace observe audit
    has err 'set TMPDIR'
}

run_tests "$@"
