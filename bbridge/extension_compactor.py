"""Remove comments and spare spaces from JavaScript, so that a page has less to load.

Names stay, and each top-level statement starts a line, which keeps stack traces readable.
"""

import re
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Parser, Query, QueryCursor

# Spaces are needed between two words, in `1 .toFixed()`, and where `+ +`, `- -` or `< !--` would join.
_SPACES = re.compile(rb"((?<=[\w$\x80-\xff]) (?=[\w$\x80-\xff])|(?<=\d) (?=\.)|(?<=[-+<]) (?=[-+!]))| ")
# Prettier ends every statement with a semicolon, so no line break has to end one.
_INNER_BREAKS = re.compile(rb"(?<=[;}=>&|?:])\n+(?= )")
# The last semicolon of a block, the last comma of a list unless it makes a hole, and the brackets of `(a)=>`.
_SPARE_PUNCTUATION = re.compile(
    rb";(?=\v*\})|(?<![,\[\v]),(?=\v*[})\]])|(?<![\w$\x80-\xff])\(([\w$]+)\)(?==>)"
)
_SPARE_BREAKS = re.compile(rb"(?<=[{(\[,])\n+|\n+(?=[\n})\].?:])")
_WORD_OR_SLASH = re.compile(rb"\s*[\w/]")
_LITERAL = b"\0"
# Stands for a line break that may go. It is white space too, and lets errors name a line of the source.
SPARE_BREAK = "\v"


@cache
def compact(source: str) -> str:
    data = source.encode()
    parser, query = _grammar()
    nodes = QueryCursor(query).captures(parser.parse(data).root_node).get("token", [])
    code: list[bytes] = []
    literals: list[bytes] = []
    at = 0
    for node in sorted(nodes, key=lambda node: node.start_byte):
        code.append(data[at : node.start_byte])
        at = node.end_byte
        text = data[node.start_byte : at]
        if node.type == "comment":
            code.append(b"\n" * text.count(b"\n") or b" ")
        else:
            # A regular expression could join a word after it as its flags, or a division before it.
            may_join = code[-1].rstrip()[-1:] in b"/<" or _WORD_OR_SLASH.match(data, at)
            literals.append(b" %s " % text if node.type == "regex" and may_join else text)
            code.append(_LITERAL)
    rest = _INNER_BREAKS.sub(_spare, b"".join(code) + data[at:])
    rest = _SPARE_BREAKS.sub(_spare, _SPACES.sub(rb"\1", re.sub(rb"[ \t]+", b" ", rest)))
    pieces = zip(_SPARE_PUNCTUATION.sub(rb"\1", rest).split(_LITERAL), [*literals, b""], strict=True)
    return b"".join(piece + literal for piece, literal in pieces).decode()


def _spare(breaks: re.Match[bytes]) -> bytes:
    return SPARE_BREAK.encode() * len(breaks[0])


@cache
def _grammar() -> tuple[Parser, Query]:
    language = Language(tree_sitter_javascript.language())
    return Parser(language), Query(
        language, "[(comment) (string_fragment) (escape_sequence) (regex) (empty_statement)] @token"
    )
