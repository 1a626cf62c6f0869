#!/bin/sh
# embed.sh SOURCE_DIR FILE...: prints the C that defines library.h's tables: of these files, and of
# the manual's example capture.
set -eu
export LC_ALL=C
cd "$1"
shift

# row NAME FILE
row() {
    printf '{"%s", (const unsigned char[]){\n' "$1"
    od -An -v -tu1 "$2" | sed 's/[0-9][0-9]*/&,/g'
    printf '0}, %s},\n' "$(wc -c <"$2")"
}

printf '#include "lang/library.h"\n\nconst LibraryFile library_files[] = {\n'
for file; do
    row "$file" "$file"
done
printf '{0}};\n\nconst LibraryFile library_examples[] = {\n'
for file in docs/examples/capture/*; do
    row "${file#docs/}" "$file"
done
printf '{0}};\n'
