#!/usr/bin/env bash
# `import`: where its input comes from, and where its output goes.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
data=$SOURCE_DIR/tests/cluster/import/data

test_files_folders_and_standard_input_give_one_scenario() {
    mkdir dumps
    cp "$data"/{shoot,control,target}.yaml dumps
    expect 0 scalerace import dumps -o cluster.yaml
    expect 0 scalerace import dumps/target.yaml - dumps/shoot.yaml <dumps/control.yaml
    cmp out cluster.yaml
    cat dumps/* | scalerace import | cmp - cluster.yaml
    expect 0 scalerace run --no-db cluster.yaml
    echo '{"kind": "Service"}' >dumps/more.json
    scalerace import dumps | grep -q 'Objects of kind Service'
}

test_utf16_as_powershell_saves_it() {
    scalerace import "$data/target.yaml" >clean.yaml
    sed 's/$/\r/' "$data/target.yaml" | iconv -t UTF-16 | scalerace import | cmp - clean.yaml
    printf '%s\n' '{"kind": "Node", "metadata": {"name": "a", "labels": {"b": "\ud83d\ude00"}}}' >node.json
    iconv -t UTF-16 node.json | scalerace import | cmp - <(scalerace import node.json)
}

test_a_must_gather_folder_and_gzip() {
    mkdir -p gathered/etcd_info gathered/config/node
    gzip <"$data/openshift.yaml" >gathered/all.yaml.gz
    echo '[{"Endpoint": "a"}]' >gathered/etcd_info/status.json
    echo '{"metadata": {"name": "w9", "labels": {"node-role.kubernetes.io/worker": ""}},
        "status": {"nodeInfo": {}}}' >gathered/config/node/w9.json
    expect 0 scalerace import gathered
    has out w9
    has out 'Files that hold no Kubernetes objects'
    expect 2 scalerace import gathered/etcd_info/status.json
    head -c 200 gathered/all.yaml.gz >cut.gz
    expect 2 scalerace import cut.gz
    has err 'cut short'
}

test_the_time_of_the_dump_can_be_given() {
    echo '{kind: Machine, metadata: {name: m},
        status: {currentStatus: {phase: Unknown, lastUpdateTime: "2026-01-01T00:00:00Z"}}}' >m.yaml
    expect 0 scalerace import m.yaml --time 2026-01-01T00:04:00Z
    has out 'phase: Unknown, since: 4m'
    expect 2 scalerace import m.yaml --time 2025-01-01T00:00:00Z
}

test_an_input_is_never_overwritten() {
    cp "$data/shoot.yaml" .
    ln -s shoot.yaml link.yaml
    expect 2 scalerace import shoot.yaml -o link.yaml
    # shellcheck disable=SC2094 # that is the mistake under test
    expect 2 scalerace import -o shoot.yaml <shoot.yaml
    cmp shoot.yaml "$data/shoot.yaml"
}

test_a_failure_leaves_the_output_alone() {
    echo before >cluster.yaml
    head -n -3 "$data/target.yaml" >cut.yaml
    expect 2 scalerace import cut.yaml -o cluster.yaml
    has err "the list ends without its 'kind'"
    equal "$(<cluster.yaml)" before
    expect 2 scalerace import absent.yaml
    has err 'absent.yaml: No such file'
}

test_a_large_dump_gives_a_short_scenario() {
    "$SOURCE_DIR/scripts/make-dump" 24 600 | scalerace import >cluster.yaml
    has cluster.yaml '600 Pods'
    (($(wc -l <cluster.yaml) < 200)) || fail 'the scenario is long'
    expect 0 scalerace run --no-db cluster.yaml
}

run_tests "$@"
