#!/bin/sh
# Brings Debian's packages to machines that have no internet, in the folder debs/ beside this file.
#   sh debs.sh gather PACKAGE...   with internet, on the same release of Debian; needs no root
#   sh debs.sh install             without, as root
set -eu
cd "$(dirname "$0")"

# With an empty status file, apt takes this machine for a bare one and fetches every dependency.
gather() {
    mkdir -p debs/partial
    apt-get install -y --download-only --no-install-recommends -o Debug::NoLocking=1 \
        -o Dir::State::status=/dev/null -o Dir::Cache::archives="$PWD/debs" \
        -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= "$@"
    cd debs
    for deb in *.deb; do
        dpkg-deb --field "$deb"
        printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$deb" "$(wc -c <"$deb")" \
            "$(sha256sum <"$deb" | cut -d ' ' -f 1)"
    done >Packages
    echo "$@" >wanted
}

# As apt's only source, so that it takes just what this machine lacks, in the right order.
install() {
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    mkdir -p "$work/lists/partial"
    ln -s "$PWD/debs" "$work/debs"
    echo "deb [trusted=yes] file:$work/debs ./" >"$work/sources.list"
    set -- -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts=/dev/null \
        -o Dir::State::lists="$work/lists" -o APT::Sandbox::User=root
    apt-get "$@" update
    xargs --arg-file debs/wanted apt-get "$@" install -y --no-remove --no-install-recommends
}

case ${1-} in
gather) shift && gather "$@" ;;
install) install ;;
*) sed -n '2,4s/^# //p' "$(basename "$0")" >&2 && exit 2 ;;
esac
