"""Debian's proxies, run on the shipped files with only names, ports and certificate paths changed."""

import socket
import ssl
from contextlib import suppress

import trustme

from tests.commands.script import ROOT
from tests.support.waiting import wait_until


class Certificate:
    def __init__(self, folder, name="localhost", **validity):
        authority = trustme.CA()
        issued = authority.issue_cert(name, **validity)
        self.authority, self.file = folder / "authority.pem", folder / "server.pem"
        authority.cert_pem.write_to_path(self.authority)
        issued.private_key_and_cert_chain_pem.write_to_path(self.file)

    @property
    def endpoint(self):
        return f"ssl:0:interface=127.0.0.1:privateKey={self.file}:certKey={self.file}"

    def socket_options(self):
        """For a fake browser. Its client reads in one thread while it writes in another, and now and then
        loses a write while it is reading the session tickets that TLS 1.3 sends after the handshake."""
        context = ssl.create_default_context(cafile=self.authority)
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        return {"ssl": context}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def shipped(name, replacements):
    text = (ROOT / "deploy" / name).read_text()
    for old, new in replacements.items():
        assert old in text, f"deploy/{name} has no {old!r}"
        text = text.replace(old, new)
    return text


def start_caddy(shell, certificate, port, upstream, prefix=""):
    site = shipped(
        "Caddyfile",
        {
            "relay.example.com {": f"localhost:{port} {{\nbind 127.0.0.1\n"
            f"tls {certificate.file} {certificate.file}",
            "127.0.0.1:17833": f"127.0.0.1:{upstream}",
            **(
                {"\thandle {": "", "# redir": "redir", "# handle_path": "handle_path", "/bbridge": prefix}
                if prefix
                else {}
            ),
        },
    )
    (shell.home / "Caddyfile").write_text("{\nadmin off\nauto_https off\n}\n" + site)
    return listening(shell.start("caddy", "run", "--config", "Caddyfile"), port)


def start_nginx(shell, certificate, port, upstream, prefix="", changes=None):
    live = "/etc/letsencrypt/live/relay.example.com"
    site = shipped(
        "nginx.conf",
        {
            "listen 443": f"listen 127.0.0.1:{port}",
            "listen [::]:443": f"listen [::1]:{port}",
            f"{live}/fullchain.pem": str(certificate.file),
            f"{live}/privkey.pem": str(certificate.file),
            "relay.example.com": "localhost",
            "127.0.0.1:17833": f"127.0.0.1:{upstream}",
            "  location / {": f"  location {prefix}/ {{",
            **(changes or {}),
        },
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};\n" for kind in kinds)
    (shell.home / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
        f"http {{\naccess_log off;\n{folders}{site}}}\n"
    )
    return listening(shell.start("nginx", "-p", shell.home, "-e", "stderr", "-c", "nginx.conf"), port)


def start_haproxy(shell, certificate, port, upstreams):
    config = shipped(
        "haproxy.cfg",
        {
            "bind :443": f"bind 127.0.0.1:{port}",
            "/etc/haproxy/relay.example.com.pem": str(certificate.file),
            "maxconn 30000": "maxconn 200",  # It asks for two descriptors each, at start.
            **{f"10.0.0.1{index}:17833": f"127.0.0.1:{relay}" for index, relay in enumerate(upstreams)},
        },
    )
    (shell.home / "haproxy.cfg").write_text(config)
    return listening(shell.start("haproxy", "-db", "-f", "haproxy.cfg"), port)


def listening(running, port):
    def accepts():
        assert running.process.poll() is None, running.output
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True

    wait_until(accepts, f"port {port} to open", timeout=30)
    return running
