# shellcheck shell=bash
# What check.sh and update.sh share. They set $service first.

die() {
	printf 'error: %s\n' "$*" >&2
	exit 2
}

need() {
	for name; do
		[ -n "${!name-}" ] || die "$name is not set; this script runs in a ${service:-CI} job"
	done
}

# offer_token URL USER VARIABLE has git use the token in an exported variable, and no
# other, for that URL alone. It keeps it off the disk and out of the arguments.
offer_token() {
	local n=${GIT_CONFIG_COUNT:-0} helper
	for helper in '' "!printf 'username=$2\\npassword=%s\\n' \"\$$3\"; :"; do
		export "GIT_CONFIG_KEY_$n=credential.$1.helper" "GIT_CONFIG_VALUE_$n=$helper"
		n=$((n + 1))
	done
	export GIT_CONFIG_COUNT=$n
}

# quoted COMMAND... runs a command whose output quotes the specs, where a line could
# pass for one of GitHub's workflow commands.
quoted() {
	local token
	token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
	echo "::stop-commands::$token"
	"$@" 2>&1
	echo "::$token::"
}

# options holds the flags that every run of ah gets.
# shellcheck disable=SC2034
case ${AH_CONFIG-} in
'') options=() ;;
/* | ?:*) options=(--config "$AH_CONFIG") ;;
*) options=(--config "$PWD/$AH_CONFIG") ;;
esac
