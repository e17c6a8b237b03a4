"""Addresses, which may hold a password in their login, their path or their query."""

import re
from urllib.parse import SplitResult, urlsplit

from edge_runtime.errors import GestureError


def is_url(text: str) -> bool:
    return "://" in text


def public_name(url: str) -> str:
    """The scheme and the host, which are all that may be shown of `url`."""
    scheme, _, rest = url.partition("://")
    authority = re.split(r"[/?#]", rest, maxsplit=1)[0]
    # An @ further on means a password with a slash in it, and no telling where that ends.
    host = "..." if "@" in rest[len(authority) :] else authority.rpartition("@")[2]
    return f"{scheme}://{host}"


def split_url(url: str, *schemes: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0 and " " not in url:
            return parts
    except ValueError:
        pass
    raise GestureError(
        f"the address must look like {schemes[0]}://HOST, with {' or '.join(schemes)} first. "
        "In a password, write / as %2F, # as %23, ? as %3F and a space as %20."
    )
