"""Every relative link in the Markdown files leads somewhere, and so does every page that the source cites."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parent.parent
FENCED_CODE = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
# A path that is not the tail of a longer one, such as a URL's.
CITED_PATH = re.compile(r"(?<![\w/.-])docs/[\w/.-]*\w(?:#[\w-]+)?")


@cache
def source_files() -> list[Path]:
    """All files but those in build trees, hidden folders and tests/releases, whose files never change."""
    found: list[Path] = []
    for name, folders, files in os.walk(ROOT):
        folder = Path(name)
        is_generated = folder != ROOT and ("CMakeCache.txt" in files or "pyvenv.cfg" in files)
        if is_generated or folder in (ROOT / "build", ROOT / "tests/releases"):
            folders.clear()
            continue
        folders[:] = [below for below in folders if not below.startswith((".", "__"))]
        found += [folder / file for file in files if (folder / file).is_file()]
    return sorted(found)


def prose_of(page: Path) -> str:
    return FENCED_CODE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> Iterator[str]:
    """The anchors that GitHub gives the headings. It numbers those that repeat."""
    seen: Counter[str] = Counter()
    for heading in re.findall(r"^#+ +(.*?) *$", prose_of(page), re.MULTILINE):
        text = re.sub(r"\]\([^)]*\)", "", heading)
        anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def relative_links_of(page: Path) -> list[str]:
    text = re.sub(r"`[^`\n]*`", "", prose_of(page))
    links = re.findall(r"\]\(([^)\s]+)[^)]*\)", text) + re.findall(r"^\[[^]]+\]: +(\S+)", text, re.MULTILINE)
    return [link for link in links if not re.match(r"[a-z]+:", link)]


def leads_somewhere(link: str, page: Path) -> bool:
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors_of(target))


def test_every_relative_link_leads_to_a_file_and_a_heading() -> None:
    links = [(page, link) for page in source_files() if page.suffix == ".md" for link in relative_links_of(page)]
    assert links
    broken = [f"{page.relative_to(ROOT)}: {link}" for page, link in links if not leads_somewhere(link, page)]
    assert not broken, "\n".join(broken)


def test_every_page_that_the_source_cites_exists() -> None:
    cited = [(file, path) for file in source_files() if file.suffix != ".md"
             for path in CITED_PATH.findall(file.read_text(encoding="utf-8", errors="replace"))]
    assert cited
    missing = [f"{file.relative_to(ROOT)}: {path}" for file, path in cited
               if not leads_somewhere(path, ROOT / "README.md")]
    assert not missing, "\n".join(missing)


def test_a_link_to_a_missing_file_or_heading_is_broken(tmp_path: Path) -> None:
    page = tmp_path / "page.md"
    page.write_text("# A site's `COLL_X`\n```sh\n# comment\n[code](code.md)\n```\n"
                    "[a](#a-sites-coll_x) [b](page.md) [c](#comment) [d](gone.md) [e](https://example.org)\n")
    assert [link for link in relative_links_of(page) if not leads_somewhere(link, page)] == ["#comment", "gone.md"]
