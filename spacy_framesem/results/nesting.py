"""Which role of which frame most closely contains each target."""

from collections.abc import Sequence

from ..frames.frame import Frame, Link


def parents_of(frames: Sequence[Frame]) -> list[Link | None]:
    """The parent of each frame of one sentence. Following them always ends.

    In "a red house" each target is in a role of the other. The link through the role that is not core stands.
    """
    holders = sorted(
        (end - start, role.core, start, end, number, role.name)
        for number, frame in enumerate(frames)
        for role in frame.roles or ()
        for start, end in role.spans
    )
    links: list[Link | None] = [None] * len(frames)
    above: dict[int, int] = {}
    orphans = {number: (frame.target[0][0], frame.target[-1][1]) for number, frame in enumerate(frames)}
    for _, _, start, end, holder, role in holders:
        for child in [child for child, (first, last) in orphans.items() if start <= first and last <= end]:
            root = holder
            while root in above:
                root = above[root]
            if root != child and frames[holder].target != frames[child].target:
                above[child] = holder
                links[child] = Link(frames[holder].target, frames[holder].name, role)
                del orphans[child]
    return links
