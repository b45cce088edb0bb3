#!/bin/sh
# Put potgui in this user's applications menu, and let it open .potgui files.
# Usage: add-to-desktop.sh [PROGRAM]    by default, the potgui beside this script
set -eu
here=$(dirname "$0")
program=$(realpath -e "${1:-$here/potgui}")
data=${XDG_DATA_HOME:-$HOME/.local/share}

mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps" "$data/mime/packages"
{
  grep -v '^Exec=' "$here/potgui.desktop"
  printf 'Exec="%s" %%F\n' "$program"
} >"$data/applications/potgui.desktop"
cp "$here/potgui.svg" "$data/icons/hicolor/scalable/apps/"
cp "$here/potgui.xml" "$data/mime/packages/"
update-mime-database "$data/mime"
update-desktop-database "$data/applications"
echo "The applications menu now starts $program"
