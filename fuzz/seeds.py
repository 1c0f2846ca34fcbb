"""The inputs that the fuzzers start from: classes and manifests of the corpus, and a tiny JDK image."""
import itertools
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

LARGEST = 6000
# Libraries whose classes mostly stand alone, so that their code runs without their neighbours' private parts.
RUNNABLE = ("commons-codec", "commons-lang3", "commons-math3", "guava", "asm")


def classes(jars: list[Path]) -> Iterator[tuple[str, bytes]]:
    for jar in jars:
        if jar.stem in RUNNABLE:
            with zipfile.ZipFile(jar) as archive:
                for name in archive.namelist():
                    if name.endswith(".class") and not name.startswith("META-INF"):
                        yield name, archive.read(name)


def manifests(jars: list[Path]) -> Iterator[bytes]:
    for jar in jars:
        with zipfile.ZipFile(jar) as archive:
            yield archive.read("META-INF/MANIFEST.MF")[:LARGEST]
    yield b"Multi-Release: true\nMain-Class: a.B\nClass-Path: a.jar\n  b/\n\nName: a/b/\nSealed: true\n\n"


def name_hash(name: str, seed: int) -> int:
    for byte in name.encode():
        seed = (seed * 0x01000193 ^ byte) & 0xFFFFFFFF
    return seed & 0x7FFFFFFF


def image() -> bytes:
    """An image of one module, with a plain file and a compressed one, in the format of src/source/jimage.cpp."""
    strings, records, data = bytearray(b"\0"), bytearray(), bytearray()
    offsets: dict[str, int] = {}

    def string(text: str) -> int:
        strings.extend(text.encode() + b"\0")
        return len(strings) - len(text) - 1

    def add(name: str, parts: list[str], content: bytes, inflated_size: int = 0) -> None:
        sizes = [len(content), inflated_size] if inflated_size else [0, len(content)]
        offsets[name] = len(records)
        for kind, value in enumerate([*map(string, parts), len(data), *sizes], start=1):
            records.extend(struct.pack(">BH", kind << 3 | 1, value))
        records.append(0)
        data.extend(content)

    text = b"some text, " * 8
    packed = zlib.compress(text)
    header = struct.pack("=IQQIIB", 0xCAFEFAFA, len(packed), len(text), string("zip"), 0, 1)
    add("/m/p/A.class", ["m", "p", "A", "class"], text)
    add("/m/p/b.txt", ["m", "p", "b", "txt"], header + packed, len(text))
    add("/packages/p", ["packages", "", "p", ""], struct.pack("=II", 0, string("m")))
    add("/modules/m", ["modules", "", "m", ""], b"")
    add("/modules", ["", "", "/modules", ""], struct.pack("=I", offsets["/modules/m"]))

    # Every bucket redirects with the same seed: one under which no two names share a slot.
    count = len(offsets)
    seed = next(seed for seed in itertools.count(1) if len({name_hash(name, seed) % count for name in offsets}) == count)
    table = [offsets[name] for name in sorted(offsets, key=lambda name: name_hash(name, seed) % count)]
    head = struct.pack("=7I", 0xCAFEDADA, 0x10000, 0, count, count, len(records), len(strings))
    return head + struct.pack(f"={2 * count}I", *[seed] * count, *table) + records + strings + data
