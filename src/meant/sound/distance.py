"""An edit distance in which sounds that are easily confused cost little."""

from itertools import permutations

_VOWELS = "aA@OWYeREIioQUu"
_ALIKE = {
    0.8: ["pbtdkg", "fvTDszSZhCJ", "lrwymnN", "bvw", "tdTD"],
    0.55: [_VOWELS],
    0.4: ["pb", "td", "kg", "fv", "TD", "sz", "SZ", "CJ", "mnN", "SC", "sS", "fT", "Rr", "yi", "wu"],
    0.3: ["@Ia", "@e", "@R", "@U", "aAO", "Oo", "eEA", "Ii", "Ie", "Uu"],
}
_SWAP = {pair: cost for cost, kinds in _ALIKE.items() for kind in kinds for pair in permutations(kind, 2)}
_SKIP = {**dict.fromkeys(_VOWELS, 0.7), **dict.fromkeys("@Ihsz", 0.5)}


def sound_distance(first: str, second: str) -> float:
    """From 0 for the same sounds to about 1 for unlike ones, as a share of the longer pronunciation."""
    skips = [_SKIP.get(sound, 1.0) for sound in second]
    row = [0.0]
    for skip in skips:
        row.append(row[-1] + skip)
    for a in first:
        lost, above = _SKIP.get(a, 1.0), row
        row = [above[0] + lost]
        for j, b in enumerate(second):
            swap = 0.0 if a == b else _SWAP.get((a, b), 1.0)
            row.append(min(above[j] + swap, above[j + 1] + lost, row[j] + skips[j]))
    return row[-1] / max(len(first), len(second), 1)
