#!/usr/bin/env bash
# `drift`, on a small repository that is named like MCM's.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null

commit() {
    git -C mcm add --all
    git -C mcm -c user.name=test -c user.email=test@example.invalid commit --quiet --message "$1"
    git -C mcm tag "$1"
}

checkout() {
    git init --quiet mcm
    mkdir -p mcm/pkg/{controller,test,client/fake} mcm/vendor/x
    echo 'module github.com/gardener/machine-controller-manager' >mcm/go.mod
    cat >mcm/pkg/controller/set.go <<'END'
package controller

const burst = 100

// manageReplicas counts.
func (c *controller) manageReplicas(set *MachineSet) error {
	count := 1
	return nil
}

func drainPreservedNode(
	node *Node,
) error {
	return errFirst
}

func logMachines() { level(1) }
END
    for copy in controller/set_test.go test/set.go client/fake/set.go ../vendor/x/set.go; do
        cp mcm/pkg/controller/set.go "mcm/pkg/$copy"
    done
    commit first
}

edit() { perl -pi -e "$1" "${@:2}"; }

test_drift_names_the_modelled_function_and_what_reaches_it() {
    checkout
    race >race.yaml
    edit 's/count := 1/count := 2/; s/errFirst/errSecond/; s/level\(1/level(2/; s/100/50/' mcm/pkg/controller/set.go
    expect 1 scalerace drift mcm race.yaml --base first --json
    equal "$(json '.modelled | map([.function, .scenarios])')" '[["manageReplicas",["race.yaml"]],["drainPreservedNode",[]]]'
    equal "$(json '.unmodelled | map(.function)')" '[null,"logMachines"]'
    expect 1 scalerace drift mcm race.yaml --base first
    has out 'reached by race.yaml'
    has out 'no scenario reaches it'
}

test_drift_passes_over_what_cannot_change_behaviour() {
    checkout
    edit 's/count := 1/count := 2/' mcm/pkg/{controller/set_test.go,test/set.go,client/fake/set.go} mcm/vendor/x/set.go
    edit 's/counts\./counts machines./; s/\tcount := 1/\t\/\/ One.\n\t\tcount  :=  1/' mcm/pkg/controller/set.go
    expect 0 scalerace drift mcm --base first
    has out '0 modelled functions changed since first, and 0 not modelled'
}

test_drift_sees_a_deleted_function_and_takes_a_range() {
    checkout
    race >race.yaml
    edit 's/.*//s if /^func \(c/ .. /^}/' mcm/pkg/controller/set.go
    commit second
    expect 0 scalerace drift mcm race.yaml --base second
    expect 1 scalerace drift mcm race.yaml --base first..second --json
    equal "$(json '.modelled | map(.function)')" '["manageReplicas"]'
}

test_drift_refuses_what_it_cannot_compare() {
    checkout
    expect 2 scalerace drift mcm
    has err 'name another with --base'
    expect 2 scalerace drift mcm --base --output=written
    [[ ! -e written && ! -e mcm/written ]]
    expect 2 scalerace drift missing --base first
}

run_tests "$@"
