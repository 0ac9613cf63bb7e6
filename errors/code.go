package errors

// A Code is the stable label of a failure: the `code` field of the JSON output.
type Code string

// Labels for a command that ran and found a problem. They exit 1.
const (
	Collision       Code = "merge.collision_failure"
	TextualConflict Code = "merge.textual_conflict"
	MergeAborted    Code = "merge.merge_aborted"
	Reverification  Code = "merge.reverification_failure"
	ReviewRequired  Code = "merge.review_required"
	ApplyRequired   Code = "merge.apply_required"
	ApprovalRefused Code = "merge.approval_refused"
	VerifyFailed    Code = "merge.verify_failure"
	SetupIncomplete Code = "merge.setup_incomplete"
	ProbeFailed     Code = "merge.probe_failure"
	AuditFailed     Code = "merge.audit_failure"
	PushRefused     Code = "merge.push_refused"

	ProbeConfigChanged Code = "merge.probe_config_changed"
	ProbeTreeDiffers   Code = "merge.probe_tree_differs"

	RenameInvalid Code = "rename.validation_failure"
	RenameApply   Code = "rename.apply_failure"

	LintRead       Code = "linter.read_failure"
	LintIndex      Code = "linter.referential_integrity.index_failure"
	LintResolution Code = "linter.referential_integrity.resolution_failure"
	LintShape      Code = "linter.graph_shape.check_failure"
	Extraction     Code = "graph.extraction_failure"
)

// Labels of a command that could not run. They exit 2, and are never a pass.
const (
	Usage           Code = "ah.usage"
	BadConfig       Code = "ah.bad_config"
	BadPackage      Code = "merge.bad_package"
	LimitExceeded   Code = "ah.limit_exceeded"
	FileAccess      Code = "ah.file_access"
	Interrupted     Code = "ah.interrupted"
	Unexpected      Code = "ah.unexpected"
	GitUnusable     Code = "git.unusable"
	GitFailed       Code = "git.command_failed"
	NoRepository    Code = "git.no_repository"
	UnknownRevision Code = "git.unknown_revision"
	NoAncestor      Code = "git.no_common_ancestor"
	ShallowClone    Code = "git.shallow_clone"
	NoIdentity      Code = "git.no_identity"
	Octopus         Code = "git.octopus_merge"
	VendorRefused   Code = "vendor.refused"
)

// The exit codes of every command.
const (
	ExitOK        = 0 // the command ran and passed
	ExitRejected  = 1 // the command ran and found a problem
	ExitCannotRun = 2 // the command could not run
)

// Exit returns the process exit code that goes with the label.
func (c Code) Exit() int {
	switch c {
	case Collision, TextualConflict, MergeAborted, Reverification, ReviewRequired, ApplyRequired,
		ApprovalRefused, VerifyFailed, SetupIncomplete, ProbeFailed, AuditFailed, RenameInvalid, RenameApply,
		ProbeConfigChanged, ProbeTreeDiffers, PushRefused,
		LintRead, LintIndex, LintResolution, LintShape, Extraction:
		return ExitRejected
	default:
		return ExitCannotRun
	}
}
