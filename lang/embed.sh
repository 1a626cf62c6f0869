#!/bin/sh
# embed.sh SOURCE_DIR FILE...: prints the C that defines library.h's table of these files.
set -eu
cd "$1"
shift

printf '#include "lang/library.h"\n\nconst LibraryFile library_files[] = {\n'
for file; do
    printf '{"%s", (const unsigned char[]){\n' "$file"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    printf '0}},\n'
done
printf '{0}};\n'
