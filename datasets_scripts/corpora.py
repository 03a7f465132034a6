"""Where each corpus keeps the files of its splits, and where to get it."""

from __future__ import annotations

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from ..modeling.document import DataWarning, InputError
from .detection import format_of_suffix
from .source import Source

Splits = dict[str, list[Path]]

INVENTED = Path(__file__).parent / "invented"

_SPLIT_WORDS = {
    "train": "train", "dev": "validation", "development": "validation", "valid": "validation",
    "validation": "validation", "test": "test",
}  # fmt: skip
_ABOUT = re.compile(r"(?i)readme|licen[cs]e|guide|copying|notice")
_TEST_SHOWS = ("cctv_0007", "cnn_0004")  # in the CoNLL-2012 test set, whatever their number
_WAC_COMMIT = "7d87af5ebb4ddb5aca5b6b99f00d66cfa239c570"
_WAC_URL = f"https://github.com/ku-nlp/WikipediaAnnotatedCorpus/archive/{_WAC_COMMIT}.tar.gz"


def data_folder() -> Path:
    return Path(os.environ.get("ZP_COREF_DATA", "../shared/data"))


def _visible_files(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file() and not _ABOUT.match(path.name))
    return sorted(p for p in files if not any(s[0] == "." for s in p.relative_to(folder).parts))


def _format_of(path: Path) -> str | None:
    return format_of_suffix(Source(path).suffix)


def list_files(folder: Path, further_suffixes: Collection[str] = ()) -> list[Path]:
    """A folder's readable files, in order. An `.onf` beside its `.coref` is the same document."""
    files = _visible_files(folder)
    known = [path for path in files if _format_of(path) or Source(path).suffix in further_suffixes]
    if not known:
        raise InputError(f"{folder} holds no file with a suffix that we read. Name the files.")
    stems = {path.with_suffix("") for path in known}
    if others := [p for p in files if p.with_suffix("") not in stems]:
        message = (
            f"{folder}: {len(others)} files of unknown kinds were not read, such as "
            f"{others[0].name}."
        )
        warnings.warn(message, DataWarning, stacklevel=2)
    return [p for p in known if p.suffix != ".onf" or not p.with_suffix(".coref").exists()]


class Corpus:
    """A folder of files in one format. Their names or folders say which split they are."""

    def __init__(
        self, format: str | None, origin: str, *kinds: str, unsplit: str = "train"
    ) -> None:
        self.format, self.origin, self.unsplit = format, origin, unsplit
        self.kinds = kinds or (format,)  # what the files' suffixes may say

    def splits(self, data_dir: str | Path | None) -> Splits:
        folder = self.locate(data_dir)
        files = [path for path in _visible_files(folder) if _format_of(path) in self.kinds]
        splits = {name: paths for name, paths in self.divide(files, folder).items() if paths}
        if not splits:
            raise InputError(f"{folder} holds no files of this corpus. {self.origin}")
        return splits

    def locate(self, data_dir: str | Path | None) -> Path:
        if data_dir is None or not Path(data_dir).is_dir():
            problem = (
                "No folder was given" if data_dir is None else f"There is no folder {data_dir}"
            )
            raise InputError(f"{problem} for this corpus. {self.origin}")
        return Path(data_dir)

    def divide(self, files: list[Path], folder: Path) -> Splits:
        splits = defaultdict(list)
        for path in files:
            named = _named_split(path.relative_to(folder)) if self.unsplit == "train" else None
            splits[named or self.unsplit].append(path)
        return splits


def _named_split(path: Path) -> str | None:
    words = re.findall("[a-z]+", str(path).lower())
    return next((_SPLIT_WORDS[word] for word in reversed(words) if word in _SPLIT_WORDS), None)


def _listed_splits(folder: Path) -> dict[str, str]:
    """From lists such as train.id: the split of each file name that they hold."""
    return {
        line.strip().rpartition("/")[2]: _SPLIT_WORDS[path.stem]
        for path in sorted(folder.rglob("*.id"))
        if path.stem in _SPLIT_WORDS
        for _, line in Source(path).lines()
    }


def _by_list(files: list[Path], listed: dict[str, str]) -> Splits:
    splits = defaultdict(list)
    for path in files:
        splits[listed.get(Source(path).stem, "")].append(path)
    if unlisted := splits.pop("", []):
        message = (
            f"{len(unlisted)} files are in no split's id list and were not read, such "
            f"as {unlisted[0]}."
        )
        warnings.warn(message, DataWarning, stacklevel=2)
    return splits


