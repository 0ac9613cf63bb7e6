#!/bin/sh
# Created by "ah merge install".
# >>> ah (format 1): "ah merge install" rewrites this block
if [ "${AH_HOOK_RAN_IN-}" != "$PWD" ] &&
	ah_binary=$(git config --local --get ah.binary); then
	export AH_HOOK_RAN_IN="$PWD"
	if [ ! -x "$ah_binary" ]; then
		printf 'ah: %s is gone, so nothing was checked; run "ah merge install" again\n' "$ah_binary" >&2
	else
		"$ah_binary" merge hook post-merge "$@" </dev/null || :
	fi
fi
ah_kept=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd).before-ah/post-merge
[ ! -x "$ah_kept" ] || "$ah_kept" "$@" || exit
# <<< ah
