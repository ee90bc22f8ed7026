"""Compares two runs of a stage."""

import difflib
import re

MOST_LINES = 30
OUTPUT = "the output"

# What also differs between two runs of dash: where, and which text.
VOLATILE = [
    (r".*", r"\d{4}-\d\d-\d\d[ T]+\d\d:\d\d:\d\d"),
    (r".*", r"(\w{3},? )?(\w{3} +\d+|\d+ \w{3} \d{4}) \d\d:\d\d:\d\d"),
    (OUTPUT, r"^(Fetched|I: success in) .*"),
    (OUTPUT, r"^libfakeroot internal error: payload not recognized!\n"),  # A race in fakeroot.
    (r"/var/cache/ldconfig/aux-cache", r".+"),  # It holds inode numbers.
    (r"/var/cache/apt/.*\.bin", r".+"),  # They hold the times of files.
    (r"/build/.*\.changes", r"^ \w+ (?=.*\.buildinfo$)"),  # The digest of a file with a date.
    (r"/build/.*/config\.log", r"/tmp/cc\w{6}"),
]
VOLATILE_NAME = re.compile(r"(?<=^/tmp/mawk-err)\d+")

# What differs on purpose. A message starts with `FILE:LINE:`, where dash puts a space between.
# And Debian's dash has no LINENO, so configure writes the numbers into a copy of itself.
INTENDED = [
    (rf"{OUTPUT}|/build/.*/config\.log", r"(?<=\w:) (?=\d+: \S+: not found$)"),
    (r"/build/.*/config\.log", r"(?<=^config\.status:)\d+"),
    (r"/build/.*/config\.status", r"(?<=\$as_me:)(\d+|\$LINENO)"),
    (r"/build/.*/config\.status", r'(?<=as_lineno-)(\d+|\$LINENO)|"(\d+|\$LINENO)"(?= 5)'),
]
ONLY_FOR_DASH = re.compile(r"/build/.*/configure\.lineno")


def comparable_lines(title, text):
    for where, pattern in VOLATILE + INTENDED:
        if re.fullmatch(where, title):
            text = re.sub(pattern, "", text, flags=re.MULTILINE)
    return text.splitlines(keepends=True)


def comparable_tree(tree):
    names = (name for name in tree if not ONLY_FOR_DASH.fullmatch(name))
    return {VOLATILE_NAME.sub("", name): tree[name] for name in names}


def compare_texts(title, expected, got):
    if expected == got:
        return
    texts = [comparable_lines(title, text) for text in (expected, got)]
    if lines := list(difflib.unified_diff(*texts, n=0))[2:]:
        yield "\n".join([title, *(f"  {line.rstrip()[:200]}" for line in lines[:MOST_LINES])])


def compare_stages(expected, got):
    """Describes each difference: `-` is the expected side."""
    yield from compare_texts(OUTPUT, expected.output, got.output)
    trees = comparable_tree(expected.tree), comparable_tree(got.tree)
    for name in sorted(trees[0].keys() | trees[1].keys()):
        one, other = (tree.get(name) for tree in trees)
        if not one or not other:
            yield f"{name} is {'missing' if one else 'extra'}"
        elif one.attributes != other.attributes:
            yield f"{name} is {other.attributes}, not {one.attributes}"
        else:
            yield from compare_texts(name, one.content, other.content)
