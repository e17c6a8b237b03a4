"""The login in a camera's address, by Basic or Digest authentication. RTSP took both from HTTP."""

import base64
from email.message import Message
from urllib.parse import unquote, urlsplit
from urllib.request import (
    HTTPDigestAuthHandler,
    HTTPPasswordMgrWithDefaultRealm,
    Request,
    parse_http_list,
    parse_keqv_list,
)

from edge_runtime.sources.live import Refusal


class Login:
    """It is given to the address's own host and port, and to no other."""

    def __init__(self, url: str) -> None:
        parts, self._passwords = urlsplit(url), HTTPPasswordMgrWithDefaultRealm()
        host = parts.netloc.rpartition("@")[2]
        self.address = parts._replace(netloc=host, fragment="").geturl()
        """`url` without the login."""
        if parts.username is not None:
            login = unquote(parts.username), unquote(parts.password or "")
            self._passwords.add_password(None, f"{parts.scheme}://{host}/", *login)
        self._digest = HTTPDigestAuthHandler(self._passwords)

    def authorization(self, request: Request, headers: Message) -> str | None:
        """The reply to the `headers` of a 401, or None if there is no login for this request."""
        user, password = self._passwords.find_user_password(None, request.full_url)
        if user is None:
            return None
        challenges = [one.partition(" ") for one in headers.get_all("WWW-Authenticate", ["Basic"])]
        for scheme, _, rest in challenges:
            if scheme.lower() == "digest":
                fields = parse_keqv_list([one for one in parse_http_list(rest) if "=" in one[:-1]])
                if fields.pop("algorithm", "MD5").upper() == "MD5":
                    return f"Digest {self._digest.get_authorization(request, fields)}"
        if any(scheme.lower() == "basic" for scheme, _, _ in challenges):
            return f"Basic {base64.b64encode(f'{user}:{password}'.encode()).decode()}"
        raise Refusal("its kind of login is unknown. Set the camera to Basic or MD5 Digest.")
