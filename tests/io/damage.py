"""Seeded damage to files, for readers that must answer any input with tracks or an InputError."""

import numpy as np

_SCRAPS = [b"", b",", b"\n", b"\r", b"-", b".", b"e999", b"9" * 40, b"\xff\0", b" ", b"nan", b'"', b"{}"]


def damage(files, rounds=150, seed=0):
    """Yield with one of the files damaged in a few places, and then mend it."""
    random = np.random.default_rng(seed)
    for _ in range(rounds):
        file = files[random.integers(len(files))]
        sound = file.read_bytes()
        content = bytearray(sound)
        for _ in range(random.integers(1, 4)):
            start, length = random.integers(len(content) + 1), random.choice([0, 1, 1, 3, 1000])
            scrap = _SCRAPS[random.integers(len(_SCRAPS))]
            content[start : start + length] = scrap if random.random() < 0.6 else random.bytes(min(length, 3))
        file.write_bytes(content)
        yield
        file.write_bytes(sound)
