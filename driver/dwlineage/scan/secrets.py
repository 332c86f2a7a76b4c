"""Take passwords out of code before it is stored."""

import re

_LITERAL = r"""(?:'{1,2}[^'\n]*(?:''[^'\n,;) ][^'\n]*)*'{1,2}|"[^"\n]*")"""
_HINTS = ("passw", "pwd", "identified", "logon", "://", "secret", "credentials", "conn", "token")
_PATTERNS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"(\w*(?:password|passwd|pwd|secret\w*|credentials|sas_token)\s*(?::?=>?\s*)?[ne]?)"
        rf"(?<!\w\w)(?P<secret>{_LITERAL})",
        rf"(\bidentified\s+(?:with\s+\w+\s+)?(?:by|as)\s+(?:values\s+)?)(?P<secret>{_LITERAL}|[^\s;']+)",
        r"(\b(?:password|pwd)=)(?P<secret>[^\s;'\"&,)]+)(?=[^'\n]*'(?:[^'\n]*'[^'\n]*')*[^'\n]*$)",
        r"(\b(?:create|modify)\s+user\b[^;]*?\bpassword\s*=\s*)(?P<secret>[^\s;,'\"]+)",
        r"(^[ \t]*\.[ \t]*logon\s+[^,\n]*,)(?P<secret>[^;\n]*)",
        r"(^[ \t]*conn(?:ect)?[ \t]+[^\s/]+/)(?P<secret>[^\s@;]+)",
        r"(^[ \t]*:connect\b.*?\s-P\s*)(?P<secret>\S+)",
        r"(://[^\s/:@']+:)(?P<secret>[^\s/@']+)(?=@)",
    )
    for pattern in ["(?m)" + pattern]
]


def _hidden(found: re.Match[str]) -> str:
    secret = found["secret"]
    quotes = re.match(r"'{1,2}(?!'*$)|\"", secret)
    if secret in ("''", '""'):
        return found[0]
    return f"{found[1]}{quotes[0]}***{quotes[0]}" if quotes else f"{found[1]}xxx"


def without_secrets(text: str) -> str:
    lowered = text.lower()
    if any(hint in lowered for hint in _HINTS):
        for pattern in _PATTERNS:
            text = pattern.sub(_hidden, text)
    return text
