#!/usr/bin/env bash
# Runs the examples of README.md and docs/. Each page starts in an empty folder, as a reader with
# only the program does.
#
# ```yaml      is a valid scenario or policy, unless its first line is `# excerpt`. One whose first
#              line is `# NAME.yaml` is saved under that name; a ```csv block likewise, and a
#              ```lua block after `-- NAME.lua`.
# ```console   has commands after `$ `. Each must end with status 0 or 1, or else print the error
#              that the page shows. Each line that the page shows must be printed, in that order;
#              `...` stands for any text.
# ```sql       must find rows in the scalerace.db that the page's commands have made.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# shows_in_order SHOWN-OUTPUT: looks in `out` and `err`.
shows_in_order() {
    local shown line
    cat out err >printed
    while read -r shown; do
        [[ -n $shown && $shown != ... ]] || continue
        while read -r line <&3; do
            has_parts "$line" "$shown" && continue 2
        done
        fail "not printed, or not here: $shown"
    done <<<"$1" 3<printed
}

# has_parts LINE PATTERN: whether they are equal, if each `...` may be any text.
has_parts() {
    local line=$1 pattern=$2 part=${2%%...*}
    [[ $line == "$part"* ]] || return 1
    while [[ $pattern == *...* ]]; do
        [[ $line == *"$part"* ]] || return 1
        line=${line#*"$part"} pattern=${pattern#*...}
        part=${pattern%%...*}
    done
    [[ $line == "$part" || ($2 == *...* && $line == *"$part") ]]
}

# try_command COMMAND SHOWN-OUTPUT
try_command() {
    local -i status=0
    [[ -n $1 ]] || return 0
    bash -o pipefail -c "$1" >out 2>err </dev/null || status=$?
    ((status <= 1)) || { ((status == 2)) && [[ -n $2 ]] && grep -qF -- "${2%%$'\n'*}" err; } ||
        fail "exit status $status: $1"
    shows_in_order "$2"
}

try_console() {
    local line command='' shown=''
    while IFS= read -r line; do
        if [[ $command == *\\ ]]; then
            command+=$'\n'$line
        elif [[ $line == '$ '* ]]; then
            try_command "$command" "$shown"
            command=${line#'$ '} shown=''
        else
            shown+=$line$'\n'
        fi
    done <<<"$1"
    try_command "$command" "$shown"
}

# try_block LANGUAGE TEXT
try_block() {
    local first=${2%%$'\n'*} file=example.yaml
    if [[ $first =~ ^(#|--)\ ([[:alnum:]_./-]+\.(yaml|csv|lua))$ ]]; then
        file=${BASH_REMATCH[2]}
        mkdir -p "$(dirname "$file")"
        printf %s "$2" >"$file"
    fi
    case $1 in
    yaml)
        if [[ $first != '# excerpt'* ]]; then
            printf %s "$2" >"$file"
            expect 0 scalerace validate "$file"
        fi
        ;;
    console) try_console "$2" ;;
    sql)
        expect 0 sqlite3 -bail scalerace.db ".read /dev/stdin" <<<"$2"
        [[ -s out ]] || fail "no rows from: $2"
        ;;
    esac
}

try_page() {
    local page=$SOURCE_DIR/$1 line language='' block='' link
    local fence=$'\x60\x60\x60'
    while IFS= read -r line; do
        if [[ -z $language ]]; then
            [[ $line != "$fence"* ]] || language=${line#"$fence"}. block=''
        elif [[ $line == "$fence" ]]; then
            try_block "${language%.}" "$block" </dev/null
            language=''
        else
            block+=$line$'\n'
        fi
    done <"$page"

    SCALERACE=scalerace "$SOURCE_DIR/scripts/fill-tables" "$page" | diff "$page" - ||
        fail "a table is out of date: make update-docs"
    while read -r link; do
        try_link "$page" "$link"
    done < <(grep -oE '\]\([^):]+\)' "$page" | sed 's/^..//; s/.$//')
}

# try_link PAGE LINK: a heading's anchor is spelled as GitHub does.
try_link() {
    local target=$1
    [[ $2 == '#'* ]] || target=$(dirname "$1")/${2%%#*}
    [[ -e $target ]] || fail "a link leads nowhere: $2"
    [[ $2 == *'#'* ]] || return 0
    sed -nE 's/^#+ //p' "$target" | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-' >anchors
    grep -qxF -- "${2#*#}" anchors || fail "a link leads to no heading: $2"
}

test_shown_output_must_match_whole_lines() {
    has_parts 'a b c' 'a b c'
    has_parts 'a b c' 'a ... c'
    has_parts 'a b c' '... b ...'
    local pattern
    for pattern in 'a b' 'b c' 'a ... b' 'b ...' '... c ... b' 'a * c'; do
        ! has_parts 'a b c' "$pattern" || fail "matches: $pattern"
    done
}

test_every_column_of_the_database_is_described() {
    expect 0 scalerace run "$SOURCE_DIR/tests/recordings/data/scale-up-from-zero.yaml"
    query "SELECT t.name || '.' || c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
        WHERE t.name NOT IN ('words', 'sqlite_sequence') AND t.name NOT LIKE '%_rows'" |
        sort >columns
    has columns changes.time_ms
    expect 0 scalerace list database --json
    json '.database[] | .table + "." + (.columns | split(", ")[])' | sort | diff columns -
}

test_the_manual_is_short() {
    expect 0 "$SOURCE_DIR/scripts/count-words" "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md
    (($(tail -n 1 out | cut -d ' ' -f 1) <= 14000)) || fail "more than 14,000 words of prose"
}

test_the_readme_counts_its_races() {
    local -i count
    count=$(grep -oE '\]\(scenarios/[^)]+\)' "$SOURCE_DIR/README.md" | sort -u | wc -l)
    has "$SOURCE_DIR/README.md" "[$count races]"
}

test_the_readme_lists_every_page() {
    local page
    for page in "$SOURCE_DIR"/docs/*.md; do
        has "$SOURCE_DIR/README.md" "](docs/${page##*/})"
    done
}

for page in "$SOURCE_DIR"/README.md "$SOURCE_DIR"/docs/*.md; do
    page=${page#"$SOURCE_DIR/"}
    eval "test_${page//[^[:alnum:]]/_}() { try_page ${page@Q}; }"
done

run_tests "$@"
