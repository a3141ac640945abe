"""Measurements that run outside CI: see docs/performance.md and docs/reliability.md."""
