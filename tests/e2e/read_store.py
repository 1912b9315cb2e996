"""Reads a store by docs/store-format.md alone. It writes the plain contents of each file to a folder.

Usage: read_store.py STORE FOLDER
"""

import base64
import hashlib
import io
import json
import re
import struct
import sys
import zlib
from functools import cache
from pathlib import Path

import zstandard

STORE, OUT = map(Path, sys.argv[1:])
NAME = re.compile(rb"""(?<![\w$"'\\])(?<![^.]\.)(?<!^\.)(?!(?<=[{,])[\w$]+:)[A-Za-z_$][\w$]{0,2}(?![\w$])""")
LEFT_OUT = re.compile(rb"(\nWARC-(Payload|Block)-Digest: (sha1|sha256):)([\1\2])")


def unframe(frame, prefix=b""):
    raw = zstandard.ZstdCompressionDict(prefix, dict_type=zstandard.DICT_TYPE_RAWCONTENT) if prefix else None
    return zstandard.ZstdDecompressor(dict_data=raw).decompress(frame)


@cache
def pack(name):
    """Its data, its catalogue, and where its listings start."""
    file = (STORE / "packs" / f"{name}.pack").read_bytes()
    pages = [file[at : at + 2052] for at in range(0, len(file), 2052)]
    assert all(zlib.crc32(page[:2048]) ^ n == int.from_bytes(page[2048:], "little") for n, page in enumerate(pages))
    data = b""
    for first in range(0, len(pages), 8192 + 32):
        stripe = pages[first : first + 8192 + 32]
        count = next(n for n in range(8193) if n + max(3, -(-n // 256)) == len(stripe))
        data += b"".join(page[:2048] for page in stripe[:count])
    assert data.startswith(b"leanwarc-pack 1\n")
    start, length, _ = struct.unpack("<3Q", data[-24:])
    return data, json.loads(unframe(data[start : start + length])), start + length


def renamed(bases, renames):
    names, gaps = renames.split(b"\n", 1)
    changes, place = {}, -1
    for name, gap in zip(names.split(), re.findall(rb"\xff*[^\xff]", gaps)):
        place += sum(gap) + 1
        changes[place] = name
    count = iter(range(sys.maxsize))
    for base in bases:
        current = {}

        def replace(found, current=current):
            if (new := changes.get(next(count))) is not None:
                current[found[0]] = new
            return current.get(found[0], found[0])

        yield NAME.sub(replace, base)


@cache
def block(name, number):
    data, catalogue, _ = pack(name)
    entry = catalogue["blocks"][number]
    stored, split = data[entry["at"] : entry["at"] + entry["len"]], entry.get("renames", 0)
    bases = [body(name, base) for base in entry.get("bases", [])]
    return unframe(stored[split:], b"".join(renamed(bases, unframe(stored[:split])) if split else bases))


def body(name, reference):
    if reference is None:
        return b""
    if reference[0]:
        name = pack(name)[1]["packs"][reference[0] - 1]
    entry = pack(name)[1]["bodies"][reference[1]]
    number, length = entry["block"], entry.get("stored", entry["size"])
    stored = block(name, number)[entry.get("start", 0) :]
    while len(stored) < length:
        number += 1
        stored += block(name, number)
    made = stored[:length]
    if "form" in entry:
        base, raw, made = io.BytesIO(body(name, entry["form"]["sent"])), io.BytesIO(made), b""
        for copy, skip, literal in json.loads(raw.readline())["framed"]["pieces"]:
            made += base.read(copy + skip)[:copy] + raw.read(literal)
    assert "sha256:" + hashlib.sha256(made).hexdigest() == entry["digest"]
    return made


def with_digests(heads, content):
    warc = re.match(rb"(?s).*?\n\r?\n", heads)[0]
    http = heads[len(warc) :]

    def digest(found):
        value = hashlib.new(found[3].decode(), (http if found[2] == b"Block" else b"") + content).digest()
        return found[1] + (value.hex().encode() if found[4] == b"\1" else base64.b32encode(value).rstrip(b"="))

    return LEFT_OUT.sub(digest, warc) + http


def records(name, file):
    data, _, listings = pack(name)
    at, length = file["listing"]
    all_heads = io.BytesIO(b"".join(body(name, heads) for heads in file["heads"]))
    for _, _, reference in json.loads(unframe(data[listings + at :][:length]))["records"]:
        length, content = int(all_heads.readline()), body(name, reference)
        heads = all_heads.read(abs(length))
        yield with_digests(heads, content) if length > 0 else heads, content


def contents(name, file):
    if "heads" not in file:
        return body(name, file["body"])
    known, steps, made = list(records(name, file)), io.BytesIO(body(name, file["body"])), b""
    while True:
        match json.loads(steps.readline())["file"]:
            case {"bytes": length}:
                made += steps.read(length)
            case {"record": number}:
                made += b"".join(known[number])
            case {"body": number}:
                made += known[number][1]
            case {"base64": number}:
                made += base64.b64encode(known[number][1])
            case {"text": [number, escapes]}:
                made += "".join(escapes.get(letter, letter) for letter in known[number][1].decode()).encode()
            case {"layer": digest} | {"done": [_, digest]}:
                assert digest == "sha256:" + hashlib.sha256(made).hexdigest()
                return made


for path in sorted(STORE.glob("packs/*.pack")):
    for file in pack(path.stem)[1]["files"]:
        (OUT / file["name"]).parent.mkdir(parents=True, exist_ok=True)
        (OUT / file["name"]).write_bytes(contents(path.stem, file))
