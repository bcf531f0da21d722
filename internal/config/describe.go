package config

import "slices"

// Description is what the reference page says of a setting.
type Description struct {
	Name    string
	Aliases []string
	Default string
	// Changeable settings take CONFIG SET; Protected ones only where that is enabled.
	Changeable, Protected bool
	// Inert settings are accepted and have no effect. Foreign ones that are not inert refuse other values.
	Inert, Foreign bool
}

// Describe returns every setting, ordered by name.
func (r *Registry) Describe() []Description {
	var all []Description
	for _, s := range r.settings() {
		d := Description{
			Name: s.name, Default: s.initial, Changeable: s.get != nil && !s.immutable,
			Protected: s.protected, Inert: s.inert, Foreign: s.foreign,
		}
		for name, other := range r.byName {
			if other == s && name != s.name {
				d.Aliases = append(d.Aliases, name)
			}
		}
		slices.Sort(d.Aliases)
		all = append(all, d)
	}
	return all
}
