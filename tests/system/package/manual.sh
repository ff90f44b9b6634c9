#!/usr/bin/env bash
# The man page lists the commands and, for each, the options that --help lists.
# shellcheck source=tests/system/package/common.sh
source "$(dirname "$0")/common.sh"

manual=$root/man/fragkit.1

options_in_help() {
    "$built_command" "$1" --help | sed -n 's/^  \(--\?[A-Za-z][-a-z]*\).*/\1/p' | sort
}

# Those that head a paragraph, in the subsections whose titles name the command.
options_in_manual() {
    awk -v command="$1" '
        /^\.S[HS] / { applies = /^\.SS / && $0 ~ "[ \"]" command "([ ,\"]|$)" }
        applies && previous == ".TP" && $2 ~ /^\\-/ { gsub(/\\/, "", $2); print $2 }
        { previous = $0 }' "$manual" | sort
}

commands=$("$built_command" --help | sed -n 's/^  fragkit \([a-z]\+\) .*/\1/p')
expect "the commands in the synopsis" "$commands" \
    "$(sed -n 's/^\.SY "fragkit \([a-z]\+\)"/\1/p' "$manual")"
for command in $commands; do
    expect "the options of $command" "$(options_in_help "$command")" \
        "$(options_in_manual "$command")"
done

needs groff
expect "groff's warnings" "" "$(groff -man -Tutf8 -ww -z "$manual" 2>&1)"
