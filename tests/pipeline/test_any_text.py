import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_framesem import MAX_CHARACTERS
from spacy_framesem.corpora.records import record_from_line, record_to_line
from spacy_framesem.frames.lexicon import embedded_lexicon
from spacy_framesem.tokens.passage import DocPassage
from spacy_framesem.tokens.sentences import add_sentences
from spacy_framesem.trees.places import find_words

WORDS = "She sold gave up the car , . \" ( ) - -LRB- [SEP] </s> <b> n't _ \u200b \u00ad \ufeff \x00 東京 🚗".split(" ")
SPACES = [" ", " ", " ", "", "\n", "\n\n", "\r\n", "\t", "\u00a0", "\u2028"]
texts = st.lists(st.tuples(st.sampled_from(WORDS) | st.text(max_size=6), st.sampled_from(SPACES)), max_size=15).map(
    lambda pairs: "".join(word + space for word, space in pairs)
)


def wording(doc):
    return [(f.name, f.target.text, [(role.name, role.text.split()) for role in f.roles]) for f in doc._.frames]


@given(texts)
def test_arbitrary_unicode(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    for frame in doc._.frames:
        assert 0 <= frame.score <= 1
        embedded_lexicon().check(frame.name, [role.name for role in frame.roles])
        for part in (frame.target, *frame.roles):
            assert part.text == " ".join(text[span.start_char : span.end_char] for span in part.spans)
            assert all(span.text == span.text.strip() and span.sent == frame.sent for span in part.spans)
        assert all(any(role.head in span for span in role.spans) for role in frame.roles)
    assert all(sentence._.parse_string for sentence in doc.sents)
    record = DocPassage.of(doc).to_record()
    stored = record_from_line(record_to_line(record), "a line")
    assert find_words(stored.predicted_trees, text) == find_words(record.predicted_trees, text)


@pytest.mark.parametrize("text", ["", " \r\n\t", "?! ...", "\u200d\ufeff", "x9" * 3000])
def test_texts_with_nothing_to_find(nlp, text):
    alone, _, batched = [nlp(text), *nlp.pipe(["She sold the car.", text])]
    assert alone._.frames == batched._.frames == []


@pytest.mark.parametrize(
    "text",
    [
        "The  miller\tsold   the barn.",
        "The miller sold the barn.\n",
        "\n\n The miller sold\r\nthe barn. ",
        "\ufeffThe miller\x00 sold the barn.\x1a",
        '<p class="lead">The miller <a href=x.html>sold</a> the barn.</p><br/>',
    ],
)
def test_spacing_and_markup_change_nothing(nlp, text):
    assert wording(nlp(text)) == wording(nlp("The miller sold the barn."))


def test_a_word_is_found_inside_the_tags_that_a_users_tokenizer_leaves_on_it(nlp):
    doc = nlp(spacy.blank("en", vocab=nlp.vocab)("The miller <i>sold</i> the barn."))
    assert ("Commerce_sell", "sold</i") in [(frame.name, frame.target.text) for frame in doc._.frames]


def test_a_particle_after_the_object_joins_its_verb(nlp):
    assert "give up.v" in [frame.lexical_unit for frame in nlp("The thief gave the knife up and left.")._.frames]


def test_a_stranded_preposition_is_no_role_by_itself(nlp):
    docs = nlp.pipe(["The stolen rings were searched for.", "A doctor was sent for."])
    roles = [role.text for doc in docs for frame in doc._.frames for role in frame.roles]
    assert roles and "for" not in roles


def test_the_way_of_typing_changes_nothing(nlp):
    spellings = ['"We didn\'t leave," she said.', "“We didn’t leave,” she said.", "`` We did n't leave , '' she said ."]
    found = [[(f.name, [role.name for role in f.roles]) for f in doc._.frames] for doc in nlp.pipe(spellings)]
    assert found[0] and found[0] == found[1] == found[2]


def test_a_sentence_of_any_length_is_parsed_to_its_end_and_flagged(nlp):
    doc = nlp("a farmer bought a cow and " * 60)
    assert sum(frame.name == "Commerce_buy" for frame in doc._.frames) == 60
    assert [len(sentence) for sentence in doc._.long_sentences] == [360]
    assert nlp("A farmer bought a cow.")._.long_sentences == []


def test_a_text_past_the_limit_is_refused(nlp):
    with pytest.raises(ValueError, match="exceeds maximum"):
        nlp("a" * (MAX_CHARACTERS + 1))


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. Lee met Dr. Roy in the U.S. last May. |They talked.",
        "The U.S. Senate voted. |J. K. Hall did not.",
        "She moved to the U.S. |He stayed.",
        "This line is\nwrapped by hand. |So is\r\nthis one.",
        "A heading\n\n|The text follows.",
        "A heading\r\n \r\n|the text follows",
        '"Why?" she asked. |"Because." |He left (slowly.) |It was 3.5 miles.',
        "wait... what happened? |nothing did. |ok",
    ],
)
def test_sentences(marked):
    doc = spacy.blank("en")(marked.replace("|", ""))
    add_sentences(doc)
    assert "|".join(sentence.text_with_ws for sentence in doc.sents) == marked
