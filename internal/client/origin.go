package client

import "net/netip"

// IsLocal reports whether the client is connected by loopback or a Unix socket.
func (c *Client) IsLocal() bool {
	addr, err := netip.ParseAddrPort(c.Addr)
	return c.Is(UnixSocket) || err == nil && addr.Addr().Unmap().IsLoopback()
}
