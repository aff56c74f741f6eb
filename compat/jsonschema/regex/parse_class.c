#include "compat/jsonschema/regex/parse_class.h"

#include "base/utf8.h"
#include "compat/jsonschema/regex/unicode.h"

enum {
    CASE_BIT = 'a' - 'A',
};

static const CharRange terminators[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};

const RegexNode not_line_terminator = {
    NODE_CLASS,
    .char_class = &(const CharClass){{terminators, COUNT_OF(terminators)}, .negated = true}};
static const RegexNode any_character = {NODE_CLASS,
                                        .char_class = &(const CharClass){.negated = true}};

const CharSet word_characters = CHAR_SET_INIT({'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'});
const CharSet line_terminators = {terminators, COUNT_OF(terminators)};
const CharSet vertical_spaces = CHAR_SET_INIT({'\n', '\r'}, {0x85, 0x85}, {0x2028, 0x2029});

static const CharSet digits = CHAR_SET_INIT({'0', '9'});
static const CharSet spaces = CHAR_SET_INIT(
    {'\t', '\r'}, {' ', ' '}, {0xA0, 0xA0}, {0x1680, 0x1680}, {0x2000, 0x200A}, {0x2028, 0x2029},
    {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF});
static const CharSet horizontal_spaces =
    CHAR_SET_INIT({'\t', '\t'}, {' ', ' '}, {0xA0, 0xA0}, {0x1680, 0x1680}, {0x180E, 0x180E},
                  {0x2000, 0x200A}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000});

/* By the letter after the backslash. A capital stands for the complement. */
static const CharSet *const set_escapes[128] = {
    ['d'] = &digits,
    ['D'] = &digits,
    ['s'] = &spaces,
    ['S'] = &spaces,
    ['w'] = &word_characters,
    ['W'] = &word_characters,
    ['h'] = &horizontal_spaces,
    ['H'] = &horizontal_spaces,
    ['V'] = &vertical_spaces,
};

static const char control_escapes[128] = {
    ['a'] = '\a', ['b'] = '\b', ['e'] = 0x1B, ['f'] = '\f',
    ['n'] = '\n', ['r'] = '\r', ['t'] = '\t', ['v'] = '\v',
};

typedef struct {
    CharRangeList ranges;
    CharClass result;
    bool bracketed;
} ClassBuilder;

/* One character; or else a set, which is in the builder already. */
typedef struct {
    bool is_set;
    uint32_t character;
} ClassAtom;

static bool is_letter(int character)
{
    return (character | CASE_BIT) >= 'a' && (character | CASE_BIT) <= 'z';
}

static void add_set(Arena *arena, ClassBuilder *builder, CharSet set, bool negated)
{
    char_ranges_append(arena, &builder->ranges, negated ? char_set_complement(arena, set) : set);
}

static bool take_hex(Scanner *scanner, size_t count, uint64_t *value)
{
    size_t start = scanner->at;
    return scanner_take_number(scanner, 16, count, value) && scanner->at - start == count;
}

static bool take_braced_hex(Scanner *scanner, uint64_t *value)
{
    return scanner_take_number(scanner, 16, SIZE_MAX, value) && *value <= LAST_CODE_POINT &&
           scanner_take(scanner, "}");
}

static bool take_code_units(Scanner *scanner, uint64_t *value)
{
    if (!take_hex(scanner, 4, value))
        return false;
    Scanner ahead = *scanner;
    uint64_t low;
    if (utf16_is_high_surrogate(*value) && scanner_take(&ahead, "\\u") &&
        take_hex(&ahead, 4, &low) && utf16_is_low_surrogate(low)) {
        *value = utf16_join(*value, low);
        *scanner = ahead;
    }
    return true;
}

/* \x, \u or octal, after the backslash. Moves the scanner even when there is none. */
static bool take_numeric_escape(Scanner *scanner, uint64_t *value)
{
    if (scanner_take(scanner, "x{") || scanner_take(scanner, "u{"))
        return take_braced_hex(scanner, value);
    if (scanner_take(scanner, "x"))
        return take_hex(scanner, 2, value);
    if (scanner_take(scanner, "u"))
        return take_code_units(scanner, value);
    return scanner_take_number(scanner, 8, scanner_peek(scanner, 0) <= '3' ? 3 : 2, value);
}

