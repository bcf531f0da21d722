package command

import "slices"

// Shown returns a request as logs and monitors may show it. That is args itself,
// unless the command can carry secrets.
func (c *Command) Shown(args [][]byte) [][]byte {
	if c.Spec.Redact != nil {
		args = slices.Clone(args)
		c.Spec.Redact(args)
	}
	return args
}

// Hide replaces arguments with a placeholder.
func Hide(args [][]byte) {
	for i := range args {
		args[i] = []byte("(redacted)")
	}
}

// RedactFrom is the [Spec.Redact] that hides the arguments from index on.
func RedactFrom(index int) func(args [][]byte) {
	return func(args [][]byte) { Hide(args[min(index, len(args)):]) }
}

// RedactAfter is the [Spec.Redact] that seeks keywords from index on, and hides
// so many arguments after each. It does not depend on the request being valid.
func RedactAfter(index int, secrets map[string]int) func(args [][]byte) {
	return func(args [][]byte) {
		hidden := 0
		for i := index; i < len(args); i++ {
			arg := args[i]
			if hidden > 0 {
				Hide(args[i : i+1])
				hidden--
			}
			for keyword, count := range secrets {
				if Is(arg, keyword) {
					hidden = max(hidden, count)
				}
			}
		}
	}
}
