"""Just enough of the class file format to pick classes from jars and to damage them in one place."""
import struct
import zipfile
from collections.abc import Callable, Iterator
from random import Random

CONSTANT_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}
OPCODES_BY_LENGTH = {
    2: [16, 18, *range(21, 26), *range(54, 59), 169, 188],
    3: [17, 19, 20, 132, *range(153, 169), *range(178, 185), 187, 189, 192, 193, 198, 199],
    4: [197],
    5: [185, 186, 200, 201],
}
LENGTH = {opcode: length for length, opcodes in OPCODES_BY_LENGTH.items() for opcode in opcodes}
OPCODES_BY_LENGTH[1] = [opcode for opcode in range(196) if opcode not in LENGTH and opcode not in (170, 171)]


class ClassFile:
    """The offsets of a well-formed class file's parts."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.constants: dict[int, int] = {}  # index -> offset of the tag
        self.members: list[int] = []  # offset of access_flags
        self.attributes: list[tuple[str, int, int]] = []  # (name, offset of the body, length)
        self.method_names: list[str] = []
        at, index = 10, 1
        while index < self.u2(8):
            tag = data[at]
            self.constants[index] = at
            at += 3 + self.u2(at + 1) if tag == 1 else 1 + CONSTANT_SIZES[tag]
            index += 2 if tag in (5, 6) else 1
        self.header = at
        interfaces = [self.u2(at + 8 + 2 * i) for i in range(self.u2(at + 6))]
        self.supertypes = [self.text(self.u2(self.constants[i] + 1)) for i in [self.u2(at + 4), *interfaces] if i]
        at += 8 + 2 * len(interfaces)
        for are_methods in (False, True):
            count, at = self.u2(at), at + 2
            for _ in range(count):
                self.members.append(at)
                if are_methods:
                    self.method_names.append(self.text(self.u2(at + 2)))
                at = self.walk_attributes(at + 6)
        self.walk_attributes(at)

    def u2(self, at: int) -> int:
        return struct.unpack_from(">H", self.data, at)[0]

    def s4(self, at: int) -> int:
        return struct.unpack_from(">i", self.data, at)[0]

    def text(self, index: int) -> str:
        at = self.constants[index]
        return self.data[at + 3 : at + 3 + self.u2(at + 1)].decode(errors="replace")

    def walk_attributes(self, at: int) -> int:
        count, at = self.u2(at), at + 2
        for _ in range(count):
            name, length = self.text(self.u2(at)), self.s4(at + 2)
            self.attributes.append((name, at + 6, length))
            if name == "Code":
                handlers = at + 14 + self.s4(at + 10)
                self.walk_attributes(handlers + 2 + 8 * self.u2(handlers))
            at += 6 + length
        return at

    def instructions(self, code: int) -> Iterator[tuple[int, int]]:
        """(offset, length) of each instruction of the Code attribute whose body starts at `code`."""
        start = at = code + 8
        while at < start + self.s4(code + 4):
            opcode, table = self.data[at], at + 4 - (at - start) % 4
            if opcode == 170:
                length = table - at + 12 + 4 * (self.s4(table + 8) - self.s4(table + 4) + 1)
            elif opcode == 171:
                length = table - at + 8 + 8 * self.s4(table + 4)
            elif opcode == 196:
                length = 6 if self.data[at + 1] == 132 else 4
            else:
                length = LENGTH.get(opcode, 1)
            yield at, length
            at += length


def read_classes(class_path: str) -> dict[str, ClassFile]:
    """Internal name -> ClassFile, for the jars of a class path; the first copy wins."""
    classes = {}
    for path in class_path.split(":"):
        with zipfile.ZipFile(path) as jar:
            for entry in jar.namelist():
                name = entry.removesuffix(".class")
                if name != entry and name not in classes and not name.startswith("META-INF/") and "module-info" not in name:
                    classes[name] = ClassFile(jar.read(entry))
    return classes


def mutate(original: ClassFile, random: Random) -> tuple[str, bytes]:
    """(what changed, new bytes). One in four is also made version 49 or 50, for the type-inferring verifier."""
    data = bytearray(original.data)
    codes = [at for name, at, _ in original.attributes if name == "Code"]
    kinds = ["constant", "class-flags", "member-flags", "descriptor", "attribute"]
    kind = random.choice(kinds + (["opcode"] * 4 + ["operand"] * 3 + ["sizes", "frames", "handler"] if codes else []))

    def put2(at: int, value: int) -> None:
        struct.pack_into(">H", data, at, value & 0xFFFF)

    def nudge(at: int) -> None:
        data[at] = (data[at] + random.choice([-2, -1, 1, 2, random.randrange(1, 256)])) & 0xFF

    def nudge_attribute(wanted: Callable[[str], bool]) -> None:
        bodies = [(at, length) for name, at, length in original.attributes if length and wanted(name)]
        at, length = random.choice(bodies or [(original.header, 8)])
        nudge(at + random.randrange(length))

    if kind == "constant":
        at = random.choice(list(original.constants.values()))
        if data[at] == 1 and original.u2(at + 1):
            data[at + 3 + random.randrange(original.u2(at + 1))] = random.choice(b"./;[<>()LVIJa\x00\x80\xc0\xf0")
        else:
            nudge(at + random.randrange(3))
    elif kind in ("class-flags", "member-flags"):
        at = random.choice(original.members) if kind == "member-flags" and original.members else original.header
        put2(at, original.u2(at) ^ 1 << random.randrange(16))
    elif kind == "descriptor" and original.members:
        put2(random.choice(original.members) + 4, original.u2(random.choice(original.members) + random.choice([2, 4, 4, 4])))
    elif kind in ("attribute", "descriptor"):
        nudge_attribute(lambda name: name not in ("Code", "StackMapTable"))
    elif kind == "frames":
        nudge_attribute(lambda name: name == "StackMapTable")
    else:
        code = random.choice(codes)
        handlers = code + 8 + original.s4(code + 4)
        at, length = random.choice(list(original.instructions(code)))
        if kind == "sizes":
            at = code + random.choice([0, 2])
            put2(at, max(original.u2(at) - 1, 0))
        elif kind == "handler" and original.u2(handlers):
            nudge(handlers + 3 + 2 * random.randrange(4 * original.u2(handlers)))
        elif length > 1 and (kind == "operand" or length not in OPCODES_BY_LENGTH):
            nudge(at + min(length - 1, 2) if length <= 5 else at + random.randrange(1, length))
        else:
            kind = "opcode"
            near = [opcode for opcode in OPCODES_BY_LENGTH[length] if 0 < abs(opcode - data[at]) <= 5]
            data[at] = random.choice(near if near and random.random() < 0.7 else OPCODES_BY_LENGTH[length])
    if random.random() < 0.25:
        put2(6, random.choice([49, 49, 50]))
        kind += f" in version {data[7]}"
    return kind, bytes(data)