class OntoNotes(Corpus):
    """The CoNLL-2012 split: by the official id lists if they are there, else by file number."""

    def divide(self, files: list[Path], folder: Path) -> Splits:
        if chinese := [path for path in files if "chinese" in path.relative_to(folder).parts]:
            files = chinese
        # An .onf exists for every file, also for those without coreference labels.
        files = [path for path in files if _format_of(path) == "ontonotes"] or files
        by_number = {"0": "validation", "9": "test"}
        stems = [Source(path).stem for path in files]
        if not (listed := _listed_splits(folder)):
            listed = {
                s: "test" if s in _TEST_SHOWS else by_number.get(s[-1], "train") for s in stems
            }
            message = (
                f"{folder} has no id lists, so it is split by file number. That is close to the "
                "CoNLL-2012 split, and may not equal it. Add train.id, development.id and test.id."
            )
            warnings.warn(message, DataWarning, stacklevel=2)
        return _by_list(files, listed)


class Wac(Corpus):
    def locate(self, data_dir: str | Path | None) -> Path:
        if data_dir is None:
            return _unpack(os.environ.get("ZP_COREF_WAC_URL", _WAC_URL))
        archives = (
            [Path(data_dir)] if Path(data_dir).is_file() else sorted(Path(data_dir).glob("*.tar.*"))
        )
        if archives and not any(Path(data_dir).rglob("*.knp")):
            return _unpack(str(archives[0].resolve()))
        return super().locate(data_dir)

    def divide(self, files: list[Path], folder: Path) -> Splits:
        listed = _listed_splits(folder)
        return _by_list(files, listed) if listed else super().divide(files, folder)


class Named(Corpus):
    """One of the project's own sets. The invented ones come with the package."""

    def __init__(self, name: str) -> None:
        super().__init__("jsonl", "Give its folder, or set ZP_COREF_DATA to the one above it.")
        self.name = name

    def locate(self, data_dir: str | Path | None) -> Path:
        home = INVENTED if (INVENTED / self.name).is_dir() else data_folder()
        return super().locate(data_dir or home / self.name)


def _unpack(location: str) -> Path:
    from datasets import DownloadConfig, DownloadManager

    # Unpacked archives are cached by path, so a local one that changed needs a new place.
    stamp = Path(location).stat() if os.path.isfile(location) else None
    config = DownloadConfig()
    if stamp is not None:
        from datasets.config import DOWNLOADED_DATASETS_PATH

        config.cache_dir = Path(
            DOWNLOADED_DATASETS_PATH, f"zp-coref-{stamp.st_size}-{stamp.st_mtime_ns}"
        )
    try:
        return Path(DownloadManager(download_config=config).download_and_extract(location))
    except Exception as error:  # from whichever HTTP or archive library is in use
        raise InputError(
            f"Could not fetch or unpack {location} ({type(error).__name__}). Get the archive "
            "another way, and give its folder as data_dir."
        ) from error


_LDC = "OntoNotes 5.0 is licensed: get it from the Linguistic Data Consortium, as LDC2013T19."
_OWN = "Give the folder that holds its train, validation and test files."
CORPORA: dict[str, Corpus] = {
    "ontonotes": OntoNotes(None, _LDC, "ontonotes", "onf"),
    "conll2012": Corpus("conll2012", f"{_LDC} The CoNLL-2012 scripts then make these files."),
    "corefud": Corpus("corefud", "Get it from https://ufal.mff.cuni.cz/corefud."),
    "wac": Wac("knp", "Give no folder, and it is downloaded."),
    "nikl": Corpus(
        "nikl",
        "It is licensed: apply to the National Institute of Korean Language for its Modu corpora.",
        "jsonl",
    ),
    "mzprt": Corpus(
        "mzprt", "Get it from https://github.com/longyuewangdcu/mZPRT.", "text", unsplit="test"
    ),
    "rewrites": Corpus(
        "rewrites",
        "Get it from https://github.com/chin-gyou/dialogue-utterance-rewriter.",
        "text",
        unsplit="test",
    ),
    "za": Corpus("za", _OWN, "za", "text"),
    "jsonlines": Corpus("jsonlines", _OWN, "jsonlines", "jsonl"),
    "records": Corpus("jsonl", _OWN),
}
NAMED = (
    "zh-chat zh-scenes zh-written ko-written ja-written zh-coref zh-wide ko-coref ja-coref".split()
)
CORPORA |= {name: Named(name) for name in NAMED}


def corpus_files(specification: str) -> list[Path] | None:
    """The files behind `CORPUS:SPLIT` or `CORPUS:SPLIT:FOLDER`; None for any other string."""
    name, _, rest = specification.partition(":")
    if name not in CORPORA or not rest or os.path.exists(specification):
        return None
    split, _, folder = rest.partition(":")
    splits = CORPORA[name].splits(folder or None)
    if _SPLIT_WORDS.get(split) not in splits:
        raise InputError(
            f"{specification}: there is no split {split!r}. It has {', '.join(splits)}."
        )
    return splits[_SPLIT_WORDS[split]]
