"""--metrics: Prometheus metrics. No label holds a browser id, a name or an address."""

from collections.abc import Iterator, Sequence

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.process_collector import ProcessCollector
from twisted.web.resource import Resource
from twisted.web.server import Request

from bbridge.core.errors import HINTS
from bbridge.tools.catalog import TOOLS
from bbridge.tools.pipeline import CallRecord
from bbridge.transports.http.access import Gatekeeper

_BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 50)
_OUTCOMES = {"ok", "cancelled", *HINTS}


class Metrics(Resource):
    isLeaf = True

    def __init__(self, gates: Sequence[Gatekeeper]) -> None:
        super().__init__()
        self._gates = gates
        self._registry = registry = CollectorRegistry()
        self._calls = Counter(
            "bbridge_calls", "Tool calls.", ["service", "tool", "outcome"], registry=registry
        )
        self._seconds = Histogram(
            "bbridge_call_seconds", "How long calls took.", ["service"], buckets=_BUCKETS, registry=registry
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def observe(self, record: CallRecord) -> None:
        # Agents choose the tool's name and browsers the outcome; only known ones may make a series.
        tool = record.tool if record.tool in TOOLS else "unknown"
        self._calls.labels(
            record.service, tool, record.outcome if record.outcome in _OUTCOMES else "other"
        ).inc()
        self._seconds.labels(record.service).observe(record.seconds)

    def collect(self) -> Iterator[Metric]:
        browsers = GaugeMetricFamily("bbridge_browsers", "Browsers online.", labels=["service"])
        calls = GaugeMetricFamily(
            "bbridge_calls_in_flight", "Calls that await a browser.", labels=["service"]
        )
        anonymous = GaugeMetricFamily(
            "bbridge_unauthenticated_connections", "Connections that have shown no token.", labels=["service"]
        )
        via = GaugeMetricFamily(
            "bbridge_via_sockets", "Sockets of --via at a relay.", labels=["service", "role", "state"]
        )
        refusals = CounterMetricFamily(
            "bbridge_refusals", "Refusals, by HTTP status or close code.", labels=["service", "code"]
        )
        for gate in self._gates:
            service, links = gate.board.name, list(gate.board.slots)
            browsers.add_metric([service], len(links))
            calls.add_metric([service], sum(link.calls_in_flight for link in links))
            anonymous.add_metric([service], len(gate.anonymous))
            peers = [(peer.role, "matched" if peer.partner else "waiting") for peer in gate.board.matcher]
            for labels in set(peers):
                via.add_metric([service, *labels], peers.count(labels))
            for code, count in gate.board.refusals.items():
                refusals.add_metric([service, code], count)
        yield from (browsers, calls, anonymous, via, refusals)

    def render_GET(self, request: Request) -> bytes:
        request.setHeader("Content-Type", CONTENT_TYPE_LATEST)
        return generate_latest(self._registry)
