"""Kernels that find and count term candidates.

An entry is an id in the term lexicon: a symbol, or SYMBOL_COUNT plus a variant id. A record
describes all candidates that start at one word, as consecutive int32 values:

    header, block, document, left entry, the entries of the longest candidate, right entry

The header has the length of the longest candidate and the bits below.

The caller allocates every array, because NumPy calls in a kernel multiply its compile time.
"""

import numpy as np

from thes.jit import compile_cached
from thes.store.terms import MAX_TERM_WORDS, SYMBOL_COUNT
from thes.terminology.token_codes import (
    CLASS_MASK,
    CONTINUES_WORD,
    STARTS_SENTENCE,
    SYMBOL_SHIFT,
    WordClass,
)

HEAD_LAST, HEAD_FIRST, HEAD_UNKNOWN = range(3)
_LENGTH_MASK = 7
_IS_INITIAL, _IS_MODIFIER, _HAS_LEFT_CUT = 8, 16, 32
# Shifted left by a candidate's length: it matches a pattern; the phrase continues after it.
_IS_VALID, _HAS_RIGHT_CUT = 1 << 5, 1 << 11
_BLOCK, _DOCUMENT, _LEFT_ENTRY = 1, 2, 3
FIXED_FIELD_COUNT = 5
LOW_BITS = (1 << 32) - 1
# Dispersion is counted in blocks of tokens, because a document can be a line or a whole corpus.
BLOCK_BITS = 13
_HASH, _LEFT, _COUNT = range(3)  # the columns of `spellings`
_HASH_FACTOR = 0x1E3779B97F4A7C15
_NOUN, _ADJECTIVE, _PARTICIPLE, _LINK, _NUMBER, _OTHER = map(int, WordClass)


@compile_cached()
def read_words(
    codes: np.ndarray,
    token_entries: np.ndarray,
    entry_classes: np.ndarray,
    entries: np.ndarray,
    classes: np.ndarray,
    tokens: np.ndarray,
) -> int:
    """Write each word to `entries`, `classes` and `tokens`, and return the number of words.

    Entry 0 surrounds each sentence. `token_entries` is -1 outside the lexicon. `entry_classes`
    overrides a class unless it is 0.
    """
    entries[0], classes[0], count = 0, _OTHER, 1
    for token in range(len(codes)):
        code = codes[token]
        if code & STARTS_SENTENCE:
            entries[count], classes[count] = 0, _OTHER
            count += 1
        if code & CONTINUES_WORD:
            continue
        entry, word_class = token_entries[token], code & CLASS_MASK
        if code >> SYMBOL_SHIFT:
            entry = code >> SYMBOL_SHIFT
        elif entry < 0:
            entry, word_class = 0, _OTHER
        elif entry_classes[entry]:
            word_class = entry_classes[entry]
        entries[count], classes[count], tokens[count] = entry, word_class, token
        count += 1
    entries[count], classes[count] = 0, _OTHER
    return count + 1


@compile_cached()
def match_patterns(
    classes: np.ndarray, head_position: int, starts: np.ndarray, headers: np.ndarray
) -> int:
    """Write the word index and header of each record, and return the number of records."""
    record_count = 0
    max_link_count = 2 if head_position == HEAD_FIRST else 1
    for start in range(1, len(classes) - 1):
        first = classes[start]
        if first > _PARTICIPLE:
            continue
        header, max_length, link_count, has_noun = 0, 0, 0, False
        for length in range(1, MAX_TERM_WORDS + 1):
            last, following = classes[start + length - 1], classes[start + length]
            has_noun |= last == _NOUN
            if length == 1:
                is_valid = last != _PARTICIPLE
            elif head_position == HEAD_LAST:
                is_valid = last == _NOUN
            else:
                is_valid = has_noun and last != _LINK
            if is_valid:
                header |= _IS_VALID << length
                max_length = length
                if (
                    following == _NOUN
                    or _LINK <= following <= _NUMBER
                    or (head_position == HEAD_FIRST and following == _ADJECTIVE)
                ):
                    header |= _HAS_RIGHT_CUT << length
            link_count += following == _LINK
            if following > _LINK or link_count > max_link_count:
                break
            if head_position == HEAD_FIRST:
                if first != _NOUN:
                    break
            elif (following == _LINK and last != _NOUN) or (
                following == _PARTICIPLE and last != _ADJECTIVE
            ):
                break
        if max_length:
            if classes[start - 1] == _NOUN or classes[start - 1] == _NUMBER:
                header |= _HAS_LEFT_CUT
            if first == _NOUN and classes[start + 1] == _NOUN:
                header |= _IS_MODIFIER
            starts[record_count], headers[record_count] = start, header | max_length
            record_count += 1
    return record_count


