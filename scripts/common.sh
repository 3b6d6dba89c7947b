# shellcheck shell=bash
# Sourced by the other scripts. Nothing here writes to standard output.

# shellcheck disable=SC2034 # the scripts that source this file use both
{
    root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
    data=${XDG_DATA_HOME:-$HOME/.local/share}/clgap
}

say() { echo "${0##*/}: $*" >&2; }

apt_get() {
    local as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "there is no sudo; as root, run: apt-get $*"
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" </dev/null >&2
}

# One unreachable source must not stop an installation from the others.
apt_update() { apt_get update || say "warning: could not refresh every package list"; }

apt_install() {
    say "installing $*"
    apt_get install -y --no-install-recommends "$@"
}
