package acl

import (
	"errors"
	"strings"

	"goredis/internal/words"
)

// The reasons for rejecting a rule.
var (
	errSyntax        = errors.New("Syntax error")
	errUnknownName   = errors.New("Unknown command or category name in ACL")
	errSubcommandArg = errors.New("Allowing first-arg of a subcommand is not supported")
	errNoPassword    = errors.New("The password you are trying to remove from the user does not exist")
	errBadHash       = errors.New("The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters")
	errAfterAllKeys  = errors.New("Adding a pattern after the * pattern (or the 'allkeys' flag) is not valid and does not " +
		"have any effect. Try 'resetkeys' to start with an empty list of patterns")
	errAfterAllChannels = errors.New("Adding a pattern after the * pattern (or the 'allchannels' flag) is not valid and does not " +
		"have any effect. Try 'resetchannels' to start with an empty list of channels")
	errUnmatched = errors.New("Unmatched parenthesis in selector definition")
	errBadName   = errors.New("Usernames can't contain spaces or null characters")
)

// ruleError is a rejected rule. The rule may hold a password, so it is quoted only to its sender.
type ruleError struct {
	rule  string
	cause error
}

func (e ruleError) Error() string {
	if errors.Is(e.cause, errUnmatched) {
		return "Unmatched parenthesis in acl selector starting at '" + e.rule + "'."
	}
	return "Error in ACL SETUSER modifier '" + e.rule + "': " + e.cause.Error()
}

// discreet words an error for a log or for someone who has not seen the rule.
func discreet(err error) error {
	e, isRule := errors.AsType[ruleError](err)
	switch {
	case !isRule:
		return err
	case errors.Is(e.cause, errUnknownName) && e.rule[0] != '(':
		return errors.New("Error in applying operation '" + e.rule + "': " + e.cause.Error())
	}
	return e.cause
}

// joinSelectors makes one rule of each selector that is spread over several words.
func joinSelectors(words []string) ([]string, error) {
	var rules []string
	for i := 0; i < len(words); i++ {
		start := i
		for strings.HasPrefix(words[start], "(") && !strings.HasSuffix(words[i], ")") {
			if i++; i == len(words) {
				return nil, ruleError{words[start], errUnmatched}
			}
		}
		rules = append(rules, strings.Join(words[start:i+1], " "))
	}
	return rules, nil
}

const spaces = " \t\n\v\f\r\x00"

func hasSpaces(text string) bool { return strings.ContainsAny(text, spaces) }

// fields splits at ASCII spaces only, since a pattern may hold any other byte.
func fields(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(spaces, r) })
}

// lower folds ASCII letters only, as commands are matched.
func lower(text string) string { return string(words.AppendLower(nil, []byte(text))) }
