"""Addresses, which may hold a password in their login, their path or their query."""

import re
from urllib.parse import SplitResult, urlsplit

from edge_runtime.support.errors import GestureError

_ADDRESS = re.compile(
    r"""
    (?P<scheme> \b[a-z][a-z0-9]+:// | \b(?:rtsp|http|mqtt)s?(?::[/\\]+|//) )
    (?P<rest> (?:[^\s:]*:(?!\s).*@)? \S*? )  # A password may hold anything, even a space.
    (?= [.,:;)\]'"`]* (?:\s|$) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HOST = re.compile(r"(\[[0-9a-f:.]*\]|[\w.-]*)(:\d{1,5}$)?", re.IGNORECASE)
_SECRETS_WITHOUT_A_SCHEME = (
    r"(?<=:)(?<!\b[a-z]:(?=[/\\]))(?!\s|//).*(?=@)",  # me:SECRET@host, but not C:\me@home
    r"(?<![^\s('])[^\s(':]+(?=@(\d+\.){3}\d)",  # The end of a password that a shell split.
    r"(?<=[?&]) \w+= \S*[^\s.,:;)'\"]",
    r"(?:(?<=password=)|(?<=passwd=)|(?<=pass=)|(?<=pwd=)|(?<=token=)) \S*[^\s.,:;)'\"]",
)


def is_url(text: str) -> bool:
    return "://" in text


def masked(text: str) -> str:
    """`text` without the secrets of any address in it, even of one that is mistyped.

    Every log line and error message of the command line passes through here.
    """
    text = _ADDRESS.sub(lambda found: found["scheme"] + _public_part(found["rest"]), text)
    for secret in _SECRETS_WITHOUT_A_SCHEME:
        text = re.sub(secret, "...", text, flags=re.IGNORECASE | re.VERBOSE)
    return text


def public_name(url: str) -> str:
    """The scheme and the host, which are all that may be shown of `url`."""
    scheme, _, rest = url.partition("://")
    return masked(f"{scheme}://{_public_part(rest).rstrip('/')}")


def split_url(url: str, *schemes: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        if parts.scheme in schemes and host and parts.port != 0 and " " not in url:
            return parts
    except ValueError:
        pass
    raise GestureError(
        f"the address must look like {schemes[0]}://HOST, with {' or '.join(schemes)} first. "
        "In a password, write / as %2F, # as %23, ? as %3F and a space as %20."
    )


def _public_part(rest: str) -> str:
    """Of what follows an address's scheme."""
    authority = re.split(r"[/?#]", rest, maxsplit=1)[0]
    path = rest[len(authority) :]
    # An @ further on means a password with a slash in it, and no telling where that ends.
    host = None if "@" in path else _HOST.match(authority.rpartition("@")[2])
    return host[0] + ("/" if path == "/" else "") if host else "..."
