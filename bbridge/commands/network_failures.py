"""Why a request got no answer, in words that name the fix."""

import ssl

from twisted.internet import error as network
from twisted.internet.defer import CancelledError
from twisted.web.client import RequestTransmissionFailed, ResponseFailed

from bbridge.core.gateway_address import Address

NETWORK_ERRORS = (
    CancelledError,
    RequestTransmissionFailed,
    ResponseFailed,
    network.ConnectError,
    network.ConnectingCancelledError,
    network.DNSLookupError,
)


def explain(error: Exception, address: Address, waited: float | None, is_call: bool) -> str:
    """`waited` is the time limit, if that is what ended the request."""
    start = f"cannot reach the gateway at {address.http_url}:"
    causes = [reason.value for reason in getattr(error, "reasons", [])]
    unknown = " The call may or may not have been carried out." if is_call and causes else ""
    if waited is not None:
        # A plain HTTP server may take a TLS greeting for the start of a request, and wait for the rest.
        hint = " If that port has no TLS, use http://." if address.secure else ""
        return f"{start} no answer in {waited:g} s. Check for a firewall, or raise --timeout.{hint}{unknown}"
    if isinstance(error, network.ConnectionRefusedError):
        return f"{start} nothing listens there. Start it with `bbridge serve`, or correct --url."
    if isinstance(error, network.DNSLookupError):
        return f"{start} the name {address.host} does not resolve. Correct --url."
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        return (
            f"{start} its certificate is expired, for another name, or from an unknown authority. Give the "
            f"server a valid one for {address.host}; to trust a private authority, set SSL_CERT_FILE."
        )
    if any(isinstance(cause, ssl.SSLError) for cause in causes):
        return f"{start} the TLS handshake failed. If that port serves plain HTTP, use http://."
    if causes:
        hint = "" if address.secure else " If that port serves TLS, use https://."
        return f"{start} the connection closed without an answer.{hint}{unknown}"
    return f"{start} {str(error).rstrip('.')}. Check the network and --url."