def get_record_sizes(headers: np.ndarray) -> np.ndarray:
    return np.asarray(FIXED_FIELD_COUNT + (headers & _LENGTH_MASK))


@compile_cached()
def write_records(
    starts: np.ndarray,
    headers: np.ndarray,
    partitions: np.ndarray,
    entries: np.ndarray,
    tokens: np.ndarray,
    segments: np.ndarray,
    cursors: np.ndarray,
    records: np.ndarray,
) -> None:
    """Write each record to `records`, at the element of `cursors` for its partition.

    `segments` has one row per segment: token stop, position minus token index, and document.
    """
    segment = 0
    for index in range(len(starts)):
        start, header, partition = starts[index], headers[index], partitions[index]
        while tokens[start] >= segments[segment, 0]:
            segment += 1
        offset, length = cursors[partition], header & _LENGTH_MASK
        cursors[partition] += FIXED_FIELD_COUNT + length
        records[offset] = header | _IS_INITIAL * (entries[start - 1] == 0)
        records[offset + _BLOCK] = (tokens[start] + segments[segment, 1]) >> BLOCK_BITS
        records[offset + _DOCUMENT] = segments[segment, 2]
        for slot in range(length + 2):
            records[offset + _LEFT_ENTRY + slot] = entries[start - 1 + slot]


@compile_cached()
def scan_records(
    records: np.ndarray,
    entry_words: np.ndarray,
    entry_is_capitalized: np.ndarray,
    first_word: int,
    context_counts: np.ndarray,
    keys: np.ndarray,
    members: np.ndarray,
) -> int:
    """Write the `keys` and `members` of length 1 (see `count_candidates`); return their number.

    The axes of `context_counts` are: word minus `first_word`, is a modifier, is initial, and is
    capitalized.
    """
    offset = count = 0
    while offset < len(records):
        header, entry = records[offset], records[offset + _LEFT_ENTRY + 1]
        word = entry_words[entry]
        is_modifier, is_initial = header // _IS_MODIFIER & 1, header // _IS_INITIAL & 1
        context_counts[word - first_word, is_modifier, is_initial, entry_is_capitalized[entry]] += 1
        keys[count], members[count] = np.int64(word) << 32 | count, offset
        offset += FIXED_FIELD_COUNT + (header & _LENGTH_MASK)
        count += 1
    return count


