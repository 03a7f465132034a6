"""Korean pronouns, particles and speech levels."""

from __future__ import annotations

import unicodedata

import regex

# Each pronoun's stem in plain and in polite speech.
_STEMS = {
    "1sg": ("나", "저"), "1pl": ("우리", "우리"), "2sg": ("너", "당신"), "2pl": ("너희", "여러분"),
    "3sg_m": ("그", "그"), "3sg_f": ("그녀", "그녀"),
    "3sg_n": ("그것", "그것"), "3pl": ("그들", "그들"),
}  # fmt: skip
# Pronouns as mentions: without their particle, unless the two are one syllable.
MENTIONS = {
    "1sg": "나 내 저 제 난 전 날 절", "1pl": "우리 저희 우린 우리들",
    "2sg": "너 네 니 넌 널 당신 자네", "2pl": "너희 여러분 너희들", "3sg_m": "그", "3sg_f": "그녀",
    "3sg_n": "그것 이것 저것 그거 이거 저거 그건 이건 저건 그게 이게 저게 그걸 이걸 저걸",
    "3pl": "그들 이들 그녀들 걔네 그것들",
}  # fmt: skip
# Each particle after a vowel and after a consonant.
PARTICLES = {
    "topic": ("는", "은"), "subject": ("가", "이"), "object": ("를", "을"),
    "indirect_object": ("에게", "에게"), "possessor": ("의", "의"),
}  # fmt: skip
_CONTRACTED = {
    "나가": "내가",
    "저가": "제가",
    "너가": "네가",
    "나의": "내",
    "저의": "제",
    "너의": "네",
}
SHORT_FORMS = {
    "난": "나는", "넌": "너는", "우린": "우리는", "니가": "네가", "널": "너를",
    "내게": "나에게", "제게": "저에게", "네게": "너에게",
}  # fmt: skip
_SHAPES = [
    *PARTICLES.values(), ("와", "과"), ("로", "으로"), ("예요", "이에요"), ("였", "이었"),
    *((ending, "이" + ending) for ending in "랑 나 라 야 요 다 지 죠 고 며 란 든".split()),
]  # fmt: skip
FOLLOWING_PARTICLE = regex.compile(
    r"\L<shapes>|이(?!\w)", shapes={shape for pair in _SHAPES for shape in pair} - {"이"}
)
# Digits and capitals are read by their names, and other Latin words roughly as English.
_ENDS_IN_L = regex.compile(r"(?:[\u11af178LRl]|[^\Waeiou]le)$")
_ENDS_CLOSED = regex.compile(
    r"(?:[\u11a8-\u11c2036MNmn]|ng|[aeiou][mn]e|ook|ck|[^aeiou][aeiou][kpt])$"
)
_POLITE_ENDING = regex.compile(r"(?:요|용|죠|니다|니까|시오|시다)$")


def _last_sound(word: str) -> str:
    """The final consonant that a word is read with: "l", another ("n"), or none."""
    word = word.rstrip("\"'”’」』)》〉>.!?")
    last = unicodedata.normalize("NFD", unicodedata.normalize("NFKC", word[-8:]))
    return "l" if _ENDS_IN_L.search(last) else "n" if _ENDS_CLOSED.search(last) else ""


def fitted(word: str, particle: str) -> str:
    """The word, with that shape of the particle which suits its last sound."""
    pair = next((pair for pair in _SHAPES if particle in pair), (particle, particle))
    sound = _last_sound(word)
    return word + pair[bool(sound) and (sound, pair[0]) != ("l", "로")]


def with_particle(word: str, case: str) -> str:
    return fitted(word, PARTICLES[case][0])


def inflected(stem: str, case: str) -> str:
    form = with_particle(stem, case)
    return _CONTRACTED.get(form, form)


def pronoun_form(person: str, case: str, is_polite: bool) -> str:
    return inflected(_STEMS[person][is_polite], case)


def case_of(form: str | None, role: str | None) -> str:
    """The particle that a form carries; the role decides only where there is none."""
    form = unicodedata.normalize("NFC", form or "")
    found = (case for case, particles in PARTICLES.items() if form.endswith(particles))
    return next(found, role or "subject")


def is_polite(sentence: str) -> bool:
    """Whether a sentence ends in 해요 or 합쇼 speech."""
    words = regex.findall("[가-힣]+", unicodedata.normalize("NFC", sentence))
    for word in reversed(words[-3:]):  # a name or an afterthought may follow the verb
        if ending := _POLITE_ENDING.search(word):
            # 합니까 is polite, and 하니까 is "because". 필요 and 중요 are nouns.
            stem = unicodedata.normalize("NFD", word[: ending.start()])
            if ending[0] in ("니다", "니까", "시다"):
                return stem.endswith("\u11b8")
            if stem and not word.endswith(("필요", "중요", "주요", "사용", "내용", "이용", "비용")):
                return True
    return False


def overt_pronouns() -> dict[str, tuple[str, str]]:
    """The person and case of each word that is a pronoun with its particle."""
    words = {
        pronoun_form(person, case, polite): (person, case)
        for person in _STEMS
        for case in PARTICLES
        for polite in (False, True)
    }
    words |= {with_particle("저희", case): ("1pl", case) for case in PARTICLES}
    return words | {word: words[full] for word, full in SHORT_FORMS.items()}
