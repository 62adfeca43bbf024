# shellcheck shell=bash disable=SC2034
# What the deployment checks share: a scratch folder, a server, and a game played against it.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
target=${CARGO_TARGET_DIR:-$top/target}
scratch=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

# wait_for COMMAND...: tries for a minute.
wait_for() {
  for _ in $(seq 600); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.1
  done
  echo "gave up waiting for: $*" >&2
  return 1
}

# start_server FOLDER_OF_BINARIES FLAGS...: sets $server to its URL.
start_server() {
  local data
  data=$(mktemp -d "$scratch/server.XXXX")
  "$1/rollbook-server" --data "$data/data" --listen 127.0.0.1:0 "${@:2}" >"$data/out" 2>"$data/log" &
  started+=($!)
  wait_for grep -q 'listening on' "$data/out"
  server=$(sed -n 's/^listening on //p' "$data/out")
}

# play_a_game FOLDER_OF_BINARIES URL: a signed seat plays beside bots, the export audits, and the
# browser client is served.
play_a_game() {
  local home table
  home=$(mktemp -d "$scratch/home.XXXX")
  local rollbook=(timeout 120 "$1/rollbook" --server "$2" --home "$home")
  table=$("${rollbook[@]}" --json create follow-the-leader --bots 4 | jq -r .table)
  "${rollbook[@]}" join "$table" --name Ann >/dev/null
  "${rollbook[@]}" host "$table" start >/dev/null
  "${rollbook[@]}" bot "$table" --name Ann >/dev/null
  "${rollbook[@]}" export "$table" -o "$home/game.jsonl" >/dev/null
  "${rollbook[@]}" audit "$home/game.jsonl" | grep PASSED
  curl -fsS "${2/#ws/http}/t/$table" >"$home/page"
  grep -q 'src="/assets/@[0-9a-f]*/js/main.js"' "$home/page"
  # But for its preloads and its release's folder, it is index.html.
  sed -z 's|<link rel="modulepreload"[^\n]*\n||g; s|/assets/@[0-9a-f]*/|/assets/|g' "$home/page" |
    cmp - "$top/client/web/index.html"
  (cd "$top/client/web" && find . -type f) | while read -r file; do
    curl -fsS "${2/#ws/http}/assets/${file#./}" | cmp - "$top/client/web/$file"
  done
}
