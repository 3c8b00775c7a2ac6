"""Undoes what terminals, loggers and Markdown do to a line. Every repeat in these expressions is bounded."""

from __future__ import annotations

import re

_ESCAPES = re.compile(
    r"(?:\x1b|\ufffd|␛|\^\[)\[[0-9;?]{0,24}[A-Za-z]|\[[0-9;]{1,12}m|[\x00-\x08\x0b-\x1f\x7f\ufeff\ufffd]"
)
_PREFIX = re.compile(
    r"""
      (?:\d{4}-)?\d\d-\d\d\ [\d:.]{8,18}\ {1,8}\d{1,7}[\ -]{1,8}\d{1,7}\ {1,4}[VDIWEF]\ [^:]{0,60}:  # logcat
    | [VDIWEF]/[^:]{1,60}:                                                                       # logcat -v brief, time
    | \[?(?:[\d/-]{5,10}[T\ ])?\d{1,2}:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?[\]:]?        # a time stamp
    | [A-Z][a-z]{2}\ {1,2}\d{1,2}\ \d\d:\d\d:\d\d\ \S{1,64}\ [^:\s]{1,64}:                         # syslog, journalctl
    | \[\ {0,8}\d{1,8}\.\d{3,9}\]                                                                # the kernel's uptime
    | [\w.-]{1,64}\ {1,24}\|\                                                                    # docker compose
    """,
    re.VERBOSE,
)
# A level starts a message wherever it stands: that parts glued messages, and sheds prefixes that we do not know.
_LEVEL = re.compile(r"(?<![A-Za-z(])(?<!Armnn )(Trace|Debug|Info|Warning|Error|Fatal|VERBOSE|INFO|WARNING|ERROR): ")
_PERSONAL = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Tt]hanks?|[Yy]ou)\b")
_ELISION = re.compile(r"^[(\[]?(?:\.\.\.|…|snip)[)\]]?$|\b(?:repeats|repeated|many times|lines omitted|truncated)\b")
_MOST_PREFIXES = 4


def visible(line: str) -> str:
    """The line without colour codes and stray bytes."""
    return _ESCAPES.sub("", line).rstrip()


def split_messages(line: str) -> list[tuple[str, str]]:
    """The messages in a visible line, each as (level, text). The level is lower case, or empty."""
    text = line.lstrip("> \t\xa0").strip("`*| \t\xa0")
    for _ in range(_MOST_PREFIXES):
        if not (prefix := _PREFIX.match(text)):
            break
        text = text[prefix.end() :].lstrip()
    pieces = ["", *_LEVEL.split(text)]
    pairs = zip(pieces[::2], pieces[1::2], strict=True)
    return [(level.lower(), message.strip()) for level, message in pairs if message.strip()]


def is_conversation(line: str) -> bool:
    """Whether a line that matches no signature is a person's own sentence."""
    return line.count(" ") >= 7 and not _PREFIX.match(line.lstrip("> \t")) and bool(_PERSONAL.search(line))


def is_elision(text: str) -> bool:
    """Whether a line that matches no signature says that lines were left out."""
    return len(text) < 100 and bool(_ELISION.search(text))
