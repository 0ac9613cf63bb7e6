#!/bin/sh
# Created by "ah merge install".
# >>> ah (format 1): "ah merge install" rewrites this block
if [ "${AH_HOOK_RAN_IN-}" != "$PWD" ] &&
	ah_binary=$(git config --local --get ah.binary); then
	export AH_HOOK_RAN_IN="$PWD"
	if [ ! -x "$ah_binary" ]; then
		printf 'ah: %s is gone, so nothing was checked; run "ah merge install" again\n' "$ah_binary" >&2
	else
		ah_input=$(cat)
		printf '%s\n' "$ah_input" | "$ah_binary" merge hook post-rewrite "$@" || :
		[ -z "$ah_input" ] || exec <<AH_INPUT
$ah_input
AH_INPUT
	fi
fi
# <<< ah
