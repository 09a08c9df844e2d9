# shellcheck shell=bash
# Sourced by the launchers, with $root set to this folder. Builds and installs
# go to the cache.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tickhold-peers

fail() {
  echo "tickhold-peers: $*" >&2
  exit 1
}

# digest FIND_TEST...: a short hash of the matching files in this folder.
digest() {
  (cd "$root" && find . -type f \( "$@" \) -exec sha256sum {} + | sort | sha256sum | cut -c1-16)
}

# once DIR FUNCTION: has FUNCTION fill DIR, unless that has been done.
once() {
  [[ -e $1/.done ]] && return
  mkdir -p "$cache"
  (
    flock 9
    [[ -e $1/.done ]] && exit
    echo "tickhold-peers: setting up $1"
    rm -rf "$1"
    "$2" "$1" 9>&-
    touch "$1/.done"
  ) 9>"$cache/lock" >&2
}

install_node() {
  command -v micromamba >/dev/null || fail "Colyseus needs Node 24 or newer: put node, or micromamba, on PATH"
  micromamba create -q -y -p "$1" -c conda-forge nodejs=24
}

install_colyseus() {
  install -D -m 644 -t "$1" "$root"/colyseus/*
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error)
}

# This is the package of Bun's makers that their npm package "bun" fetches.
install_bun() {
  npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error "$bun_package@$bun_version"
}

# need_go PACKAGE builds a command from this checkout, if it is out of date, and sets $bin to it.
need_go() {
  command -v go >/dev/null || fail "Go 1.26 or newer is needed"
  bin=$cache/bin-$(sha256sum <<<"$root" | cut -c1-16)/$(basename "$1")
  CGO_ENABLED=0 go -C "$root" build -buildvcs=false -o "$bin" "$1"
}

# need_node puts Node 24 on PATH.
need_node() {
  if ! node -e 'process.exit(parseInt(process.versions.node) >= 24 ? 0 : 1)' 2>/dev/null; then
    once "$cache/node24" install_node
    PATH=$cache/node24/bin:$PATH
  fi
}

# need_colyseus puts Node 24 on PATH and sets $app to the installed scripts.
need_colyseus() {
  need_node
  app=$cache/colyseus-$(digest -path './colyseus/*')
  once "$app" install_colyseus
}

# need_bun sets $bun to the program.
need_bun() {
  local bun_version=1.5.0 bun_package
  bun_package=@oven/bun-linux-$(uname -m | sed s/x86_64/x64/)
  need_node
  once "$cache/bun-$bun_version" install_bun
  bun=$cache/bun-$bun_version/node_modules/$bun_package/bin/bun
}
