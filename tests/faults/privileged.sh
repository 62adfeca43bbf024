#!/bin/sh
# Runs the fault tests that are ignored by default. They need root, loop devices, mkfs.ext4,
# fsfreeze and libfaketime (Debian: e2fsprogs, util-linux, faketime). Arguments filter the tests.
set -eu
cd "$(dirname "$0")/../.."
[ "$(id -u)" = 0 ] || { echo "$0 must be run as root" >&2; exit 2; }
: "${ROLLBOOK_LIBFAKETIME:=$(find /usr/lib /usr/local/lib -name libfaketimeMT.so.1 | head -n 1)}"
[ -f "$ROLLBOOK_LIBFAKETIME" ] || { echo "$0 needs libfaketime" >&2; exit 2; }
export ROLLBOOK_LIBFAKETIME
exec cargo test --workspace --test faults -- --ignored --skip soak "$@"
