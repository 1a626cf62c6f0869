#!/usr/bin/env bash
# Names and descriptions appear as typed in every output, and nothing in them is run.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# shellcheck disable=SC2016
declare -r title='a"b'\''c `touch ran` $(touch ran) x_1 @m <script>' \
    case_name='{/Bold y^2} \n ]]> &amp; %s' \
    expectation='#1; |*z*| Жук 缩容' \
    first_line='</pre></script><!-- `touch ran`' \
    second_line='::error::system("touch ran") ```'

write_scenario() {
    jq -n --arg name "$title" --arg case_name "$case_name" --arg expectation "$expectation" \
        --arg description "$first_line"$'\n'"$second_line" '{
        name: $name, description: $description, duration: "2m",
        pools: [{name: "worker", replicas: 2}],
        steps: [{id: "close", at: "10s", cordon: "worker-1"}],
        expect: [{name: $expectation, never: {node: "worker-1", unschedulable: true}}],
        cases: [{name: $case_name}]}' >odd.yaml
}

# has_names FILE
has_names() {
    has "$1" "$title"
    has "$1" "$case_name"
    has "$1" "$expectation"
    [[ -z $(find . -name ran) ]] || fail "something was run"
}

# xml_text FILE XPATH: into the file `text`.
xml_text() { xmllint --xpath "string($2)" "$1" >text; }

# markdown_text FILE: likewise.
markdown_text() { sed 's/<!-- -->//g; s/\\\(.\)/\1/g' "$1" >text; }

# html_text XPATH: likewise, of the report. This parser complains of every HTML5 element.
html_text() { xmllint --html --xpath "string($1)" report.html >text 2>/dev/null; }

test_on_the_terminal_and_as_json() {
    write_scenario
    expect 1 scalerace run odd.yaml
    has_names out
    expect 0 scalerace explain odd.yaml
    has_names out
    expect 1 scalerace run odd.yaml --json
    jq -r '.. | strings' out >text
    has_names text
}

test_in_the_database() {
    write_scenario
    expect 1 scalerace run odd.yaml
    query 'SELECT scenario, case_name, description FROM runs; SELECT * FROM violations' >text
    has_names text
    grep -qxF -- "$second_line" text
}

test_in_junit() {
    write_scenario
    expect 1 scalerace run odd.yaml --junit junit.xml
    xml_text junit.xml 'concat(//testcase/@name, //failure/@message, //failure)'
    has_names text
}

test_on_github() {
    write_scenario
    GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md expect 1 scalerace run odd.yaml
    equal "$(cat out err | grep -c '^::')" 1
    lacks summary.md "| $title"
    markdown_text summary.md
    has_names text
}

test_in_markdown_and_mermaid() {
    write_scenario
    expect 0 scalerace explain odd.yaml --markdown
    lacks out "$title"
    markdown_text out
    has_names text
    expect 0 scalerace explain odd.yaml --mermaid
    # In a diagram `;` ends a statement and `#` starts a comment, unless they spell a character.
    has out '#35;1#59; #124;#42;z#42;#124; Жук 缩容'
}

test_a_newline_in_a_name_starts_no_command() {
    write_scenario
    jq '.name = "one\nsystem(\"touch ran\")" | .cases[0].name = "two\n!touch ran"' odd.yaml >lines.yaml
    expect 0 scalerace plot lines.yaml --script
    xml_text timeline.svg /
    has text 'system("touch ran")'
    has text 'two !touch ran'
    equal "$(grep -c '^system\|^!' timeline.gp)" 0
}

test_in_pictures() {
    write_scenario
    # shellcheck disable=SC2016
    local -r odd_file='|touch ran `touch ran`'
    expect 0 scalerace plot odd.yaml -o "$odd_file.svg" --script
    xml_text "./$odd_file.svg" /
    has_names text
    has text "$first_line"
    has text "$second_line"
    expect 0 scalerace plot odd.yaml -o odd.png
    expect 0 scalerace plot odd.yaml -o odd.pdf
    rm "./$odd_file.svg"
    gnuplot --default-settings "./$odd_file.gp"
    [[ -s $odd_file.svg ]]
    expect 1 scalerace sweep odd.yaml --vary steps.close.at=10s,20s -o sweep.svg
    xml_text sweep.svg /
    has_names text
}

test_in_the_report() {
    write_scenario
    expect 1 scalerace run odd.yaml
    expect 0 scalerace report
    # The timeline, the changes, and the page's own script.
    equal "$(grep -o '<script' report.html | wc -l)" 3
    lacks report.html '<!--'
    html_text //summary
    has_names text
    html_text '//p[@class="description"]'
    equal "$(cat text)" "$first_line"$'\n'"$second_line"
    html_text '//pre[@class="command"]'
    expect 1 bash text
    has_names out
}

run_tests "$@"
