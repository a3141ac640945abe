"""Sockets and protocols: HTTP, WebSocket, MCP and stdio."""
