// Package mcp holds both ends of the Model Context Protocol: server is what clients are offered,
// and broker is the client of other servers.
package mcp
