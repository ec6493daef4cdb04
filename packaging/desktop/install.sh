#!/bin/sh
# Puts ML Explorer in this user's menu, and has .mlscene files open in it.
#   install.sh [PROGRAM]    by default the ml-explorer of the bundle or clone that holds this file
#   install.sh --remove
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/ml-explorer.desktop
mime=$share/mime/packages/ml-explorer.xml
icon=$share/icons/hicolor/scalable/apps/ml-explorer.svg

fail() {
    echo "$1" >&2
    exit 1
}

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$mime" "$icon"
    outcome="Removed ML Explorer from the menu."
else
    if [ -f "$here/ml-explorer.svg" ]; then
        program=$here/../ml-explorer picture=$here/ml-explorer.svg
    else
        program=$here/../../.venv/bin/ml-explorer picture=$here/../../resources/icons/ml-explorer.svg
    fi
    program=$(realpath -ms "${1:-$program}")
    [ -x "$program" ] || fail "There is no program at $program. Run it once, or give its path."
    case $program in
    *[\"\`\$\\%]*) fail "A menu entry cannot name $program. Move it to a plainer folder." ;;
    esac
    install -D -m 644 "$picture" "$icon"
    install -D -m 644 "$here/ml-explorer.xml" "$mime"
    mkdir -p "$share/applications"
    { grep -v '^Exec=' "$here/ml-explorer.desktop" && echo "Exec=\"$program\" %f"; } >"$entry"
    outcome="Added ML Explorer to the menu."
fi

for index in mime:mime desktop:applications; do
    update=update-${index%:*}-database
    if command -v "$update" >/dev/null && [ -d "$share/${index#*:}" ]; then
        "$update" "$share/${index#*:}"
    fi
done
echo "$outcome"
