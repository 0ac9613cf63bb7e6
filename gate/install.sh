#!/usr/bin/env bash
# Puts the ah of this checkout in a folder: the release's binary if the checkout
# is a release, and otherwise a build of the source. It changes nothing else.
#
# usage: install.sh DIR [REPOSITORY-URL REF]
#
# REF is the tag, branch or commit at which the repository was checked out.
set -Eeuo pipefail
trap 'exit 2' ERR

die() {
	printf 'error: %s\n' "$*" >&2
	exit 2
}

[ $# -eq 1 ] || [ $# -eq 3 ] || die "usage: install.sh DIR [REPOSITORY-URL REF]"
mkdir -p -- "$1"
bin=$(cd -- "$1" && pwd)
repository=${2-}
ref=${3-}
source=$(cd -- "$(dirname -- "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"

# release_tag prints the version tag that names the same commit as REF, if any.
# REF may be that tag, a commit, or a moving tag such as v1.
release_tag() {
	[ -n "$ref" ] || return 0
	{ GIT_TERMINAL_PROMPT=0 git ls-remote --tags -- "$repository" || :; } | awk -v ref="$ref" '
		{ sub(/^refs\/tags\//, "", $2); sub(/\^\{\}$/, "", $2); commit[$2] = $1 }
		END {
			wanted = ref in commit ? commit[ref] : ref
			for (tag in commit)
				if (commit[tag] == wanted && tag ~ /^v[0-9]+\.[0-9]+\.[0-9]+[-.0-9A-Za-z]*$/ && (found == "" || tag == ref))
					found = tag
			print found
		}'
}

# archive_name TAG prints this machine's archive, as .goreleaser.yaml names it.
archive_name() {
	local arch
	case $(uname -m) in
	x86_64 | amd64) arch=amd64 ;;
	aarch64 | arm64) arch=arm64 ;;
	*) arch=$(uname -m) ;;
	esac
	case $(uname -s) in
	MINGW* | MSYS* | CYGWIN*) echo "ah_${1#v}_windows_$arch.zip" ;;
	*) echo "ah_${1#v}_$(uname -s | tr '[:upper:]' '[:lower:]')_$arch.tar.gz" ;;
	esac
}

download() { curl --fail --silent --show-error --location --retry 3 --output "$2" -- "${repository%.git}/releases/download/$1/$2"; }

sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1; }

unpack() {
	local archive=$1 wanted
	wanted=$(awk -v name="$archive" '$2 == name { print $1 }' checksums.txt)
	[ "$(sha256 <"$archive")" = "$wanted" ] || die "$archive does not match the release's checksums.txt, so it was not installed"
	case $archive in
	*.zip) unzip -q -o "$archive" ah.exe -d "$bin" ;;
	*) tar -xzf "$archive" -C "$bin" ah ;;
	esac
}

# build uses any Go since 1.21, which fetches the toolchain that go.mod asks for.
# The job's own Go settings and caches are neither used nor changed.
build() {
	local cached
	for cached in "${RUNNER_TOOL_CACHE:-$scratch}"/go/*/*/bin; do
		PATH=$PATH:$(cd -- "$cached" 2>/dev/null && pwd || echo "$scratch")
	done
	command -v go >/dev/null || die "building ah needs Go on PATH; install Go first, or pin a release of ah"
	GOTOOLCHAIN=auto GOPATH=$scratch/go GOMODCACHE=$scratch/mod GOCACHE=$scratch/cache GOWORK=off GOOS='' GOARCH='' CGO_ENABLED=0 \
		GOFLAGS='-trimpath -buildvcs=false -modcacherw' go build -C "$source" -o "$bin/" ./cmd/ah
}

tag=$(release_tag)
archive=$(archive_name "$tag")
if [ -n "$tag" ] && download "$tag" checksums.txt && download "$tag" "$archive"; then
	unpack "$archive"
	echo "installed ah $tag from its release"
else
	echo "building ah from source"
	build
fi
