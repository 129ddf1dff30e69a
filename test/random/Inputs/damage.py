"""Random changes to a C++ or CUDA source. Most leave it valid C++, so that it reaches kernelbind's own analysis."""

import random
import re

TOKEN = re.compile(r'//[^\n]*|/\*[\s\S]*?\*/|#[^\n]*|"(?:\\.|[^"\n])*"|\s+|\d[\w.]*|\w+|'
                   r"<<<|>>>|::|->|\+\+|--|&&|\|\||<<|[-+*/<>=!|&^]=|.")
ALIKE = [
    group.split()
    for group in (
        "+ - * / + - * / % & | ^ << ,",
        "= += -= *= /=",
        "++ --",
        "< <= > >= == != && ||",
        "int unsigned float double char short long bool size_t int64_t uint8_t auto float4 __half",
        "const constexpr static inline volatile extern __shared__ __device__ __constant__",
        "KB_KERNEL KB_EXPORT __global__ __device__ __host__ static",
        "if while switch",
        "return break continue throw",
        "view texture writeonly_texture",
        "sum minimum maximum",
        "threadIdx blockIdx blockDim gridDim",
        "x y z",
    )
]
NUMBERS = "0 1 2 3 4 31 33 -1 1024 65536 0x7fffffff 0xffffffffffffffff 1e39f sizeof(int)".split()

# In the forms below, @ stands for the expression, statement or declaration that is changed.
EXPRESSIONS = """
(@)
(*&@)
(&@)[0]
(true ? @ : @)
((void)0, @)
SAME(@)
({ @; })
static_cast<decltype((@))>(@)
[&]() -> decltype(auto) { return (@); }()
[](auto&& each) -> auto&& { return each; }(@)
same(@)
holder<decltype((@))>{@}.held
""".strip().split("\n")
STATEMENTS = r"""
;
@ @
{ @ }
[&] { @ }();
[=]() mutable { @ }();
[&](auto) { @ }(0);
{ auto later = [&] { @ }; later(); later(); }
for (;;) { @ }
for (int turn = 0; turn < 3; ++turn) { @ }
for (int turn : {1, 2}) { if (turn == 2) continue; @ }
do { @ } while (false);
while (true) { @ break; }
if (false) { @ }
if (threadIdx.x % 2) { @ }
if constexpr (sizeof(int) == 4) { @ } else { @ }
switch (1) { case 0: break; default: @ }
try { @ } catch (...) {}
{ again: @ if (false) goto again; }
{ goto over; { @ } over:; }
{ struct guard { ~guard() {} } guarded; @ }
SAME(@)
TWICE(@)
\n#ifdef __CUDA_ARCH__\n@\n#endif\n
\n#if __CUDA_ARCH__ >= 800\n@\n#else\n@\n#endif\n
\n#ifndef _WIN32\n@\n#endif\n
\n#line 7 "elsewhere.h"\n@
\n#pragma unroll\nfor (int turn = 0; turn < 2; ++turn) { @ }
@ __syncthreads();
@ __syncwarp();
@ asm volatile("");
@ { static int calls; ++calls; }
@ { __shared__ int common[4]; common[1] = common[0]; }
@ delete new int;
@ __builtin_unreachable();
@ return;
""".strip().split("\n")
# Here @ is a variable that the statement mentions.
USES = """
{ auto& alias = @; (void)alias; }
{ auto copy = @; (void)copy; }
{ auto* address = &@; (void)*address; }
{ auto [part] = holder<decltype(@)>{@}; }
{ holder<decltype((@))> several[2] = {{@}, {@}}; }
{ auto closure = [copy = @] { return sizeof(copy); }; closure(); }
{ static auto kept = @; }
{ union { char byte; decltype(&@) address; } either; either.address = &@; }
(void)sizeof(@);
(void)reinterpret_cast<const volatile char&>(@);
(&same<decltype((@))>)(@);
""".strip().split("\n")
PARAMETERS = """
bool, long double, __int128, wchar_t, void*, const char*, int&, const float&, float**, int (*)(int), int (&)[3], float3,
decltype(nullptr), holder<int>, holder<int&>, holder<bool[3]>, holder<holder<double>[2]>, holder<float*>, odd, odd*,
kb::view<odd>, kb::view<holder<char>>, kb::view<const bool>, kb::view<float*>, kb::index<1>, kb::sum<int>, auto, dim3
""".replace("\n", " ").split(",")
MEMBERS = """
int bits : 3;
char none[0];
alignas(64) char wide;
union { int one; float other; };
struct { short inner; } nested;
static constexpr int common = 1;
virtual void act() {}
int* pointer = nullptr;
private: int hidden; public:
[[no_unique_address]] struct {} nothing;
enum { first, second } choice = second;
""".strip().split("\n")
DECLARATIONS = r"""
namespace { @ }
namespace outer::inner { @ } using namespace outer::inner;
inline namespace version { @ }
extern "C" { @ }
extern "C++" { @ }
template <class Unused = int> @
[[deprecated]] @
SAME(@)
\n#ifndef __CUDA_ARCH__\n@\n#endif\n
\n#pragma pack(push, 1)\n@\n#pragma pack(pop)\n
@ namespace second { @ }
""".strip().split("\n")
# A source gets those of these that its changes name.
HELPERS = {
    "SAME": "#define SAME(...) __VA_ARGS__",
    "TWICE": "#define TWICE(...) { __VA_ARGS__ } { __VA_ARGS__ }",
    "same": "template <class T> constexpr T&& same(T&& each) { return static_cast<T&&>(each); }",
    "holder": "template <class T> struct holder { T held; };",
    "odd": "struct odd { char bits : 3; union { int one; odd* next; }; };",
}

