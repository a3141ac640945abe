"""Why a request got no answer, in words that name the fix."""

import ssl

from twisted.internet import error as network

from bbridge.client.errors import Error
from bbridge.core.gateway_address import Address
from bbridge.transports.http.requests import TimedOut


def unreachable(error: Exception, address: Address, timeout: float, may_have_run: bool) -> Error:
    causes = [reason.value for reason in getattr(error, "reasons", [])]
    cause, hint = _explained(error, causes, address, timeout)
    message = f"cannot reach the gateway at {address.http_url}: {cause}."
    if may_have_run and not any(isinstance(each, ssl.SSLCertVerificationError) for each in causes):
        return Error(
            "unreachable", message, f"{hint} The call may or may not have been carried out.", "unknown"
        )
    return Error("unreachable", message, hint)


def _explained(error: Exception, causes: list[object], address: Address, timeout: float) -> tuple[str, str]:
    if isinstance(error, TimedOut):
        # A plain HTTP server may take a TLS greeting for the start of a request, and wait for the rest.
        scheme = " If that port has no TLS, use http://." if address.secure else ""
        return f"no answer in {timeout:g} s", f"Check for a firewall, or raise --timeout.{scheme}"
    if isinstance(error, network.ConnectionRefusedError):
        return "nothing listens there", "Start it with `bbridge serve`, or correct --url."
    if isinstance(error, network.DNSLookupError):
        return f"the name {address.host} does not resolve", "Correct --url."
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        return (
            "its certificate is expired, for another name, or from an unknown authority",
            f"Give it a valid one for {address.host}; to trust a private authority, set SSL_CERT_FILE.",
        )
    if any(isinstance(cause, ssl.SSLError) for cause in causes):
        return "the TLS handshake failed", "If that port serves plain HTTP, use http://."
    if causes:
        hint = "Check that it still runs." if address.secure else "If that port serves TLS, use https://."
        return "the connection closed without an answer", hint
    return str(error).rstrip("."), "Check the network and --url."
