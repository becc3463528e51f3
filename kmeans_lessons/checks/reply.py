"""What a check says, laid out as plain text and as HTML."""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

WIDTH = 88
STUB = "raise NotImplementedError()"
CARD_CLASS = "kmeans-lessons-reply"


class Verdict(Enum):
    """A reply's mark, and its colour. The colours are mid tones, for a light or a dark page."""

    UNANSWERED = ("○", "130, 140, 155")
    WRONG = ("✗", "226, 96, 30")
    RIGHT = ("✓", "20, 158, 110")


@dataclass(frozen=True)
class Listing:
    """Text whose lines and spaces matter, under a heading."""

    heading: str
    body: str


@dataclass(frozen=True)
class Reply:
    """A headline, then paragraphs and rows of listings. HTML sets a row's listings side by side."""

    verdict: Verdict
    headline: str
    blocks: Sequence[str | Sequence[Listing]] = ()

    def text(self) -> str:
        """The whole reply, for a terminal, a log or nbgrader."""
        parts = [wrap(f"{self.verdict.value[0]} {self.headline}")]
        for block in self.blocks:
            if isinstance(block, str):
                parts.append(wrap(block))
            else:
                parts += [
                    f"{each.heading}:\n{textwrap.indent(each.body, '    ')}" for each in block
                ]
        return "\n\n".join(parts)

    def html(self) -> str:
        """The whole reply as a card. An untrusted notebook keeps inline styles, and no others."""
        mark, colour = self.verdict.value
        parts = [_prose(each) if isinstance(each, str) else _row(each) for each in self.blocks]
        blocks = "".join(f'<div style="margin-top: 0.7em">{part}</div>' for part in parts)
        return (
            f'<div class="{CARD_CLASS} {self.verdict.name.lower()} mathjax_ignore" role="status" '
            'style="display: flex; max-width: 58em; padding: 0.6em 1em 0.6em 0; line-height: 1.5; '
            f'border-left: 4px solid rgb({colour}); background-color: rgba({colour}, 0.1)">'
            f'<div style="min-width: 2em; text-align: center; font-size: 1.25em; line-height: 1.2; '
            f'font-weight: bold; color: rgb({colour})">{mark}</div> '
            f'<div style="min-width: 0"><div>{_prose(self.headline)}</div>{blocks}</div></div>'
        )


def wrap(text: str) -> str:
    """Prose in lines short enough for a notebook's page."""
    return textwrap.fill(text, WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _prose(text: str) -> str:
    code = r'<code style="background-color: rgba(128, 128, 128, 0.16)">\1</code>'
    return re.sub("`([^`]+)`", code, html.escape(text))


def _row(listings: Sequence[Listing]) -> str:
    return "".join(
        '<div style="display: inline-block; vertical-align: top; max-width: 100%; '
        f'margin-right: 2.5em"><b>{html.escape(each.heading)}</b>'
        '<pre style="margin: 0.2em 0 0 0; white-space: pre; overflow: auto; '
        f'background-color: transparent">{html.escape(each.body)}</pre></div>'
        for each in listings
    )
