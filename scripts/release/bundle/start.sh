#!/bin/sh
# A bundle cannot choose by architecture, and Claude Desktop may unpack it without executable bits.
set -eu
binary="${0%/*}/$(uname -m)/tabhand"
[ -x "$binary" ] || chmod u+x "$binary"
exec "$binary" "$@"
