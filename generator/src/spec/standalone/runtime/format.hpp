// ---- How values are spelled ----

using Text = std::string_view;
using Texts = std::initializer_list<Text>;

inline std::string joined(Texts parts) {
    std::string text;
    for (Text part : parts) text += part;
    return text;
}

// A piece of the input for a message: short, printable and in backticks.
inline std::string excerpt(Text text) {
    constexpr std::size_t MOST = 40;
    const char *hex = "0123456789abcdef";
    std::string shown;
    for (unsigned char byte : text.substr(0, MOST)) {
        if (' ' <= byte && byte <= '~') {
            shown += char(byte);
        } else {
            shown += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
        }
    }
    return joined({"`", shown, text.size() > MOST ? "...`" : "`"});
}

// The number `value / 10^places`.
inline std::string show_number(Int value, std::size_t places = 0) {
    std::string text;
    Unsigned rest = value < 0 ? -Unsigned(value) : Unsigned(value);
    for (std::size_t place = 0; rest > 0 || place <= places; place++, rest /= 10) {
        if (place == places && place > 0) text += '.';
        text += char('0' + rest % 10);
    }
    if (value < 0) text += '-';
    std::reverse(text.begin(), text.end());
    return text;
}

// A number too large for any range stops growing, so that scaling it cannot overflow.
inline Number parse_digits(Text digits) {
    Int value = 0;
    for (char digit : digits) {
        if (digit < '0' || digit > '9') return Number();
        value = std::min(value * 10 + (digit - '0'), Int(1) << 66);
    }
    return value;
}

// Every value is held as an integer: a decimal is scaled by a power of ten, and a word or a letter
// is its place in a list.
struct Format {
    enum Kind { PLAIN, PADDED, WORD, LETTER } kind = PLAIN;
    std::size_t fewest_decimals = 0, most_decimals = 0, digits = 0;
    std::vector<Text> words;
    Text alphabet;

    // Undefined if the token is not spelled in this way.
    Number parse(Text token) const {
        if (kind == PLAIN) return parse_plain(token);
        if (kind == PADDED) return token.size() == digits ? parse_digits(token) : Number();
        if (kind == LETTER) {
            std::size_t place = alphabet.find(token[0]);
            return place == Text::npos ? Number() : Number(place);
        }
        for (std::size_t place = 0; place < words.size(); place++) {
            if (words[place] == token) return place;
        }
        return Number();
    }

    std::string show(Int value) const {
        if (kind == WORD) return excerpt(words[value]);
        if (kind == LETTER) return excerpt(alphabet.substr(value, 1));
        return show_number(value, most_decimals);
    }

    // Completes "x must be ".
    std::string describe() const {
        if (kind == PADDED) return joined({"a number of exactly ", show_number(digits), " digits"});
        if (kind == LETTER) return joined({"one of ", excerpt(alphabet)});
        if (kind == WORD) {
            std::string list;
            for (Text word : words) list += joined({list.empty() ? "" : ", ", word});
            return joined({"one of ", excerpt(list)});
        }
        if (most_decimals == 0) return "an integer with no plus sign or leading zero";
        std::string fewest = joined({show_number(fewest_decimals), " to "});
        if (fewest_decimals == most_decimals) fewest = "exactly ";
        return joined({"a plain number with ", fewest, show_number(most_decimals), " decimals"});
    }

private:
    Number parse_plain(Text token) const {
        bool is_negative = token[0] == '-';
        Text whole = token.substr(is_negative), fraction;
        if (std::size_t point = whole.find('.'); point != Text::npos) {
            fraction = whole.substr(point + 1);
            whole = whole.substr(0, point);
            if (fraction.empty()) return Number();
        }
        if (whole.empty() || (whole[0] == '0' && whole.size() > 1)) return Number();
        if (fraction.size() < fewest_decimals || fraction.size() > most_decimals) return Number();
        Number size = parse_digits(whole);
        if (most_decimals > 0) {
            Number part = parse_digits(fraction) * power(10, most_decimals - fraction.size());
            size = size * power(10, most_decimals) + part;
        }
        if (!is_negative) return size;
        return size == 0 ? Number() : 0 - size;
    }
};

inline Format integer_format() { return Format(); }

inline Format decimal_format(std::size_t fewest, std::size_t most) {
    Format format;
    format.fewest_decimals = fewest;
    format.most_decimals = most;
    return format;
}

inline Format padded_format(std::size_t digits) {
    Format format;
    format.kind = Format::PADDED;
    format.digits = digits;
    return format;
}

inline Format word_format(Texts words) {
    Format format;
    format.kind = Format::WORD;
    format.words = words;
    return format;
}

inline Format letter_format(Text alphabet) {
    Format format;
    format.kind = Format::LETTER;
    format.alphabet = alphabet;
    return format;
}

// The latest value of one of the spec's names.
struct Value : Number {
    Text name;
    Format format;

    Value(Text name, Format format) : name(name), format(std::move(format)) {}

    void set(Number number) { static_cast<Number &>(*this) = number; }
};

using Values = std::initializer_list<const Value *>;

// As in "l = 5, r = 3".
inline std::string show_values(Values values) {
    std::string text;
    for (const Value *it : values) {
        text += joined({text.empty() ? "" : ", ", it->name, " = ", it->format.show(it->value)});
    }
    return text;
}
