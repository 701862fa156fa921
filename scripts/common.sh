# Sourced by the other scripts. Sets $root, $cache and $conda, and defines apt_install.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/fckmeans
conda=$(command -v micromamba mamba conda | head -n 1 || true)

apt_install() {
    local sudo= present
    present=$(dpkg-query -W -f '${Status}\n' "$@" 2>/dev/null | grep -c 'ok installed' || true)
    [ "$present" != $# ] || return 0
    echo "Installing with apt-get: $*" >&2
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq >&2
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}
