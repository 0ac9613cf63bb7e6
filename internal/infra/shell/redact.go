package shell

import (
	"regexp"
	"sync"
)

const (
	secretName = `[\w.-]*(?:token|secret|passw(?:or)?d|passphrase|credential|auth|key)[\w.-]*`
	word       = `(?:'[^']*'|"[^"]*"|[^\s'";&|])+`
)

// secrets each match what leads up to a credential, as group 1, and then that.
var secrets = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(://)[^\s/]+(@)`),
		regexp.MustCompile(`(://[^\s?'"]*\?)[^\s'"]+`),
		regexp.MustCompile(`(\bBearer\s+|(?i:\bauthorization:\s*\w+\s+))[^\s'"]+`),
		regexp.MustCompile(`(?i)(-H\s*['"]?` + secretName + `:\s*)[^'"]+`),
		regexp.MustCompile(`(?i)(\b` + secretName + `=|\s--?` + secretName + `\s+|\s--user[\s=]+)` + word),
		regexp.MustCompile(`(\s-u\s*)[^\s:]+:` + word),
	}
})

// Redact returns a command line without what looks like a credential in it, for
// a record that others will read.
func Redact(line string) string {
	for _, secret := range secrets() {
		line = secret.ReplaceAllString(line, "${1}***${2}")
	}
	return line
}
