"""Detection of unsupported file types by suffix and magic number, for specific error messages."""

import re
from pathlib import Path

from glove_edu.support.errors import ParameterError

_EXPORT_TEXT = "Export its content as plain text."
_EXPORT_CSV = "Export it as CSV."
_EXTRACT = "Extract it, and pass the extracted file."
_EXPORT_PICKLE = (
    "Unpickling can execute code, so pickles are never opened. Export it as text; in gensim, call "
    "model.wv.save_word2vec_format('vectors.txt')."
)
# (regular expression for the first bytes, file type, remedy)
_TYPES_BY_SIGNATURE = [
    (rb"%PDF-", "a PDF document", _EXPORT_TEXT),
    (rb"\{\\rtf", "an RTF document", _EXPORT_TEXT),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)", "a web page", _EXPORT_TEXT),
    (rb"\xd0\xcf\x11\xe0", "a Word or Excel file", _EXPORT_TEXT),
    (rb"PAR1\x15", "a Parquet table", _EXPORT_CSV),
    (rb"SQLite format 3\0", "an SQLite database", _EXPORT_CSV),
    (rb"\x89PNG|\xff\xd8\xff", "an image", "Pass another file."),
    (rb"\x93NUMPY", "a numpy array", "Load it with numpy, and call WordVectors(words, array)."),
    (rb"\x80[\x02-\x05]", "a Python pickle (such as gensim's .kv or .model)", _EXPORT_PICKLE),
    (rb"\xba\x16\x4f\x2f", "a fastText model", "Load the model's .vec file instead."),
    (rb"PK\x03\x04", "a zip archive", _EXTRACT),
    (rb"(?s).{257}ustar(\x0000|  \0)", "a tar archive", _EXTRACT),
    (rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "a 7z, RAR or Zstandard archive", _EXTRACT),
    (rb"\x1f\x8b", "gzip data", "Decompress it, or add .gz to its name."),
    (rb"BZh[1-9]1AY&SY", "bzip2 data", "Decompress it, or add .bz2 to its name."),
    (rb"\xfd7zXZ", "xz data", "Decompress it, or add .xz to its name."),
]
# (suffixes, file type, remedy), for types whose first bytes are those of any text or zip archive
_TYPES_BY_SUFFIX = [
    ({".html", ".htm", ".xhtml"}, "a web page", _EXPORT_TEXT),
    ({".xml"}, "XML", _EXPORT_TEXT),
    ({".rtf"}, "an RTF document", _EXPORT_TEXT),
    ({".ipynb"}, "a Jupyter notebook", _EXPORT_TEXT),
    ({".json"}, "JSON", "Save it as JSON Lines, one object per line, with the suffix .jsonl."),
    ({".docx", ".odt", ".pages"}, "a word processor's document", _EXPORT_TEXT),
    ({".pptx", ".odp"}, "a presentation", _EXPORT_TEXT),
    ({".epub"}, "an e-book", _EXPORT_TEXT),
    ({".xlsx", ".ods", ".numbers"}, "a spreadsheet", _EXPORT_CSV),
]


def reject_unsupported_file(
    path: Path, first_bytes: bytes, expected_type: str, suffix: str = ""
) -> None:
    """Raise an error if a file has a type that is recognized but not supported.

    Parameters
    ----------
    path : Path
        Used only in the error message.
    first_bytes : bytes
        The start of the file's decompressed content.
    expected_type : str
        What the caller reads, such as "plain text".
    suffix : str
        The lowercase suffix, which takes precedence over ``first_bytes``. "" ignores the name.

    Raises
    ------
    ParameterError
        With the detected type, and how to convert the file.
    """
    matches = []
    for suffixes, file_type, remedy in _TYPES_BY_SUFFIX:
        if suffix in suffixes:
            matches.append((file_type, remedy))
    for signature, file_type, remedy in _TYPES_BY_SIGNATURE:
        if re.match(signature, first_bytes):
            matches.append((file_type, remedy))
    if matches:
        file_type, remedy = matches[0]
        raise ParameterError(path, f" is {file_type}, not {expected_type}. {remedy}")
