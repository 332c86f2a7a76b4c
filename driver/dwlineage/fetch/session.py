"""A session on a report server: it waits when told to, is renewed when it ends, and is closed."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, NamedTuple, Self

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from dwlineage.addresses import web_address
from dwlineage.errors import LineageError, UsageError
from dwlineage.scan.secrets import without_secrets

TIMEOUT = 120  # seconds, for each answer
MAX_RETRIES = 5
# A server holds what a session has opened until the session ends.
REPORTS_PER_SESSION = 50


class Login(NamedTuple):
    url: str
    user: str
    password: str
    is_ldap: bool = False


class RefusedError(Exception):
    """One request failed. It costs what it asked for, and no more."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class Session(ABC):
    token_header: str

    def __init__(self, login: Login) -> None:
        address = web_address(
            login.url, "the address must start with https:// or http:// and name a server"
        )
        if "@" in address.netloc:
            raise UsageError("give the user with --user, and no password in the address")
        self.login, self._reports = login, 0
        self._http = requests.Session()
        retry = Retry(
            MAX_RETRIES,
            connect=1,
            read=1,
            allowed_methods=None,
            status_forcelist=(429, 502, 503, 504),
            backoff_factor=1,
            raise_on_status=False,
        )
        self._http.mount(f"{address.scheme}://", HTTPAdapter(max_retries=retry))

    @abstractmethod
    def _log_on(self) -> requests.Response:
        """The answer has the token in a header."""

    @abstractmethod
    def _log_off(self) -> None: ...

    @abstractmethod
    def _reason_in(self, refusal: requests.Response) -> str: ...

    def __enter__(self) -> Self:
        self._open()
        return self

    def __exit__(self, *_: object) -> None:
        self._close()
        self._http.close()

    def _open(self) -> None:
        try:
            token = self._log_on().headers.get(self.token_header)
        except RefusedError as error:
            raise LineageError(f"cannot log on to {self.login.url}: {error}") from None
        if not token:
            raise LineageError(f"cannot log on to {self.login.url}: the answer holds no token")
        self._http.headers[self.token_header] = token

    def _close(self) -> None:
        if self.token_header in self._http.headers:
            with suppress(RefusedError):  # It may have ended already.
                self._log_off()
            del self._http.headers[self.token_header]
            self._http.cookies.clear()

    def _renew(self) -> None:
        self._close()
        self._open()

    def begin_report(self) -> None:
        if self._reports and not self._reports % REPORTS_PER_SESSION:
            self._renew()
        self._reports += 1

    def ask(self, method: str, path: str, **options: Any) -> requests.Response:
        """If the session has ended or the server does not answer, it logs on and asks again. So a
        server that is down ends the command, and does not fail each report in turn."""
        try:
            return self._send(method, path, **options)
        except RefusedError as error:
            if error.status not in (None, 401):
                raise
        self._renew()
        return self._send(method, path, **options)

    def _send(self, method: str, path: str, **options: Any) -> requests.Response:
        url = f"{self.login.url.rstrip('/')}/{path}"
        try:  # A redirect would take the password or token elsewhere.
            answer = self._http.request(
                method, url, timeout=TIMEOUT, allow_redirects=False, **options
            )
        except requests.RequestException as error:
            raise RefusedError(f"no answer: {_first_cause(error)}") from None
        if answer.status_code >= 300:
            said = without_secrets(" ".join(self._reason_in(answer).split()))[:300]
            said = said.replace(self.login.password, "***") if self.login.password else said
            reason = f"HTTP {answer.status_code}: {said or answer.reason}"
            raise RefusedError(reason, answer.status_code)
        return answer


def _first_cause(error: BaseException) -> BaseException:
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return error
