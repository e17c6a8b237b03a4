"""How an output checks a server's certificate."""

import ssl
from pathlib import Path

from edge_runtime.support.errors import GestureError


def tls_context(ca_file: Path | None = None) -> ssl.SSLContext:
    """Trusts `ca_file`, or else the system's authorities, and checks the host's name."""
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise GestureError("it holds no certificate. Give the authority's PEM file.") from None
    # Python 3.13 turns this on. It rejects an authority made by a plain `openssl req -x509`,
    # which has no key usage extension.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
