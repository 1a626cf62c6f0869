#!/usr/bin/env bash
# Runs the examples of README.md and docs/. Each page has a folder with a copy of scenarios/.
#
# ```yaml      is a valid scenario or policy, unless its first line is `# excerpt`. One whose first
#              line is `# NAME.yaml` is saved under that name; a ```csv block likewise.
# ```console   has commands after `$ `. Each must end with status 0 or 1, or else print the error
#              that the page shows. Verdicts that the page shows (such as PASS, and the case) must
#              be printed too.
# ```sql       must find rows in the scalerace.db that the page's commands have made.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

# try_command COMMAND SHOWN-OUTPUT
try_command() {
    local -i status=0
    local verdict title
    [[ -n $1 ]] || return 0
    bash -o pipefail -c "$1" >out 2>err </dev/null || status=$?
    ((status <= 1)) || { ((status == 2)) && [[ -n $2 ]] && grep -qF -- "${2%%$'\n'*}" err; } ||
        fail "exit status $status: $1"
    while read -r verdict title _; do
        [[ ! $verdict =~ ^(PASS|FAIL|REGRESSED|FIXED|CHANGED)$ ]] || has out "$verdict $title"
    done <<<"$2"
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
    if [[ $first =~ ^#\ ([[:alnum:]_./-]+\.(yaml|csv))$ ]]; then
        file=${BASH_REMATCH[1]}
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
    cp -r "$SOURCE_DIR/scenarios" .
    mkdir -p docs
    cp -r "$SOURCE_DIR/docs/examples" docs/
    chmod -R u+w scenarios docs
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
        [[ -e $(dirname "$page")/$link ]] || fail "a link leads nowhere: $link"
    done < <(grep -oE '\]\([^):#]+[)#]' "$page" | sed 's/^..//; s/.$//')
}

test_every_column_of_the_database_is_described() {
    local table column
    expect 0 scalerace run "$SOURCE_DIR/tests/recordings/data/scale-up-from-zero.yaml"
    sqlite3 -separator ' ' scalerace.db "SELECT t.name, c.name
        FROM sqlite_master AS t, pragma_table_info(t.name) AS c
        WHERE t.name NOT IN ('words', 'sqlite_sequence') AND t.name NOT LIKE '%_rows'" >columns
    has columns 'changes time_ms'
    while read -r table column; do
        sed -n "/^### $table\$/,/^##/p" "$SOURCE_DIR/docs/database.md" >"$table"
        has "$table" "\`$column\`"
    done <columns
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
