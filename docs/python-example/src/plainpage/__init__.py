"""An example extractor: the text of an HTML file."""

from html.parser import HTMLParser
from pathlib import Path

HIDDEN = {"title", "script", "style"}


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.hidden = tag in HIDDEN

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        if tag in {"td", "th"}:
            self.parts.append(" ")

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            self.parts.append(data)


def extract(path: str) -> str:
    """Return the visible text of an HTML file."""
    reader = _Reader()
    reader.feed(Path(path).read_text(encoding="utf-8"))
    return "".join(reader.parts)
