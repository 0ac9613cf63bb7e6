package speckit

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
)

// activeFile is where Spec Kit notes, within a project, the feature that is being worked on.
const activeFile = ".specify/feature.json"

// StaleActiveFeature returns a warning if Spec Kit's note of the current feature
// names a folder that moves, and otherwise "". Git usually ignores that file, so no
// repair reaches it. read returns a file of the work tree that the move leaves as it is.
func StaleActiveFeature(from, to string, read func(file string) ([]byte, error)) string {
	if featureOf(from+"/") != from {
		return ""
	}
	for project := from; project != "."; {
		project = path.Dir(project)
		file := path.Join(project, activeFile)
		data, err := read(file)
		var active struct {
			Folder string `json:"feature_directory"`
		}
		if err != nil || json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &active) != nil {
			continue
		}
		// The folder is relative to the project, or else absolute.
		was, now := strings.TrimPrefix(from, project+"/"), strings.TrimPrefix(to, project+"/")
		if folder := path.Clean(strings.ReplaceAll(active.Folder, `\`, "/")); strings.HasSuffix("/"+folder, "/"+was) {
			return fmt.Sprintf("%s names %s; once that has moved, set feature_directory there to %s, or Spec Kit will create the old folder again", file, was, now)
		}
	}
	return ""
}
