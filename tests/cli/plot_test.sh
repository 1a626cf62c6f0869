#!/usr/bin/env bash
# `plot` and `sweep -o`, with the real gnuplot.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# without_gnuplot COMMAND...
without_gnuplot() {
    mkdir -p bare
    ln -sf "$(command -v scalerace)" bare/
    PATH=$PWD/bare "$@"
}

test_the_ending_chooses_the_format() {
    both_cases >race.yaml
    expect 0 scalerace plot race.yaml -o a.svg
    xmllint --noout a.svg
    expect 0 scalerace plot race.yaml -o a.PNG
    equal "$(head -c 4 a.PNG | tail -c 3)" PNG
    expect 0 scalerace plot race.yaml -o new/a.pdf
    equal "$(head -c 4 new/a.pdf)" %PDF
    expect 2 scalerace plot race.yaml -o a.jpg
    has err ".svg, .png or .pdf"
}

test_two_cases_or_policies_part() {
    both_cases >race.yaml
    expect 0 scalerace plot race.yaml
    has timeline.svg "the runs diverge: machine worker-2 is deleted"
    has timeline.svg ">deleted<"
    has timeline.svg "How no-stranded-cordon came to be violated (before)"
    expect 0 scalerace plot race.yaml --case before
    lacks timeline.svg "the runs diverge"
    expect 0 scalerace plot race.yaml --case before --with mcm=v0.62.1
    has timeline.svg "the runs diverge"
    has timeline.svg mcm=v0.62.1
    expect 2 scalerace plot race.yaml --with later
    has err "'later' is none of them"
}

test_a_stored_run_is_drawn_like_its_scenario() {
    both_cases >race.yaml
    expect 1 scalerace run race.yaml --case after --policy mcm=v0.61.2
    expect 0 scalerace plot race.yaml --case after --policy mcm=v0.61.2 -o live.svg
    rm race.yaml
    expect 0 scalerace plot --run 1 -o stored.svg
    has stored.svg "came to be violated"
    cmp live.svg stored.svg
    expect 2 scalerace plot --run 7
}

test_a_run_that_no_longer_replays_is_drawn_as_stored() {
    both_cases >race.yaml
    expect 0 scalerace run race.yaml
    query "UPDATE runs SET events_simulated = 1"
    expect 0 scalerace plot --run 1
    has err "does not repeat the stored run"
    has timeline.svg cordoned
    lacks timeline.svg "came to be violated"
}

test_the_script_draws_the_same_picture_by_itself() {
    both_cases >race.yaml
    expect 0 scalerace plot race.yaml -o a.svg --script
    mkdir elsewhere
    (cd elsewhere && gnuplot --default-settings ../a.gp)
    cmp a.svg elsewhere/a.svg
    expect 0 scalerace plot race.yaml -o a.svg --script kept.gnuplot
    cmp a.gp kept.gnuplot
    expect 2 scalerace plot --script race.yaml
    has race.yaml "name: race"
    cp race.yaml OTHER.YAML
    expect 2 scalerace plot --script OTHER.YAML race.yaml
    cmp race.yaml OTHER.YAML
}

test_options_override_the_plot_key() {
    both_cases >race.yaml
    echo "plot: {window: 58s..66s, lanes: [worker-2]}" >>race.yaml
    expect 0 scalerace plot race.yaml
    has timeline.svg "From 58s to 1m6s (after)"
    lacks timeline.svg ">worker-1<"
    expect 0 scalerace plot race.yaml --window none --lanes "worker-1, *-3"
    lacks timeline.svg "From 58s"
    has timeline.svg ">worker-3<"
    lacks timeline.svg ">worker-2<"
}

test_bad_windows_and_lanes_are_refused() {
    both_cases >race.yaml
    local option
    for option in --window=5s --window=9s..3s --window=1..2 --window=1h..2h --lanes=wroker-1; do
        expect 2 scalerace plot race.yaml "$option"
    done
    [[ ! -e timeline.svg ]]
    echo "plot: {window: soon}" >>race.yaml
    expect 2 scalerace validate race.yaml
    has err "race.yaml:12:16"
}

test_a_sweep_becomes_a_strip_or_a_map() {
    both_cases >race.yaml
    expect 0 scalerace sweep race.yaml --case before --vary steps.up.at=61s..70s/1s -o strip.svg
    has strip.svg "1m1s to "
    expect 0 scalerace sweep race.yaml --case before --vary steps.up.at=61s..70s/1s \
        --vary steps.1.pause.for=3s,9s -o map.svg
    has map.svg steps.1.pause.for
}

test_only_pictures_need_gnuplot() {
    both_cases >race.yaml
    expect 3 without_gnuplot scalerace plot race.yaml
    has err "apt install gnuplot"
    expect 0 without_gnuplot scalerace run race.yaml
    expect 0 without_gnuplot scalerace report
    has report.html "How no-stranded-cordon came to be violated"
    has report.html "<svg"
}

test_a_slide_of_each_founding_story_shows_its_cause() {
    local story
    local -A causes=(
        [scaling/rapid-scale-down-up]="reads pool worker"
        [scaling/rapid-scale-up-down]="reads pool worker"
        [mco/uncordon-mid-drain]="uncordons node"
        [preservation/user-cordon-across-preservation]="uncordons node"
        [preservation/no-node-when-failed]="NotFound"
    )
    for story in "${!causes[@]}"; do
        expect 0 scalerace plot "$SOURCE_DIR/scenarios/$story.yaml" --size slide
        has timeline.svg 'width="1280" height="720"'
        has timeline.svg "${causes[$story]}"
        has timeline.svg ": no violation"
    done
}

test_a_picture_takes_a_title_panels_and_times() {
    both_cases >race.yaml
    expect 0 scalerace plot race.yaml --with none --title "Why it hangs" --panels replicas --from 30s --to 2m
    has timeline.svg "Why it hangs"
    has timeline.svg "the run goes on until 30m"
    lacks timeline.svg ">worker-1<"
    lacks timeline.svg "came to be violated"
    local option
    for option in --size=huge --size=10x10 --panels=lane --group=rack --pool=wroker --from=2h --from=14:05 --to=0s; do
        expect 2 scalerace plot race.yaml "$option"
    done
}

run_tests "$@"
