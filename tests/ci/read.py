"""Reads a report with a parser that is not ours, and prints what it found as JSON."""

import json
import sys
from collections import Counter
from pathlib import Path

from junitparser import JUnitXml
from markdown_it import MarkdownIt


def junit(path: Path) -> object:
    return [
        {
            "class": case.classname,
            "name": case.name,
            "time": case.time,
            "results": [type(result).__name__ for result in case.result],
        }
        for suite in JUnitXml.fromfile(str(path))
        for case in suite
    ]


def markdown(path: Path) -> object:
    """Counts each kind of element, and lists the code spans."""
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(path.read_text(encoding="utf-8"))
    tokens = [token for block in blocks for token in [block, *(block.children or [])]]
    return {
        "kinds": Counter(token.type for token in tokens),
        "code": [token.content for token in tokens if token.type == "code_inline"],
    }


if __name__ == "__main__":
    file = Path(sys.argv[1])
    json.dump(junit(file) if file.suffix == ".xml" else markdown(file), sys.stdout)