/* A \c that no letter follows is a backslash, and then a "c". */
static uint32_t take_control_letter(Scanner *scanner, bool bracketed)
{
    int letter = scanner_peek(scanner, 1);
    if (!is_letter(letter) && !(bracketed && char_set_contains(word_characters, (uint32_t)letter)))
        return '\\';
    scanner->at += 2;
    return (uint32_t)letter % 32;
}

static uint32_t take_character_escape(Scanner *scanner, bool bracketed)
{
    Scanner ahead = *scanner;
    uint64_t value;
    if (take_numeric_escape(&ahead, &value)) {
        *scanner = ahead;
        return (uint32_t)value;
    }
    if (scanner_peek(scanner, 0) == 'c')
        return take_control_letter(scanner, bracketed);
    uint32_t letter = scanner_take_character(scanner);
    bool is_control = letter < COUNT_OF(control_escapes) && control_escapes[letter];
    return is_control ? (uint32_t)control_escapes[letter] : letter;
}

/* After the backslash: p{Name}, or Java's pL. */
static bool at_property(const Scanner *scanner)
{
    int next = scanner_peek(scanner, 1);
    return (scanner_peek(scanner, 0) | CASE_BIT) == 'p' && next > 0 && strchr("{CLMNPSZ", next);
}

static bool parse_property(Scanner *scanner, ClassBuilder *builder)
{
    size_t start = scanner->at - 1;
    bool negated = scanner_take_character(scanner) == 'P';
    Str name = str_slice(scanner_rest(scanner), 0, 1);
    Str after;
    if (scanner_take(scanner, "{")) {
        if (!str_split_first(scanner_rest(scanner), '}', &name, &after))
            return scanner_fail(scanner, start, "this property's name has no closing '}'");
        scanner->at++;
    }
    scanner->at += name.length;

    UnicodeProperty property;
    if (!unicode_find_property(scanner->arena, name, &property))
        return scanner_fail(scanner, start, "there is no Unicode property of this name");
    if (property.name.data)
        LIST_PUSH(scanner->arena, &builder->result.properties,
                  (ClassProperty){property.name, negated});
    else
        add_set(scanner->scratch, builder, property.members, negated);
    return true;
}

static bool parse_class_atom(Scanner *scanner, ClassBuilder *builder, ClassAtom *atom)
{
    *atom = (ClassAtom){0};
    if (scanner->quoting || !scanner_take(scanner, "\\")) {
        atom->character = scanner_take_character(scanner);
        return true;
    }
    int letter = scanner_peek(scanner, 0);
    if (letter == PATTERN_END)
        return scanner_fail(scanner, scanner->at - 1, "nothing follows this backslash");
    atom->is_set = true;
    if (at_property(scanner))
        return parse_property(scanner, builder);
    if (is_letter(letter) && set_escapes[letter]) {
        scanner->at++;
        add_set(scanner->scratch, builder, *set_escapes[letter], !(letter & CASE_BIT));
        return true;
    }
    *atom = (ClassAtom){.character = take_character_escape(scanner, builder->bracketed)};
    return true;
}

static void add_atom(Arena *arena, ClassBuilder *builder, ClassAtom atom)
{
    if (!atom.is_set)
        LIST_PUSH(arena, &builder->ranges, (CharRange){atom.character, atom.character});
}

static bool parse_class_range(Scanner *scanner, ClassBuilder *builder)
{
    size_t start = scanner->at;
    ClassAtom first;
    TRY(parse_class_atom(scanner, builder, &first));
    add_atom(scanner->scratch, builder, first);
    int after_hyphen = scanner_peek(scanner, 1);
    if (scanner->quoting || after_hyphen == ']' || after_hyphen == PATTERN_END ||
        !scanner_take(scanner, "-"))
        return true;
    ClassAtom last;
    TRY(parse_class_atom(scanner, builder, &last));
    if (first.is_set || last.is_set) {
        add_atom(scanner->scratch, builder, (ClassAtom){.character = '-'});
        add_atom(scanner->scratch, builder, last);
        return true;
    }
    if (first.character > last.character)
        return scanner_fail(scanner, start, "this range runs backwards");
    LIST_PUSH(scanner->scratch, &builder->ranges, (CharRange){first.character, last.character});
    return true;
}

