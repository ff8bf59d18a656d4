#!/bin/sh
# Writes a C table of files for base/embedded.h.
# usage: embed.sh TABLE:name FILE:path...
set -eu
table=$1
shift

echo '#include "base/embedded.h"'
index=0
for file; do
    name=${table}_$index
    printf 'extern const char %s[], %s_end[];\n' "$name" "$name"
    printf '__asm__(".pushsection .rodata\\n%s: .incbin \\"%s\\"\\n%s_end: .byte 0\\n.popsection");\n' \
        "$name" "$file" "$name"
    index=$((index + 1))
done

echo "const struct embedded ${table}[] = {"
index=0
for file; do
    printf '    {"%s", %s, %s_end},\n' "$file" "${table}_$index" "${table}_$index"
    index=$((index + 1))
done
echo '    {0}};'
