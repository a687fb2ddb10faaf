import pytest

from spacy_framesem.corpora.inventory import read_inventory
from spacy_framesem.errors import InputError
from spacy_framesem.frames.extension import with_annotations
from spacy_framesem.frames.frame import Frame, Role


def inventory(tmp_path, text, language="en"):
    (tmp_path / "frames.yml").write_text(text, encoding="utf-8-sig")
    return read_inventory(tmp_path / "frames.yml", language)


def test_english_words_are_inflected_and_others_are_listed(tmp_path):
    english = inventory(tmp_path, "Breach:\n  roles: [Intruder]\n  other_roles: [Time]\n  words: [hack.v, on.prep]")
    assert english.roles == {"Breach": {"Intruder": "Core", "Time": "Peripheral"}}
    assert english.index.exact("hacked") == ["hack.v"]
    german = inventory(tmp_path, "Übergabe:\n  words: {geben.v: [Gab], schenken.v: }", "de")
    assert german.forms == {"geben.v": ["gab", "geben"], "schenken.v": ["schenken"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected each frame's name"),
        ("A:\n  role: [B]", "unknown field `role`"),
        ("A:\n  roles: B, C", "Expected `array`, got `str` - at `roles`"),
        ("A:\n\troles: [B]", "line 2: not YAML"),
        ("A:\nA:\n", "duplicate key"),
        ("A: !!python/object/apply:os.getcwd []", "not YAML"),
        ("A: 2020-13-45", "not YAML"),
        ("A: " + "[" * 600, "nested too deeply"),
    ],
    ids=range(8),
)
def test_bad_yaml(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"frames.yml: .*{cause}"):
        inventory(tmp_path, text)


def test_annotations_add_senses_to_known_words_and_units_for_new_ones(tmp_path):
    known = inventory(tmp_path, "Cutting:\n  words: [hack.v]")
    roles = (Role("Intruder", ((0, 2),), core=True),)
    lexicon = with_annotations(
        known, [(text, Frame(((3, 9),), "Breach", roles=roles)) for text in ("We hacked", "We Pwnzed")]
    )
    assert lexicon.units == {"hack.v": ["Cutting", "Breach"], "pwnzed": ["Breach"]}
    assert lexicon.is_core("Breach", "Intruder")
