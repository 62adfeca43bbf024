#!/bin/sh
# Runs the soak, which is too long for CI, for this many minutes (20 by default). It needs Linux.
# Further arguments go to cargo, such as --release.
set -eu
cd "$(dirname "$0")/../.."
export ROLLBOOK_SOAK_MINUTES="${1:-20}"
[ $# = 0 ] || shift
exec cargo test "$@" --workspace --test faults -- --ignored --nocapture soak
