"""Making slots that have a list follow their entries, where a recogniser split a name into several words."""

from collections.abc import Container, Mapping

from meant.parse.slots.drafts import Draft, Drafts
from meant.reasons import Doubt
from meant.text.tags import covered_words
from meant.values.lists import EntryList, Match

# The words that a slot may take in before and after its own, fewest first.
_WIDENINGS = sorted(((a, b) for a in range(4) for b in range(4) if 0 < a + b <= 3), key=sum)
# So many slots of one command are searched around. Past that, each is looked up as it was tagged.
_MAX_SEARCHES = 4


def look_up(drafts: Drafts, lists: Mapping[int, EntryList], open_tags: Container[int]) -> None:
    """Give each slot its entry. `lists` are the intent's, by tag."""
    for draft in drafts.slots:
        if entries := lists.get(draft.tag):
            covered = covered_words(drafts.words, draft.start, draft.end)
            draft.match = entries.find(tuple(drafts.words[i].form for i in covered))
    inexact = [d for d in drafts.slots if d.tag in lists and (not d.match or d.match.distance)]
    for draft in inexact[:_MAX_SEARCHES]:
        # The other pieces of a split name may each be tagged as the slot too.
        settled = [d for d in drafts.slots if d.match or d.tag != draft.tag or d.tag in open_tags]
        if draft in drafts.slots and (wider := _search(drafts, draft, lists[draft.tag], settled)):
            draft.start, draft.end, draft.match = wider
            drafts.add(draft)
    for draft in drafts.slots:
        # Where any name may come, a rough likeness is more often another name.
        if draft.tag in open_tags and draft.match and draft.match.is_rough and not draft.match.sure:
            draft.match = None


def look_up_exactly(drafts: Drafts, lists: Mapping[int, EntryList]) -> None:
    for draft in drafts.slots:
        if entries := lists.get(draft.tag):
            forms = tuple(drafts.words[i].form for i in covered_words(drafts.words, draft.start, draft.end))
            if next(entries.spot(forms), None) == (0, len(forms)):
                draft.match = entries.find(forms)


def rescue(drafts: Drafts, lists: Mapping[int, EntryList], unread: list[Draft]) -> None:
    """Slots that have no value may be pieces of a name, which the tagger took for something else."""
    settled = [draft for draft in drafts.slots if draft not in unread]
    for draft in unread[:_MAX_SEARCHES]:
        for tag in lists.keys() - {other.tag for other in settled}:
            if draft in drafts.slots and (found := _search(drafts, draft, lists[tag], settled, itself=True)):
                name = drafts.unlikely(tag, *found[:2])
                name.match, name.doubt = found[2], Doubt("unsure_slot", "was found by its list alone")
                drafts.add(name)
                settled.append(name)


def _search(
    drafts: Drafts, draft: Draft, entries: EntryList, settled: list[Draft], itself: bool = False
) -> tuple[int, int, Match] | None:
    """The words around a slot that are nearest to an entry, if they are nearer than its own."""
    words, best = drafts.words, None
    own, free = (
        covered_words(words, draft.start, draft.end),
        covered_words(words, *drafts.room(draft, settled)),
    )
    least = draft.match.distance if draft.match else 1.0
    for before, after in [(0, 0)] * itself + _WIDENINGS:
        start, stop = own.start - before, own.stop + after
        if least and start in free and stop - 1 in free:
            match = entries.find(tuple(word.form for word in words[start:stop]))
            if match and not match.is_rough and match.distance < least:
                best, least = (words[start].start, words[stop - 1].end, match), match.distance
    return best
