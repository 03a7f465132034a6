"""Finds the `Language` for a code or a text, among the `language_*.py` files beside this one."""

from __future__ import annotations

import shutil
from functools import cache
from importlib import import_module
from pathlib import Path

import regex

from .language import Language

OTHER = Language()
_IMPORTS = "# Imported so that they travel.\n"


def language_files() -> list[Path]:
    return sorted(Path(__file__).parent.glob("language_*.py"))


@cache
def known_languages() -> dict[str | None, Language]:
    found = (import_module(f".{path.stem}", __package__).LANGUAGE for path in language_files())
    return {language.code: language for language in found}


def find_language(code: str | None, text: str = "") -> Language:
    """The language with this code. Without a code, the one whose script the text is in."""
    if code is not None:
        return known_languages().get(code, OTHER)

    def weight(language: Language) -> tuple[float, float]:
        count = len(regex.findall(language.letters, text))
        return count * language.letter_weight, -language.letter_weight

    return max([OTHER, *known_languages().values()], key=weight)


@cache
def in_any_language(field: str, after: str = "") -> regex.Pattern[str]:
    """One pattern for a field of every `Language`."""
    patterns = (getattr(language, field) for language in known_languages().values())
    return regex.compile(f"(?:{'|'.join(patterns)}){after}")


def copy_languages(folder: Path) -> None:
    """Complete a checkpoint's code. The Hub's loaders save and fetch only what is imported."""
    code = Path(__file__).read_text("utf-8").partition(f"\n{_IMPORTS}")[0] + f"\n{_IMPORTS}"
    for path in language_files():
        code += f"from .{path.stem} import __doc__ as _\n"
    for path in with_imports(language_files()):
        shutil.copyfile(path, folder / path.name)
    (folder / "languages.py").write_text(code, "utf-8")


def with_imports(files: list[Path]) -> list[Path]:
    """These files, and those of their own folders that they need."""
    found = list(files)
    for path in found:
        names = regex.findall(r"(?m)^from \.(\w+) import", path.read_text("utf-8"))
        found += sorted({path.with_name(f"{name}.py") for name in names} - set(found))
    return found
