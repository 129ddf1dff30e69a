"""mutate_projects.py FIRST_SEED COUNT: feeds the tool copies of project/ with a damaged .vcxproj, .props or .def file.

A copy that crashes or hangs the tool is kept in the working folder.
"""

import random
import re
import shutil
import sys
from pathlib import Path

from campaign import error_codes, run_seeds

# Values for an element, an attribute or a word of a .def file. The first lines of VALUES are MSBuild's syntax.
VALUES = r"""
$( $() $(Stem $(Stem)$(Stem) $(Absent) $(Absent)\x.cpp $([System.IO.Path]::Combine('a','b')) %( %(Defines) @(ClCompile)
% %0 %00 %0A %0D%0A %22 %3B %5C %FF %C3 %01 ; ;;; = A= =1 A(x)=x A=/* A=%22 A=%5C%20 FACTOR=) int=float defined &#10;
&#13; &amp; &lt; &quot; ' '' ! ( ) == and or exists( exists('') true false 1Byte Debug| | Release|x64|more
. .. \ / *.cpp **\*.cu C: C:\absent\x.cpp -x --help include include\ include\factor.h host.cpp HOST.CPP device.cu
exports.def Native.vcxproj Other.vcxproj settings.props größe 名前 9lives class Kernels kb_run a.b
""".split() + ["", " ", "a b", "x" * 300, "x" * 5000, "a\\" * 3000, "(" * 5000, "!" * 5000, "$(" * 5000]
WORDS = """
EXPORTS LIBRARY NAME BASE DATA CONSTANT PRIVATE NONAME EXPORTAS STACKSIZE SECTIONS = == , " "" ; @ @0 @65536 @-1 @@ ?
??0 _ _@4 @scaled@4 _scaled@4 scaled negated counter fill absent other.scaled ns::scaled scaled<int> class größe 9
Kernels kb_run Times times "a b" "*/" 99999999999999999999
""".split() + ["x" * 5000]
BYTES = [b"", b"\0", b"\xff", b"\xff\xfe", b"\xef\xbb\xbf", b"\r", b"\x1a", b"<", b"&", b'"', b"<![CDATA[", b"<!--"]
ENTITIES = "".join(f'<!ENTITY e{k} "{f"&e{k - 1};" * 10 if k else "x"}">' for k in range(12))


def replace_one(pattern: str, text: str, chance: random.Random, forms) -> str:
    """Replaces one match by one of forms(match)."""
    match = chance.choice(list(re.finditer(pattern, text)) or [None])
    return text[: match.start()] + chance.choice(forms(match[0])) + text[match.end() :] if match else text


def change_value(text, chance):
    new = chance.choice(VALUES)
    values = r'(?<=>)[^<\n]+(?=</)|(?:(?<=Include=")|(?<=Project=")|(?<=Condition="))[^"]*'
    return replace_one(values, text, chance, lambda old: [new, old + new, new + old, f"{old};{new}", f"{old}={new}"])


def rename_element(text, chance):
    names = [*re.findall(r"<(\w+)", text), "Choose", "Target", "CustomBuild", "ProjectName", "Platform"]
    old, new = chance.choice(names), chance.choice(names)
    return re.sub(rf"(</?){old}\b", rf"\g<1>{new}", text)


def change_element(text, chance):
    def forms(old):
        nested = [f"<ItemGroup>{old}</ItemGroup>", "<a>" * 5000 + old + "</a>" * 5000]
        # Each copy of the last one doubles the value.
        return ["", old * 2, old * 500, *nested, re.sub(r"<(\w+)>.*", r"<\1>$(\1)$(\1)%(\1)%(\1)x;</\1>", old) * 60]

    return replace_one(r"<(\w+)[^<>]*(/>|>[^<]*</\1>)", text, chance, forms)


def add_entities(text, chance):
    text = replace_one(r"(?<=>)[^<\n]+(?=</)", text, chance, lambda old: ["&e1;", "&e5;", "&e11;"])
    return text.replace("<Project", f"<!DOCTYPE Project [{ENTITIES}]><Project", 1)


def change_word(text, chance):
    new = chance.choice(WORDS)
    return replace_one(r"\S+", text, chance, lambda old: [new, old + new, f"{old} {new}", f"{old}\n{new} = scaled"])


def change_line(text, chance):
    return replace_one(r".*\n", text, chance, lambda old: ["", old * 2, old * 500, old.strip(), old.swapcase()])


def damage(file: Path, chance: random.Random):
    is_def = file.suffix == ".def"
    changes = [change_word] * 3 + [change_line] if is_def else [change_value] * 12 + [change_element] * 4
    changes += [] if is_def else [rename_element, rename_element, add_entities, change_line]
    text = original = file.read_text()
    while text == original or chance.random() < 0.4:
        text = chance.choice(changes)(text, chance)
    data = text.encode(chance.choice(["utf-8"] * 16 + ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"]), "replace")
    if chance.random() < 0.1:
        at = chance.randrange(len(data) + 1)
        data = data[:at] + chance.choice(BYTES) + chance.choice([data[at:], data[at + 1 :], b""])
    file.write_bytes(data)


def outcome(seed: int, folder: Path) -> str:
    chance = random.Random(seed)
    shutil.copytree(Path(__file__).parent / "project", folder, dirs_exist_ok=True)
    name = chance.choice(["Native.vcxproj"] * 4 + ["exports.def"] * 3 + ["Other.vcxproj", "settings.props"])
    damage(folder / name, chance)
    codes = error_codes(["generate", str(folder / "Native.vcxproj"), "-o", str(folder / "output"), "--cache", "cache"])
    return f"{Path(name).suffix} {'refused' if codes else 'accepted'}"


if __name__ == "__main__":
    sys.exit(run_seeds(int(sys.argv[1]), int(sys.argv[2]), outcome))
