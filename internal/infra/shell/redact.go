package shell

import (
	"regexp"
	"sync"
)

const (
	secretName = `[\w.-]*(?:token|secret|passw(?:or)?d|passphrase|credential|auth|key)[\w.-]*`
	word       = `(?:'[^']*'|"[^"]*"|[^\s'";&|])+`
)

// secrets match credentials. In each pattern, group 1 is the text before the credential.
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

// Redact removes anything that looks like a credential from a command line, so
// that it can be recorded where others will read it.
func Redact(line string) string {
	for _, secret := range secrets() {
		line = secret.ReplaceAllString(line, "${1}***${2}")
	}
	return line
}
