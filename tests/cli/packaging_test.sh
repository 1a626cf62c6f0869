#!/usr/bin/env bash
# The GitHub Action's steps, a release's last step and install-packages, with stand-ins for the
# programs that would reach a network.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# step NAME [VARIABLE=VALUE...]: as GitHub's runner would start it.
step() {
    env GITHUB_ACTIONS=true GITHUB_ACTION_PATH="$SOURCE_DIR" RUNNER_TEMP="$PWD" GITHUB_PATH="$PWD/path" \
        GITHUB_OUTPUT="$PWD/output" GITHUB_STEP_SUMMARY="$PWD/summary" "${@:2}" \
        "$SOURCE_DIR/packaging/action-$1"
}

# stand_in NAME SCRIPT: in bin/.
stand_in() {
    mkdir -p bin
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

test_the_action_runs_scenarios_whatever_their_names() {
    local odd="a \$(touch hit) *.yaml"
    both_cases >"$odd"
    race >b.yaml
    expect 0 step run INPUT_SCENARIOS="$odd"$'\r\n\n  b.yaml\n'
    has out '3 passed, 0 failed'
    [[ ! -e hit && -s summary ]]
    has "$(sed -n 's/^results=//p' output)/junit.xml" before

    expect 1 step run INPUT_SCENARIOS=b.yaml INPUT_POLICY=mcm=v0.61.2
    has err '::error file=b.yaml'
    has summary no-stranded-cordon
}

test_the_action_fails_on_a_regression() {
    race >race.yaml
    expect 1 step run INPUT_SCENARIOS=race.yaml INPUT_BASE=mcm=v0.61.3 INPUT_WITH=mcm=v0.61.2 \
        INPUT_OPTIONS=--runs=0
    has out 'REGRESSED race'
    has summary no-stranded-cordon
}

test_the_action_takes_a_given_program() {
    expect 0 step install INPUT_PROGRAM="$(command -v scalerace)"
    cmp "$(<path)/scalerace" "$(command -v scalerace)"
}

test_the_action_takes_a_release_only_with_its_checksum() {
    mkdir release
    echo source >release/scalerace-1.2.3.tar.gz
    printf '#!/bin/sh\necho released\n' >release/scalerace-linux-m
    "$SOURCE_DIR/packaging/finish-release" release https://example.com/s v1.2.3
    has release/scalerace.rb 'url "https://example.com/s/releases/download/v1.2.3/scalerace-1.2.3.tar.gz"'
    has release/scalerace.rb "sha256 \"$(sha256sum <release/scalerace-1.2.3.tar.gz | cut -c-64)\""

    stand_in uname "[ \$# = 0 ] && echo Linux || echo m"
    stand_in gh "cp '$PWD/release/scalerace-linux-m' '$PWD/release/SHA256SUMS' ."
    local -a tag=(PATH="$PWD/bin:$PATH" ACTION_REF=v1.2.3 ACTION_REPOSITORY=o/s)
    expect 0 step install "${tag[@]}"
    equal "$("$(<path)/scalerace")" released
    echo '# changed' >>release/scalerace-linux-m
    expect 1 step install "${tag[@]}"
    lacks out released
}

# Only bin/ is on the PATH, so that no real package manager is found.
install_packages() {
    PATH=$PWD/bin "$BASH" "$SOURCE_DIR/scripts/install-packages" libc6-dev libyaml-dev liblua5.4-dev \
        jq:jq make:uname
}

test_packages_have_each_systems_names() {
    stand_in uname 'echo Linux'
    expect 0 install_packages
    has err 'nothing is installed'

    stand_in sudo '"$@"'
    stand_in rpm "[ \$3 = libyaml-devel ]"
    stand_in dnf 'echo "dnf $*"'
    expect 0 install_packages
    equal "$(tail -n 1 out)" 'dnf --quiet install --assumeyes glibc-devel lua-devel jq'

    stand_in uname 'echo Darwin'
    stand_in brew "case \$1 in list) [ \$3 = libyaml ] ;; *) echo brew \$* ;; esac"
    expect 0 install_packages
    equal "$(tail -n 1 out)" 'brew install --quiet lua@5.4 jq'
}

run_tests "$@"
