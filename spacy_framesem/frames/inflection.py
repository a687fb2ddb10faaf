"""List the inflected forms of lexical units: from English spelling rules, and from annotated text."""

import re
from collections import Counter
from collections.abc import Iterable

from .frame import Frame, text_of
from .units import form_of, part_of_speech

# A lemma, then the forms that no rule gives. Verbs made with a prefix, such as "overtake", follow their stem.
_IRREGULAR_TEXT = {
    "v": """arise arose arisen, awake awoke awoken, be am is are was were been being s re m, bear bore borne born,
    beat beaten, become became, begin began begun, bend bent, bid bade bidden, bind bound, bite bit bitten, bleed bled,
    blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
    choose chose chosen, cling clung, come came, creep crept, deal dealt, dig dug, dive dove, do did done,
    draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, dwell dwelt, eat ate eaten, fall fell fallen,
    feed fed, feel felt, fight fought, find found, flee fled, fling flung, fly flew flown, forbid forbade forbidden,
    forsake forsook forsaken, freeze froze frozen, get got gotten, give gave given, go went gone, grind ground,
    grow grew grown, hang hung, have has had ve, hear heard, hide hid hidden, hold held, keep kept, kneel knelt,
    know knew known, lay laid, lead led, lean leant, leap leapt, learn learnt, leave left, lend lent, lie lay lain,
    light lit, lose lost, make made, mean meant, meet met, pay paid, plead pled, prove proven, ride rode ridden,
    ring rang rung, rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, sew sewn,
    shake shook shaken, shine shone, shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk,
    sit sat, slay slew slain, sleep slept, slide slid, sling slung, slink slunk, smell smelt, sneak snuck, sow sown,
    speak spoke spoken, speed sped, spend spent, spill spilt, spin spun, spit spat, spring sprang sprung, stand stood,
    steal stole stolen, stick stuck, sting stung, stink stank stunk, strew strewn, stride strode,
    strike struck stricken, string strung, strive strove striven, swear swore sworn, sweep swept, swell swollen,
    swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told, think thought,
    throw threw thrown, tread trod trodden, wake woke woken, wear wore worn, weave wove woven, weep wept, win won,
    wind wound, wring wrung, write wrote written""",
    "n": "child children, criterion criteria, foot feet, mouse mice, person people, phenomenon phenomena, tooth teeth",
    "a": "bad worse worst, far farther further farthest furthest, good better best, little less least",
}
_IRREGULAR = {
    kind: {row.split()[0]: row.split()[1:] for row in text.split(",")} for kind, text in _IRREGULAR_TEXT.items()
}
_PREFIX = re.compile("^(?:be|for|fore|mis|out|over|re|un|under|up|with)")
_NOUN_ENDINGS = {"man": "men", "fe": "ves", "f": "ves", "sis": "ses", "ium": "ia"}
_NOTE = re.compile(r"\[.*?\]|\(+.*?\)+")


def listed_forms(unit: str, language: str) -> set[str]:
    """The spellings that follow from the unit's name. Outside English that is its lemma alone."""
    return english_forms(unit) if language == "en" else {form_of(_lemma(unit))}


def _lemma(unit: str) -> str:
    return _NOTE.sub(" ", unit.removesuffix(f".{part_of_speech(unit)}")).replace("_", " ")


def english_forms(unit: str) -> set[str]:
    """Every spelling that the unit may have. A few are no words, and so never occur."""
    kind, lemma = part_of_speech(unit), _lemma(unit)
    words = form_of(lemma).split(" ")
    # A verb inflects its first word ("gave up"), a noun either end ("brothers-in-law", "top hats").
    places = {"v": {0, len(words) - 1} if "-" in lemma else {0}, "n": {0, len(words) - 1}, "a": {len(words) - 1}}
    return {" ".join(words)} | {
        " ".join([*words[:at], form, *words[at + 1 :]])
        for at in places.get(kind, ())
        for form in _inflect(words[at], kind)
    }


def _inflect(word: str, kind: str) -> set[str]:
    forms = set(_IRREGULAR[kind].get(word, ()))
    if kind == "a":
        return forms | _suffixed(word, "er") | _suffixed(word, "est")
    forms.add(re.sub("(?<=[^aeiou])y$", "ie", word) + "s")
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.add(word + "es")
    if kind == "n":
        return forms | {word.removesuffix(old) + new for old, new in _NOUN_ENDINGS.items() if word.endswith(old)}
    for prefix in _PREFIX.findall(word):
        forms.update(prefix + form for form in _IRREGULAR[kind].get(word.removeprefix(prefix), ()))
    return forms | _suffixed(word, "ed") | _suffixed(word, "ing")


def _suffixed(word: str, suffix: str) -> set[str]:
    if suffix == "ing" and word.endswith(("ie", "ee", "oe", "ye")):
        return {re.sub("ie$", "y", word) + suffix}
    if word.endswith("e"):
        return {word[:-1] + suffix}
    if suffix != "ing" and re.search("[^aeiou]y$", word):
        return {word[:-1] + "i" + suffix}
    if not re.search("(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$", word):
        return {word + suffix}
    doubled = word + ("k" if word.endswith("c") else word[-1]) + suffix
    one_syllable = len(re.findall("[aeiou]+", word)) == 1
    return {doubled} if one_syllable else {doubled, word + suffix}


def attested_forms(annotations: Iterable[tuple[str, Frame]]) -> dict[str, set[str]]:
    """The targets' spellings by unit, from (text, frame) pairs.

    A spelling that is seen once and starts unlike its unit is taken for a slip of the annotation.
    """
    counts = Counter(
        (frame.lexical_unit, form_of(text_of(frame.target, text))) for text, frame in annotations if frame.lexical_unit
    )
    totals = Counter(unit for unit, _ in counts.elements())
    forms: dict[str, set[str]] = {}
    for (unit, form), count in counts.items():
        if count > 1 or totals[unit] == 1 or form[:2] == unit[:2].lower():
            forms.setdefault(unit, set()).add(form)
    return forms


def all_forms(units: Iterable[str], annotations: Iterable[tuple[str, Frame]], language: str) -> dict[str, list[str]]:
    attested = attested_forms(annotations)
    return {unit: sorted(listed_forms(unit, language) | attested.get(unit, set())) for unit in units}
