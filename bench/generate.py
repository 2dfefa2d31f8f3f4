"""Generates GreyScript that resembles real tools, from a seed."""

import random
from collections.abc import Iterator
from pathlib import Path

WORDS = ["host", "port", "user", "entry", "route", "proxy", "vault", "probe", "mail", "token", "trace", "node"]

LIBRARY = """\
// Helpers that every tool imports.
paint = function(text, color = "white")
    return "<color=" + color + ">" + text + "</color>"
end function

report = function(text)
    print(paint("[+] ", "green") + text)
end function
"""

TEMPLATES = [
    """\
// Reads the lines of the {a} file, and leaves out the empty ones.
{name} = function(computer, {a}_path)
    {a}_file = computer.File({a}_path)
    if not {a}_file then return []
    content = {a}_file.get_content
    if content == null then return []
    kept = []
    for line in content.split(char(10))
        if line.trim.len > {n} % 3 then kept.push(line.trim)
    end for
    return kept
end function
report("Found " + {name}(get_shell.host_computer, "/etc/{b}").len + " {b} entries")
""",
    """\
{name} = {{"classID": "{a}", "limit": {n}, "items": []}}
{name}.add = function({b}_name, weight = 1)
    if self.items.len >= self.limit then
        report(paint("The {a} list is full; remove an entry and try again.", "red"))
        return false
    end if
    self.items.push({{"name": {b}_name, "weight": weight * {n} + 1}})
    return true
end function
{name}.add("{b}", {n})
""",
    """\
// Describes each open port of a {a}.
{name} = function(address)
    router = get_router(address)
    if typeof(router) != "router" then
        return "No {b} answers at " + address
    end if
    rows = ["PORT STATE {a}"]
    for open_port in router.used_ports
        if open_port.port_number == {n} and not open_port.is_closed then
            rows.push(open_port.port_number + " open " + open_port.get_lan_ip)
        else if open_port.is_closed then
            rows.push(open_port.port_number + " closed -")
        end if
    end for
    return format_columns(rows.join(char(10)))
end function
report({name}(user_input("Address of the {a}: ")))
""",
    """\
{name} = function(text)
    total = {n}
    position = 0
    while position < text.len
        total = (total * 31 + code(text[position])) % 65521
        position = position + 1
    end while
    return str(total) + "-" + text[0:4].upper
end function
report("Checksum of the {a}: " + {name}("{b} {a} {n}"))
""",
]

IMPORT = 'import_code("/home/player/lib/core.src")\n'


def generate_program(size: int, seed: int = 0, header: str = IMPORT) -> str:
    """Returns a program of at least `size` bytes. With `LIBRARY` as its `header`, it needs no import."""
    rng = random.Random(seed)
    parts = [header]
    length = len(header)
    while length < size:
        a, b = rng.sample(WORDS, 2)
        part = rng.choice(TEMPLATES).format(name=f"{a}_{b}_{len(parts)}", a=a, b=b, n=rng.randrange(1, 1000))
        parts.append(part)
        length += len(part) + 1
    return "\n".join(parts)


def generate_tools(count: int, size: int = 10_000) -> Iterator[tuple[str, str]]:
    """Yields the path and text of a library, and of `count` programs that import it."""
    yield "lib/core.src", LIBRARY
    for index in range(count):
        yield f"tools/group{index // 100}/tool{index}.src", generate_program(size, index)


def write_tools(directory: Path, count: int, size: int = 10_000) -> Path:
    """Writes one file at a time, since a child's peak memory is at least that of this process."""
    for path, text in generate_tools(count, size):
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text)
    return directory