@compile_cached()
def count_candidates(
    records: np.ndarray,
    keys: np.ndarray,
    members: np.ndarray,
    length: int,
    entry_words: np.ndarray,
    entry_spellings: np.ndarray,
    entry_weights: np.ndarray,
    is_head_first: bool,
    block_use_limit: float,
    last_seen: np.ndarray,
    first_stamp: int,
    spellings: np.ndarray,
    rows: np.ndarray,
) -> tuple[int, int]:
    """Write the candidates of `length` words to `rows`, in TERM_CANDIDATE_LAYOUT.

    A key is `last word << 32 | index`, and `keys` is sorted. A member is `prefix id << 32 | record
    offset`, and `members` is parallel to `keys`. Both are overwritten with the unsorted input for
    `length + 1`. The result, the numbers of rows and of keys, is independent of the record order.

    `last_seen` has four rows, indexed by left word, right word, block and document, with values
    below `first_stamp`. `spellings` is scratch space, with three columns and a row per key.
    """
    row_count = key_count = index = 0
    while index < len(keys):
        word, prefix_id, group_id = keys[index] >> 32, members[index] >> 32, index
        stamp = first_stamp + group_id
        count = cut_count = spelling_count = last_left = 0
        left_count = right_count = block_count = document_count = 0
        is_singleton = (
            index + 1 == len(keys)
            or keys[index + 1] >> 32 != word
            or members[index + 1] >> 32 != prefix_id
        )
        while index < len(keys) and keys[index] >> 32 == word and members[index] >> 32 == prefix_id:
            offset = members[index] & LOW_BITS
            index += 1
            header, left = records[offset], offset + _LEFT_ENTRY
            right_entry = records[left + length + 1]
            if header & _LENGTH_MASK > length:
                keys[key_count] = np.int64(entry_words[right_entry]) << 32 | key_count
                members[key_count] = group_id << 32 | offset
                key_count += 1
            if not header & _IS_VALID << length:
                continue
            count += 1
            last_left = left
            cut_count += (header & _HAS_LEFT_CUT > 0) + (header & _HAS_RIGHT_CUT << length > 0)
            if is_singleton:  # most groups; this avoids their cache misses
                left_count = right_count = block_count = document_count = 1
                break
            left_word, right_word = entry_words[records[left]], entry_words[right_entry]
            block, document = records[offset + _BLOCK], records[offset + _DOCUMENT]
            left_count += last_seen[0, left_word] != stamp
            right_count += last_seen[1, right_word] != stamp
            block_count += last_seen[2, block] != stamp
            document_count += last_seen[3, document] != stamp
            last_seen[0, left_word] = last_seen[1, right_word] = stamp
            last_seen[2, block] = last_seen[3, document] = stamp
            spelling_hash = 0
            for slot in range(1, length + 1):
                spelling_hash = spelling_hash * _HASH_FACTOR + entry_spellings[records[left + slot]]
            spelling = 0
            while spelling < spelling_count and spellings[spelling, _HASH] != spelling_hash:
                spelling += 1
            if spelling == spelling_count:
                spellings[spelling, _HASH], spellings[spelling, _LEFT] = spelling_hash, left
                spellings[spelling, _COUNT] = 0
                spelling_count += 1
            spellings[spelling, _COUNT] += 1
        if not count:
            continue

        best_left, best_hash, best_score = last_left, 0, -1.0
        for spelling in range(spelling_count if spelling_count > 1 else 0):
            left, score = spellings[spelling, _LEFT], float(spellings[spelling, _COUNT])
            head_slot = 1  # the last word before any connecting word
            while not is_head_first and head_slot < length:
                if records[left + head_slot + 1] < SYMBOL_COUNT:
                    break
                head_slot += 1
            for slot in range(1, length + 1):
                entry = entry_spellings[records[left + slot]]
                score *= entry_weights[entry, 1 if slot == head_slot else 0]
            spelling_hash = spellings[spelling, _HASH]
            if score > best_score or (score == best_score and spelling_hash < best_hash):
                best_left, best_hash, best_score = left, spelling_hash, score
        for slot in range(MAX_TERM_WORDS):
            entry = records[best_left + 1 + slot] if slot < length else 0
            rows[row_count, slot] = entry_spellings[entry]
        limited_count = min(count, int(block_use_limit * block_count))
        variety = min(left_count, right_count)
        rows[row_count, MAX_TERM_WORDS] = count
        rows[row_count, MAX_TERM_WORDS + 1] = document_count
        rows[row_count, MAX_TERM_WORDS + 2] = limited_count
        rows[row_count, MAX_TERM_WORDS + 3] = min(variety, limited_count)
        rows[row_count, MAX_TERM_WORDS + 4] = cut_count
        row_count += 1
    return row_count, key_count
