#!/bin/sh
# Usage: manual.sh DRIFTGATE TEMPLATE OUTPUT
# Writes the manual page: the template, with each command's own help in place of @COMMANDS@.
set -eu
driftgate=$1 template=$2 output=$3

commands() {
    overview=$("$driftgate" --help)
    printf '%s\n' "$overview" | sed -n 's/^  \([a-z-]\{1,\}\( [a-z-]\{1,\}\)\{0,1\}\)  .*/\1/p' |
        while read -r name; do
            # shellcheck disable=SC2086 # A name may be two words.
            help=$("$driftgate" $name --help)
            printf '.SS "%s"\n' "$name"
            printf '%s\n' "$help" | as_roff
        done
}

# A usage line, or an option and its meaning, is a paragraph with a hanging indent.
as_roff() {
    sed -e 's/\\/\\e/g' -e "s/^[.']/\\\\\\&&/" -e 's/-/\\-/g' \
        -e 's/^\(Usage:\| \) *\(driftgate\( [a-z][a-z\\-]*\)*\)/.HP 4\n\\fB\2\\fR/' \
        -e 's/^  \(\\-\\-[a-z\\-]*\)\(\( [^ ]\{1,\}\)*\) *\(.*\)/.TP\n\\fB\1\\fR\2\n\4/' \
        -e 's/^ *//' -e 's/^$/.PP/' | sed '/^$/d'
}

{
    sed -e '/^@COMMANDS@$/,$d' -e "s/@VERSION@/$("$driftgate" --version)/" "$template"
    commands
    sed '1,/^@COMMANDS@$/d' "$template"
} >"$output.part"
mv "$output.part" "$output"