static void add_other_cases(Arena *arena, CharRangeList *ranges)
{
    static const CharRange alphabets[] = {{'A', 'Z'}, {'a', 'z'}};
    size_t count = ranges->count;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < COUNT_OF(alphabets); j++) {
            uint32_t first = MAX_OF(ranges->items[i].first, alphabets[j].first);
            uint32_t last = MIN_OF(ranges->items[i].last, alphabets[j].last);
            if (first <= last)
                LIST_PUSH(arena, ranges, (CharRange){first ^ CASE_BIT, last ^ CASE_BIT});
        }
    }
}

static const RegexNode *finish_class(const Scanner *scanner, ClassBuilder *builder)
{
    Arena *arena = scanner->arena;
    if (scanner->flags & FLAG_IGNORE_CASE)
        add_other_cases(scanner->scratch, &builder->ranges);
    builder->result.set = char_set_copy(arena, char_set_from(scanner->scratch, builder->ranges));
    arena_reset(scanner->scratch);
    const CharClass *char_class = arena_copy(arena, &builder->result, sizeof builder->result);
    return node_new(arena, (RegexNode){.kind = NODE_CLASS, .char_class = char_class});
}

/* Java's "&&[…]]", which ends a class. ECMA-262's strict grammar has no pattern like it. */
static bool at_intersection(const Scanner *scanner)
{
    if (!str_starts_with(scanner_rest(scanner), STR("&&[")))
        return false;
    for (size_t ahead = 3;; ahead++) {
        int next = scanner_peek(scanner, ahead);
        if (next == PATTERN_END || next == '[')
            return false;
        if (next == ']')
            return scanner_peek(scanner, ahead + 1) == ']';
        ahead += next == '\\';
    }
}

static bool parse_class(Scanner *scanner, const RegexNode **node);

static bool parse_intersection(Scanner *scanner, ClassBuilder *builder, const RegexNode **node)
{
    Arena *arena = scanner->arena;
    bool negated = builder->result.negated;
    builder->result.negated = false;
    const RegexNode *first = finish_class(scanner, builder);
    const RegexNode *second;
    scanner->at += strlen("&&");
    TRY(parse_class(scanner, &second));
    (void)scanner_take(scanner, "]");
    *node = node_new_pair(arena, NODE_SEQUENCE, node_new_look(arena, NODE_LOOKAHEAD, false, second),
                          first);
    if (negated)
        *node = node_new_pair(arena, NODE_SEQUENCE,
                              node_new_look(arena, NODE_LOOKAHEAD, true, *node), &any_character);
    return true;
}

static bool parse_class(Scanner *scanner, const RegexNode **node)
{
    size_t start = scanner->at++;
    ClassBuilder builder = {.bracketed = true, .result.negated = scanner_take(scanner, "^")};
    for (;;) {
        scanner_skip_ignored(scanner);
        if (scanner_peek(scanner, 0) == PATTERN_END)
            return scanner_fail(scanner, start, "this '[' is never closed");
        if (!scanner->quoting && scanner_take(scanner, "]"))
            break;
        if (!scanner->quoting && at_intersection(scanner))
            return parse_intersection(scanner, &builder, node);
        TRY(parse_class_range(scanner, &builder));
    }
    *node = finish_class(scanner, &builder);
    return true;
}

bool parse_one_character(Scanner *scanner, const RegexNode **node)
{
    Arena *arena = scanner->arena;
    if (!scanner->quoting && scanner_peek(scanner, 0) == '[')
        return parse_class(scanner, node);
    if (!scanner->quoting && scanner_take(scanner, ".")) {
        *node = scanner->flags & FLAG_DOT_ALL ? &any_character : &not_line_terminator;
        return true;
    }
    ClassBuilder builder = {0};
    ClassAtom atom;
    TRY(parse_class_atom(scanner, &builder, &atom));
    if (atom.is_set || scanner->flags & FLAG_IGNORE_CASE ||
        !char_set_contains(char_set_all, atom.character)) {
        add_atom(scanner->scratch, &builder, atom);
        *node = finish_class(scanner, &builder);
    } else {
        *node = node_new(arena, (RegexNode){.kind = NODE_CHARACTER, .character = atom.character});
    }
    return true;
}
