#!/bin/sh
# Has the bot play the game, and writes what it did to tests/win.txt.
set -eu
game=$(cd "$(dirname "$0")/../.." && pwd)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R "$game/." "$copy"
cat >"$copy/tests/record.luau" <<'END'
return {
	recording = function(state)
		require("./support/route")(state)
		print(table.concat(require("./support/bot").lines, "\n"))
	end,
}
END
"${KARST:-karst}" test "$copy" recording >"$copy/out" || { cat "$copy/out"; exit 1; }
{
	echo "# A win from the title screen, written by support/record.sh."
	grep -E '^[0-9]+ [a-z_0-9]+ [-0-9.]+$' "$copy/out"
} >"$game/tests/win.txt"
