package git

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	aherr "ah/errors"
)

// VerifySignature returns, sorted, the principals whose SSH key signed commit,
// by the text of an allowed-signers file and as of the commit's date. It
// returns none for a commit that is unsigned, altered, or signed by another key.
//
// It tries the names that the file spells out, and candidates: pass the name
// in question there, so that a pattern such as *@example.com can match it.
func (r *Repo) VerifySignature(ctx context.Context, commit OID, allowedSigners string, candidates ...string) ([]string, error) {
	o, err := r.read(ctx, commit, NoLimit)
	if err != nil {
		return nil, err
	}
	c, err := r.rememberCommit(commit, o)
	if err != nil {
		return nil, err
	}
	payload, armoured := splitSignature(o.data, r.objectFormat)
	signature, _ := pem.Decode([]byte(armoured))
	if signature == nil || signature.Type != "SSH SIGNATURE" {
		return nil, nil
	}
	dir, err := r.tempDir()
	if err != nil {
		return nil, err
	}
	signersFile, signatureFile := filepath.Join(dir, "signers"), filepath.Join(dir, "signature")
	if err := errors.Join(os.WriteFile(signersFile, []byte(allowedSigners), 0o600), os.WriteFile(signatureFile, []byte(armoured), 0o600)); err != nil {
		return nil, fileError(err)
	}
	var principals []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(keyOwners(allowedSigners, signature.Bytes), candidates...)))) {
		// Not gpg.ssh.program, which is often a signer that cannot verify.
		verify := exec.CommandContext(ctx, "ssh-keygen", "-Y", "verify", "-n", "git", "-f", signersFile, "-s", signatureFile,
			"-I", name, "-Overify-time="+c.Committer.When.Local().Format("20060102150405"))
		verify.Stdin = strings.NewReader(payload)
		err := verify.Run()
		if _, ran := errors.AsType[*exec.ExitError](err); err == nil {
			principals = append(principals, name)
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if !ran {
			return nil, aherr.New(aherr.GitUnusable, "cannot verify a signature: %w", err).
				Hint("ssh -V", "install OpenSSH 8.8 or later, and put ssh-keygen on PATH")
		}
	}
	return principals, nil
}

// splitSignature returns a raw commit without its signatures, which is what
// was signed, and the signature for the given object format.
func splitSignature(commit, objectFormat string) (payload, signature string) {
	wanted := "gpgsig"
	if objectFormat != "sha1" {
		wanted += "-" + objectFormat
	}
	headers, message, _ := strings.Cut(commit, "\n\n")
	var signed, armoured strings.Builder
	header := ""
	for line := range strings.Lines(headers + "\n") {
		key, value, _ := strings.Cut(line, " ")
		if key != "" { // else the line continues a header
			header = key
		}
		if header == wanted {
			armoured.WriteString(value)
		} else if header != "gpgsig" && header != "gpgsig-sha256" {
			signed.WriteString(line)
		}
	}
	return signed.String() + "\n" + message, armoured.String()
}

// keyOwners returns the names, but not the patterns, on the lines whose key
// occurs in the signature. It only narrows down whom to ask ssh-keygen about.
func keyOwners(allowedSigners string, signature []byte) []string {
	inSignature := func(field string) bool {
		key, err := base64.StdEncoding.DecodeString(field)
		return err == nil && bytes.Contains(signature, key)
	}
	var names []string
	for line := range strings.Lines(allowedSigners) {
		if fields := strings.Fields(line); len(fields) > 2 && slices.ContainsFunc(fields[1:], inSignature) {
			names = append(names, strings.Split(strings.Trim(fields[0], `"`), ",")...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name, "*?!#") })
}
