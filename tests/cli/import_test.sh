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
    (($(wc -l <cluster.yaml) < 150)) || fail 'the scenario is long'
    expect 0 scalerace run --no-db cluster.yaml
}

run_tests "$@"
