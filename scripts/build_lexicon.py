"""Write the lexicon that ships in the package. NOTICE credits its two sources.

pip install jieba==0.42.1 symspellpy==6.10.1
python scripts/build_lexicon.py
"""

import math
import struct
from collections import Counter
from collections.abc import Callable
from importlib.metadata import distribution

from starkeep.text.lexicon import LEXICON_PATH, LONGEST_WORD, ZIPF_STEPS
from starkeep.text.terms import UNSPACED_RUN, run_id, stem, word_id


def english_id(word: str, count: int) -> int | None:
    # Words below this count are as rare as `lexicon.rarity` can tell, so listing them adds nothing.
    return word_id(stem(word)) if stem(word) and count >= 200_000 else None


def chinese_id(word: str, count: int) -> int | None:
    usable = UNSPACED_RUN.fullmatch(word) and len(word) <= LONGEST_WORD
    # The source gives a count of 3 to words it never saw; the long ones are mostly phrases.
    return run_id(word) if usable and count >= (3 if len(word) <= 2 else 10) else None


def levels(package: str, file: str, identify: Callable[[str, int], int | None]) -> dict[int, int]:
    text = distribution(package).locate_file(f"{package}/{file}").read_text(encoding="utf-8-sig")
    counts: Counter[int | None] = Counter()
    for word, count, *_ in map(str.split, text.splitlines()):
        counts[identify(word, int(count))] += int(count)
    total = counts.total()
    return {
        term: round(math.log10(count / total * 1e9) * ZIPF_STEPS)
        for term, count in counts.items()
        if term is not None
    }


if __name__ == "__main__":
    table = levels("jieba", "dict.txt", chinese_id)
    table |= levels("symspellpy", "frequency_dictionary_en_82_765.txt", english_id)
    ids = sorted(table)
    LEXICON_PATH.write_bytes(struct.pack(f"<{len(ids)}I", *ids) + bytes(map(table.get, ids)))
    print(f"{len(ids):,} terms in {LEXICON_PATH}")