STATEMENT = re.compile(r"(?m)(?:^  +|(?<=\) \{ ))(?!else|case|default|public|private)([\w(*+][^\n;{}]*;)(?= *\}?$)")
DEFINITION = re.compile(r"(?m)^(?:template .*\n)?\w.*(?:\};?$|\n(?:[ #].*\n|\n)*+\};?$)")
VALUE = re.compile(r"(?<![\w.>:])[a-z_]\w*(?:\[[^][\n]*\]|(?=[],;).]| [-+*/<>]))")
DECLARES = re.compile(r"(?!return)[\w:<>, ]+[\w>*&] (\w+|\[.*\])(\[.*\])*( =|[;,({])")


def one_of(pattern, text, chance, accepts=lambda match: True):
    """A match outside comments and directives, if there is one."""
    code = re.sub(r"//[^\n]*|(?m:^#[^\n]*)", lambda match: "#" * len(match[0]), text)
    return chance.choice([match for match in re.finditer(pattern, code) if accepts(match)] or [None])


def fill(text, span, forms, chance):
    form = chance.choice(forms).replace(r"\n", "\n")
    return text[: span[0]] + form.replace("@", text[span[0] : span[1]]) + text[span[1] :]


def change_token(text, chance):
    tokens = TOKEN.findall(text)
    options = {}
    for at, token in enumerate(tokens):
        # An angle bracket with no space before it is a template's.
        # What follows it is often a rank, which has few valid values.
        if (token not in "<>*&," or tokens[at - 1].isspace()) and tokens[at - 1] != "<":
            options[at] = NUMBERS if token[0].isdigit() else [new for group in ALIKE if token in group for new in group]
    at = chance.choice([at for at, others in options.items() if others] or [None])
    if at is not None:
        tokens[at] = chance.choice(options[at])
    return "".join(tokens)


def change_expression(text, chance):
    statement = one_of(STATEMENT, text, chance)
    if not statement:
        return text
    start = statement.start(1) + (len(statement[1].partition("=")[0]) if DECLARES.match(statement[1]) else 0)
    values = list(VALUE.finditer(text, start, statement.end(1)))
    if not values:
        return text
    return fill(text, chance.choice(values).span(), EXPRESSIONS + [each[0] for each in values], chance)


def change_statement(text, chance):
    statement = one_of(STATEMENT, text, chance, lambda match: not DECLARES.match(match[1]))
    return fill(text, statement.span(1), STATEMENTS, chance) if statement else text


def add_use(text, chance):
    statement = one_of(STATEMENT, text, chance)
    values = VALUE.findall(statement[1]) if statement else []
    if not values:
        return text
    return fill(text, statement.span(1), ["@ " + chance.choice(USES).replace("@", chance.choice(values))], chance)


def add_parameter(text, chance):
    head = one_of(r"(?:KB_KERNEL|KB_EXPORT|__global__) [^(){};]*\([^(){};]+(?=\))", text, chance)
    ending = chance.choice(["", " added", " event", " größe"])
    return fill(text, head.span(), ["@," + each + ending for each in PARAMETERS], chance) if head else text


def add_member(text, chance):
    head = one_of(r"struct \w+ \{[^{}]*(?=\};)", text, chance)
    return fill(text, head.span(), ["@ " + each for each in MEMBERS], chance) if head else text


def change_definition(text, chance):
    definition = one_of(DEFINITION, text, chance)
    return fill(text, definition.span(), DECLARATIONS, chance) if definition else text


def break_text(text, chance):
    tokens = TOKEN.findall(text) or [""]
    at = chance.choice([at for at, token in enumerate(tokens) if not token.isspace() and token[:2] != "//"] or [0])
    strange = chance.choice(["\0", "\\\n", "\r", "\ufeff", "\udcff", "/*", '"', "$", "<<<", ">>>", "{", "}", "(", "#"])
    rest = chance.choice([tokens[at + 1 :]] * 5 + [[]])
    return "".join([*tokens[:at], chance.choice(["", strange, tokens[at] * 2, chance.choice(tokens)]), *rest])


CHANGES = {change_token: 4, change_expression: 5, change_statement: 7, add_use: 3, add_parameter: 2, add_member: 1,
           change_definition: 2, break_text: 1}


def damage(original: str, chance: random.Random) -> str:
    text = original
    changes = chance.choice([1, 1, 1, 2, 2, 3])
    while changes > 0:
        before, text = text, chance.choices(list(CHANGES), list(CHANGES.values()))[0](text, chance)
        changes -= text != before
    named = set(re.findall(r"\w+", text)) - set(re.findall(r"\w+", original))
    return "".join(helper + "\n" for name, helper in HELPERS.items() if name in named) + text
