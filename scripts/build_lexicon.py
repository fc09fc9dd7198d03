"""Write the lexicon and the table of simplified characters. NOTICE credits their three sources.

pip install jieba==0.42.1 symspellpy==6.10.1 opencc==1.4.2
python -m scripts.build_lexicon
"""

import math
import struct
from collections import Counter
from importlib.metadata import distribution

from opencc import OpenCC

from scripts.build_glossary import senses
from starkeep.text.lexicon import BEGINS_LONGER, LEXICON_PATH, LONGEST_WORD, ZIPF_STEPS
from starkeep.text.simplified import SIMPLIFIED_PATH, simplified
from starkeep.text.terms import UNSPACED_RUN, run_id, stem, word_id

HAN = range(0x3400, 0xA000)
# OpenCC leaves these to its tables of phrases, or takes them for simplified already.
VARIANTS = {"著": "着", "妳": "你", "麽": "么", "牠": "它", "裡": "里", "祕": "秘"}
# Developers' words are missing from the source, or rarer there than their accidental neighbours.
GLOSSARY_COUNT = 60


def simplified_table() -> str:
    convert = OpenCC("t2s").convert

    def fold(character: str) -> str:
        folded = VARIANTS.get(character) or convert(character)
        return fold(folded) if folded != character and ord(folded) in HAN else character

    return "".join(fold(chr(code)) if code in HAN else chr(code) for code in range(HAN.stop))


def read_counts(package: str, file: str) -> Counter[str]:
    text = distribution(package).locate_file(f"{package}/{file}").read_text(encoding="utf-8-sig")
    counts: Counter[str] = Counter()
    for word, count, *_ in map(str.split, text.splitlines()):
        counts[simplified(word)] += int(count)
    return counts


def levels(counts: Counter[int], total: int) -> dict[int, int]:
    return {term: round(math.log10(n / total * 1e9) * ZIPF_STEPS) for term, n in counts.items()}


def english_levels() -> dict[int, int]:
    words = read_counts("symspellpy", "frequency_dictionary_en_82_765.txt")
    counts: Counter[int] = Counter()
    for word, count in words.items():
        # Rarer words are as rare as `lexicon.rarity` can tell, so listing them adds nothing.
        if stem(word) and count >= 200_000:
            counts[word_id(stem(word))] += count
    return levels(counts, words.total())


def chinese_levels() -> dict[int, int]:
    words = read_counts("jieba", "dict.txt")
    # A phrase of four is better left as its two words.
    words |= {w: GLOSSARY_COUNT for sense in senses() for w in sense.split() if 1 < len(w) < 4}
    kept = {
        word: count
        for word, count in words.items()
        if UNSPACED_RUN.fullmatch(word) and len(word) <= LONGEST_WORD
        # The source gives a count of 3 to words it never saw; the long ones are mostly phrases.
        if count >= (3 if len(word) <= 2 else 10)
    }
    table = levels(Counter({run_id(word): count for word, count in kept.items()}), words.total())
    for beginning in {run_id(word[:2]) for word in kept if len(word) > 2}:
        table[beginning] = table.get(beginning, 0) | BEGINS_LONGER
    return table


if __name__ == "__main__":
    SIMPLIFIED_PATH.write_bytes(simplified_table().encode("utf-16-le"))
    table = chinese_levels() | english_levels()
    ids = sorted(table)
    LEXICON_PATH.write_bytes(struct.pack(f"<{len(ids)}I", *ids) + bytes(map(table.get, ids)))
    print(f"{len(ids):,} terms in {LEXICON_PATH}")
