"""One spelling for each label and person, however a user typed it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable


def name_key(name: str) -> str:
    """What `swipe_left`, `Swipe left` and `swipeLeft` share, whichever system saved them."""
    folded = unicodedata.normalize("NFKC", name).strip().casefold()
    joined = re.sub(r"(?<=[^\W\d_])[\s_-]+(?=[^\W\d_])", "", folded)
    return re.sub(r"(?<=[^\W_])[\s_-]+(?=[^\W_])", "_", joined)


def spellings(names: Iterable[str], fixed: Iterable[str] = ()) -> dict[str, str]:
    """Each of `names` as `fixed` spells it, or else as it is most often spelt."""
    counts, fixed = Counter(names), list(fixed)
    rarest_first = [
        unicodedata.normalize("NFC", name).strip() for name, _ in reversed(counts.most_common())
    ]
    usual = {name_key(name): name for name in (*rarest_first, *fixed)}
    return {name: name if name in fixed else usual[name_key(name)] for name in counts}
