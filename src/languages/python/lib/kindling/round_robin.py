"""Reproduces the random start partition of Spark's round-robin `repartition`."""

_UINT64_MASK = 2**64 - 1


def _hash_murmur3(words: tuple[int, int], seed: int) -> int:
    mask = 2**32 - 1
    for word in words:
        word = word * 0xCC9E2D51 & mask
        seed ^= (word << 15 | word >> 17) * 0x1B873593 & mask
        seed = ((seed << 13 | seed >> 19) * 5 + 0xE6546B64) & mask
    seed ^= 8
    seed = (seed ^ seed >> 16) * 0x85EBCA6B & mask
    seed = (seed ^ seed >> 13) * 0xC2B2AE35 & mask
    return seed ^ seed >> 16


def get_round_robin_start(partition: int, partition_count: int) -> int:
    """Returns the first output partition of Spark's `repartition`: `XORShiftRandom(partition).nextInt` plus 1."""
    words = (0, int.from_bytes(partition.to_bytes(4, "big"), "little"))
    low = _hash_murmur3(words, 0x3C074A61)
    state = _hash_murmur3(words, low) << 32 | low
    state ^= state << 21 & _UINT64_MASK
    state ^= state >> 35
    random_value = (state ^ state << 4) & (2**31 - 1)
    return (
        (random_value * partition_count >> 31 if partition_count.bit_count() == 1 else random_value) + 1
    ) % partition_count
