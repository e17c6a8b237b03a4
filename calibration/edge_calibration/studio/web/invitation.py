"""The link that opens the studio, as text and as a QR code."""

import io
import ipaddress
import secrets
import sys

import click
import ifaddr
import segno

from edge_runtime.preview.web_server import is_loopback, page_url


def new_token() -> str:
    return secrets.token_urlsafe(16)


def invite(address: str, port: int, token: str) -> None:
    """This bypasses the log, which hides tokens."""
    hosts = _reachable_at(address)
    links = [f"{page_url(host, port)}?token={token}" for host in hosts]
    lines = [f"The studio is at {links[0]}", *(f"and at {link}" for link in links[1:])]
    if is_loopback(hosts[0]):
        lines.append("To open it from a phone, join a network and add --host 0.0.0.0.")
    else:
        lines += [_qr_code(links[0]), "Anyone with this link can see the camera, until you stop."]
    click.echo("\n".join(lines), err=True)


def _reachable_at(address: str) -> list[str]:
    """The likeliest first: homes use 192.168 and 10, and containers 172."""
    if not ipaddress.ip_address(address).is_unspecified:
        return [address]
    own = [one.ip for adapter in ifaddr.get_adapters() for one in adapter.ips]
    if ":" in address:
        found = [ip[0] for ip in own if isinstance(ip, tuple)]
    else:
        found = [ip for ip in own if isinstance(ip, str)]
    usable = [ip for ip in found if not ipaddress.ip_address(ip).is_link_local]
    return sorted(
        usable or ["localhost"],
        key=lambda ip: (is_loopback(ip), not ip.startswith("192.168."), not ip.startswith("10.")),
    )


def _qr_code(link: str) -> str:
    """Its colours are set, since a scanner wants dark on light whatever the terminal's theme."""
    text, compact = io.StringIO(), sys.stderr.encoding.casefold() == "utf-8"
    segno.make_qr(link).terminal(text, compact=compact)
    lines = text.getvalue().splitlines()
    return "\n".join(click.style(line, "bright_white", "black") for line in lines)
