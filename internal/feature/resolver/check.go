package resolver

import "ah/specgraph/layout"

// A checkReply is the answer to the check operation.
type checkReply struct {
	Version   int           `json:"version"`
	Operation string        `json:"operation"`
	Resolver  string        `json:"resolver"`
	Files     []checkedFile `json:"files"`
}

type checkedFile struct {
	Path   string `json:"path"`
	OK     bool   `json:"ok"`
	Reason string `json:"reason"`
	// Syntax is "checked" for a file that was parsed, "none" where there is no
	// text to parse, and otherwise "unchecked".
	Syntax string `json:"syntax"`
}

// checkResolution validates the submitted files in order, and then lists the
// conflicts that the resolution omits.
func checkResolution(req *Request) checkReply {
	reply := checkReply{Version: Version, Operation: checkOperation, Resolver: Name}
	conflicts, answered := byPath(req.Files), map[string]bool{}
	for _, r := range req.Resolution {
		verdict := checkedFile{Path: r.Path, Syntax: "unchecked"}
		switch f, asked := conflicts[r.Path]; {
		case !asked && len(req.Files) > 0:
			verdict.Reason = "it is not among the conflicts"
		case answered[r.Path]:
			verdict.Reason = "it is named twice"
		default:
			f.Path = r.Path
			verdict = checkFile(f, r, req.Limits.MaxFileBytes)
		}
		answered[r.Path] = true
		reply.Files = append(reply.Files, verdict)
	}
	for _, f := range req.Files {
		if !answered[f.Path] {
			reply.Files = append(reply.Files, checkedFile{Path: f.Path, Reason: "the resolution leaves it out", Syntax: "none"})
		}
	}
	return reply
}

func checkFile(f File, r Resolution, maxFileBytes int64) checkedFile {
	verdict := checkedFile{Path: r.Path, Syntax: "unchecked"}
	validate := r.validate
	if r.Mode == symlinkMode {
		validate = r.validateSymlink
	}
	err := validate(f, maxFileBytes)
	if r.Action == Delete || r.Mode == symlinkMode {
		verdict.Syntax = "none"
	} else if err == nil {
		var reader *layout.Layout
		var checked bool
		if reader, err = layout.ForFile(layout.Options{}, f.Path); err == nil {
			checked, err = checkSyntax(reader, f, r)
		}
		if checked {
			verdict.Syntax = "checked"
		}
	}
	if verdict.OK = err == nil; err != nil {
		verdict.Reason = err.Error()
	}
	return verdict
}
