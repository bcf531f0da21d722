package admin

import "goredis/internal/client"

// Access says who may use a dangerous feature.
type Access int

// The values of enable-debug-command and enable-protected-configs.
const (
	Nobody Access = iota
	Anybody
	LocalClients
)

// AccessNames are the settings' words for the values.
var AccessNames = []string{"no", "yes", "local"}

// Allows reports whether a client may use the feature.
func (a Access) Allows(c *client.Client) bool {
	return a == Anybody || a == LocalClients && c.IsLocal()
}
