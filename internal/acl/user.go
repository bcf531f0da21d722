package acl

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"

	"goredis/internal/command"
	"goredis/internal/words"
)

// User is a name's passwords and permissions. It never changes: rules make a new one.
type User struct {
	Name string
	// Hashes are the passwords' SHA-256, in hexadecimal.
	Hashes []string
	// Selectors start with the user's own, which is written without parentheses.
	Selectors []Selector

	enabled, anyPassword bool
	// Payloads are always checked here; this is only kept for files shared with Redis.
	skipsSanitizing bool
}

// language is what the meaning of rules depends on.
type language struct {
	table *command.Table
	// allChannels is acl-pubsub-default: whether a new selector has every channel.
	allChannels bool
}

func (l language) newSelector() Selector { return Selector{channels: patterns{all: l.allChannels}} }

func (l language) newUser(name string) *User {
	return &User{Name: name, Selectors: []Selector{l.newSelector()}}
}

// amend returns a copy of a user with rules applied.
func (l language) amend(old *User, words []string) (*User, error) {
	if old.Name == "" || hasSpaces(old.Name) {
		return nil, errBadName
	}
	rules, err := joinSelectors(words)
	if err != nil {
		return nil, err
	}
	u := *old
	u.Hashes, u.Selectors = slices.Clone(old.Hashes), slices.Clone(old.Selectors)
	u.Selectors[0] = old.Selectors[0].clone() // no rule changes the others
	for _, rule := range rules {
		if err := l.apply(&u, rule); err != nil {
			return nil, ruleError{rule, err}
		}
	}
	return &u, nil
}

func (l language) apply(u *User, rule string) error {
	switch word := lower(rule); {
	case word == "":
	case word == "on" || word == "off":
		u.enabled = word == "on"
	case word == "sanitize-payload" || word == "skip-sanitize-payload":
		u.skipsSanitizing = word != "sanitize-payload"
	case word == "nopass" || word == "resetpass":
		u.anyPassword, u.Hashes = word == "nopass", nil
	case word == "clearselectors":
		u.Selectors = u.Selectors[:1]
	case word == "reset":
		*u = *l.newUser(u.Name)
	case word[0] == '>' || word[0] == '<':
		return u.changePassword(hash([]byte(rule[1:])), word[0] == '>')
	case word[0] == '#' || word[0] == '!':
		return u.changePassword(rule[1:], word[0] == '#')
	case word[0] == '(' && word[len(word)-1] == ')':
		return l.addSelector(u, rule[1:len(rule)-1])
	default:
		return u.Selectors[0].apply(l.table, rule)
	}
	return nil
}

func (l language) addSelector(u *User, text string) error {
	rules, err := words.SplitString(text)
	if err != nil {
		return errSyntax
	}
	s := l.newSelector()
	for _, rule := range rules {
		if err := s.apply(l.table, rule); err != nil {
			return err
		}
		// Once saved, such a rule would read back as something else.
		if strings.HasSuffix(rule, ")") || strings.ContainsAny(rule, `"'`) {
			return errSyntax
		}
	}
	u.Selectors = append(u.Selectors, s)
	return nil
}

func hash(password []byte) string {
	sum := sha256.Sum256(password)
	return hex.EncodeToString(sum[:])
}

func (u *User) changePassword(hash string, add bool) error {
	place := slices.Index(u.Hashes, hash)
	switch {
	case len(hash) != 2*sha256.Size || strings.Trim(hash, "0123456789abcdef") != "":
		return errBadHash
	case add && place < 0:
		u.anyPassword, u.Hashes = false, append(u.Hashes, hash)
	case !add && place < 0:
		return errNoPassword
	case !add:
		u.Hashes = slices.Delete(u.Hashes, place, place+1)
	}
	return nil
}

func (u *User) accepts(password []byte) bool {
	given := []byte(hash(password))
	return u.enabled && (u.anyPassword ||
		slices.ContainsFunc(u.Hashes, func(known string) bool { return subtle.ConstantTimeCompare(given, []byte(known)) == 1 }))
}

// Flags returns the rules for the user's switches.
func (u *User) Flags() []string {
	flags := []string{"off"}
	if u.enabled {
		flags[0] = "on"
	}
	if u.anyPassword {
		flags = append(flags, "nopass")
	}
	if u.skipsSanitizing {
		return append(flags, "skip-sanitize-payload")
	}
	return append(flags, "sanitize-payload")
}

// String returns the line that declares the user in a file.
func (u *User) String() string {
	parts := append([]string{"user", u.Name}, u.Flags()...)
	for _, hash := range u.Hashes {
		parts = append(parts, "#"+hash)
	}
	parts = append(parts, u.Selectors[0].describe())
	for _, s := range u.Selectors[1:] {
		parts = append(parts, "("+s.describe()+")")
	}
	return strings.Join(parts, " ")
}
