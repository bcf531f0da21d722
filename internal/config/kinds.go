package config

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"goredis/internal/number"
)

// Text declares a setting of one word, which may hold spaces, with its own syntax.
// Set must accept whatever get returns.
func (r *Registry) Text(name string, get func() string, set func(value string) error) *Setting {
	return r.declare(&Setting{name: name, get: get, set: func(words []string) error { return set(words[0]) }})
}

// Custom declares a setting whose value is a list of words; an empty value is
// no words. Set must accept the words of whatever get returns.
func (r *Registry) Custom(name string, get func() string, set func(words []string) error) *Setting {
	return r.declare(&Setting{name: name, get: get, set: set, manyWords: true})
}

// Directive declares a line that only files and flags can give, any number of
// times, such as "user" or "rename-command".
func (r *Registry) Directive(name string, run func(words []string) error) *Setting {
	return r.declare(&Setting{name: name, set: run})
}

// String declares a setting that takes any text.
func (r *Registry) String(name string, v *string) *Setting {
	return r.Text(name, func() string { return *v }, func(value string) error {
		*v = value
		return nil
	})
}

// Bool declares a setting that is "yes" or "no".
func (r *Registry) Bool(name string, v *bool) *Setting {
	get := func() string {
		if *v {
			return "yes"
		}
		return "no"
	}
	return r.Text(name, get, func(value string) error {
		yes := strings.EqualFold(value, "yes")
		if !yes && !strings.EqualFold(value, "no") {
			return errors.New("argument must be 'yes' or 'no'")
		}
		*v = yes
		return nil
	})
}

// Enum declares a setting that takes one of names. The variable v points to is
// of any string type, and holds the name, or any integer type, and holds its index.
func (r *Registry) Enum(name string, v any, names ...string) *Setting {
	variable := reflect.ValueOf(v).Elem()
	isString := variable.Kind() == reflect.String
	get := func() string {
		if isString {
			return variable.String()
		}
		return names[variable.Convert(reflect.TypeFor[int]()).Int()]
	}
	return r.Text(name, get, func(value string) error {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, value) })
		switch {
		case i < 0:
			return errors.New("argument(s) must be one of the following: " + strings.Join(names, ", "))
		case isString:
			variable.SetString(names[i])
		default:
			variable.Set(reflect.ValueOf(i).Convert(variable.Type()))
		}
		return nil
	})
}

// Int declares an integer setting between lowest and highest inclusive.
func (r *Registry) Int(name string, v *int, lowest, highest int) *Setting {
	return r.bounded(name, v, lowest, highest, ParseInt)
}

// Bytes is [Registry.Int] for a size, which may carry a unit. See [ParseBytes].
func (r *Registry) Bytes(name string, v *int, lowest, highest int) *Setting {
	return r.bounded(name, v, lowest, highest, ParseBytes).
		RewriteAs(func() [][]string { return [][]string{{formatBytes(*v)}} })
}

func (r *Registry) bounded(name string, v *int, lowest, highest int, parse func(string) (int, error)) *Setting {
	return r.Text(name, func() string { return strconv.Itoa(*v) }, func(value string) error {
		n, err := parse(value)
		if err != nil {
			return err
		}
		if n < lowest || n > highest {
			return fmt.Errorf("argument must be between %d and %d inclusive", lowest, highest)
		}
		*v = n
		return nil
	})
}

// ParseInt reads an integer in its canonical form: no plus sign or leading zero.
func ParseInt(value string) (int, error) {
	n, ok := number.ParseInt([]byte(value))
	if !ok {
		return 0, errors.New("argument couldn't be parsed into an integer")
	}
	return int(n), nil
}

// ParseBytes reads a size such as "512", "1k" (1000) or "2GB" (2<<30).
// As in Redis, no digits mean zero and a size that overflows is the largest one.
func ParseBytes(value string) (int, error) {
	suffix := strings.TrimLeft(value, "0123456789")
	unit, known := map[string]int{
		"": 1, "b": 1, "k": 1e3, "m": 1e6, "g": 1e9, "kb": 1 << 10, "mb": 1 << 20, "gb": 1 << 30,
	}[strings.ToLower(suffix)]
	if !known {
		return 0, errors.New("argument must be a memory value")
	}
	n, err := strconv.Atoi("0" + strings.TrimSuffix(value, suffix))
	if err == nil && n <= math.MaxInt/unit {
		return n * unit, nil
	}
	return math.MaxInt, nil
}

// formatBytes writes n in the largest unit that divides it.
func formatBytes(n int) string {
	suffix := ""
	for _, next := range []string{"kb", "mb", "gb"} {
		if n == 0 || n%1024 != 0 {
			break
		}
		n, suffix = n/1024, next
	}
	return strconv.Itoa(n) + suffix
}
