"""The input of an import: a file, a stream or pasted text, and its decoding."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import filterfalse, islice
from pathlib import Path
from typing import BinaryIO, Self, TextIO

lazy import chardet

from visualizer.core.errors import InputError
from visualizer.core.limits import MAX_FILE_BYTES
from visualizer.core.messages import Message, Paragraph
from visualizer.data.tables.cells import quote_cell

# Left to choose among every encoding, chardet misreads short Western European files.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp949", "cp932", "gb18030")
NOT_A_TABLE = Message("It is neither text nor a workbook. Save the table as CSV or xlsx.")
MAX_SAMPLE_TOKENS = 20_000

_NON_ASCII_WORD = re.compile(rb"[A-Za-z]{0,30}[\x80-\xff][\x40-\xff]*")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")


@dataclass(frozen=True)
class InputSource:
    """`name` identifies the input in messages."""

    name: str
    content: bytes | str = field(repr=False)

    def __post_init__(self) -> None:
        _check_length(self.name, len(self.content))

    @classmethod
    def from_path(cls, path: str | Path) -> Self:
        path = Path(path)
        try:
            if path.is_dir():
                raise InputError(Message("{path} is a folder. Choose a file inside it.", path=path))
            _check_length(path.name, path.stat().st_size)
            with path.open("rb") as stream:
                return cls.from_stream(path.name, stream)
        except FileNotFoundError:
            raise InputError(Message("There is no file {path}. Check its name and its folder.", path=path)) from None
        except UnicodeEncodeError:
            raise InputError(Message("This locale cannot spell {path}. Use a UTF-8 locale.", path=path)) from None
        except OSError as error:
            raise _make_read_error(str(path), error) from error

    @classmethod
    def from_stream(cls, name: str, stream: BinaryIO) -> Self:
        content = io.BytesIO()
        try:
            while chunk := stream.read(1 << 20):
                content.write(chunk)
                _check_length(name, content.tell())
        except OSError as error:
            raise _make_read_error(name, error) from error
        return cls(name, content.getvalue())


@dataclass(frozen=True)
class EncodedText:
    """Text that is decoded in chunks, so that a large file is never in memory twice."""

    data: bytes = field(repr=False)
    encoding: str

    @classmethod
    def from_content(cls, content: bytes | str, encoding: str | None = None) -> Self:
        """`encoding` overrides detection. It does not apply to a `str`."""
        if isinstance(content, str):
            return cls(content.encode(errors="replace"), "utf-8")
        text = cls(content, _detect_encoding(content) if encoding is None else _check_encoding(content, encoding))
        prefix = text.read_prefix(10_000)
        if 100 * len(_CONTROL_CHARACTER.findall(prefix)) > len(prefix):
            raise InputError(NOT_A_TABLE, None if encoding is None else "encoding")
        return text

    def open(self) -> TextIO:
        """Every kind of line end reads as a line feed, and a byte order mark is dropped."""
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(io.BytesIO(self.data), encoding, errors="replace")

    def read_prefix(self, size: int) -> str:
        with self.open() as stream:
            return stream.read(size)

    def get_fraction_read(self, stream: TextIO) -> float:
        return stream.buffer.tell() / max(len(self.data), 1)


def _detect_encoding(content: bytes) -> str:
    """chardet sees only the non-ASCII words, because a table's digits mislead it."""
    lines = () if content.isascii() else filterfalse(bytes.isascii, io.BytesIO(content))
    tokens = (match[0] for line in lines for match in _NON_ASCII_WORD.finditer(line))
    sample = b" ".join(islice(tokens, MAX_SAMPLE_TOKENS))
    encoding = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError(NOT_A_TABLE)
    return encoding.removesuffix("-sig")


def _check_encoding(content: bytes, encoding: str) -> str:
    """Return the codec's standard name, if it decodes all of `content`."""
    name = quote_cell(encoding)
    try:
        with io.TextIOWrapper(io.BytesIO(content), encoding) as stream:
            while chunk := stream.read(1 << 20):
                chunk.encode()  # some codecs yield lone surrogates
        return codecs.lookup(encoding).name
    except UnicodeError:
        message = Message("It is not valid {name} text. Choose another encoding, or let it be detected.", name=name)
    except LookupError, ValueError:
        message = Message("There is no encoding {name}. Choose one such as utf-8, cp1252 or cp949.", name=name)
    raise InputError(message, "encoding")


def _check_length(name: str, length: int) -> None:
    if length > MAX_FILE_BYTES:
        size = MAX_FILE_BYTES // 10**6
        raise InputError(Message("{name} is larger than the limit of {size} MB. Use fewer rows.", name=name, size=size))


def _make_read_error(name: str, error: OSError) -> InputError:
    message = Message("{name} cannot be read ({cause}).", name=name, cause=error.strerror or error)
    return InputError(Paragraph(message, Message("Check its permissions, and close any program that has it open.")))


@contextmanager
def report_damage(message: Message) -> Iterator[None]:
    """Raise `InputError(message)` for any failure of a library that parses a binary file."""
    try:
        yield
    except InputError, KeyboardInterrupt, GeneratorExit:
        raise
    except BaseException as error:  # a panic in calamine's Rust code is not an `Exception`
        raise InputError(message) from error
