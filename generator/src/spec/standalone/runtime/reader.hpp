// ---- Tokens, whitespace and single values ----

struct InvalidInput {
    std::size_t line;
    std::string cause;
};

[[noreturn]] inline void reject_at(std::size_t line, Texts cause) {
    throw InvalidInput{line, joined(cause)};
}

// Allows one space between tokens and LF after each line, and no other whitespace.
class Reader {
public:
    explicit Reader(Text input) : input(input) {}

    // The line of the last token.
    std::size_t last_line() const { return token_line; }

    [[noreturn]] void reject(Texts cause) const { reject_at(token_line, cause); }

    [[noreturn]] void expected(Text what) const {
        reject_at(line, {"expected ", what, ", found ", describe_next()});
    }

    // Empty if something else comes next.
    Text token() {
        if (follows_part) {
            follows_part = false;
        } else if (!starts_line() && !take(' ')) {
            return Text();
        }
        Text text = token_at(at);
        if (part_length > 0) {
            text = text.substr(0, std::exchange(part_length, 0));
            follows_part = true;
        }
        token_line = line;
        at += text.size();
        return text;
    }

    Text peek() const { return Reader(*this).token(); }

    bool at_file_end() const { return at == input.size(); }

    bool at_line_end() const { return at_file_end() || input[at] == '\n'; }

    // Whether this token comes next, or none does.
    bool at_marker(Text marker) const {
        Text next = peek();
        return next.empty() || next == marker;
    }

    // Whether a line of just these tokens comes next, or the file ends.
    bool at_marker_line(Texts marker) const {
        Reader ahead = *this;
        for (Text text : marker) {
            if (ahead.at_line_end() || ahead.token() != text) return at_file_end();
        }
        return ahead.at_line_end();
    }

    void end_line() {
        if (!take('\n')) expected("a line end");
        line++;
    }

    void end_file() const {
        if (!at_file_end()) expected("the end of the file");
    }

    // These four make the next token only a part of one, as in `12:30`. If none of it fits, the
    // part is all of it, for the message to show.
    void part_of_length(Number length) {
        Int most = peek().size();
        part_length = length > 0 && length < most ? length.value : most;
    }

    void part_of_number(Text digits) {
        Text next = peek();
        part_of_length(next.find_first_not_of(digits, next.substr(0, 1) == "-"));
    }

    void part_of_letters(Text letters) { part_of_length(peek().find_first_not_of(letters)); }

    void part_of_words(Texts words) {
        Text next = peek();
        std::size_t longest = 0;
        for (Text word : words) {
            if (next.substr(0, word.size()) == word) longest = std::max(longest, word.size());
        }
        part_of_length(longest);
    }

    // The limit also bounds the work on rows and rounds that are empty.
    void count_values(Int more) {
        values += more;
        if (values <= MAX_VALUES) return;
        reject({"the input would hold more than ", show_number(MAX_VALUES), " values"});
    }

    Int defined(Number number) const {
        if (number.is_defined) return number.value;
        reject({"with these values the spec names a cell that does not exist, ",
                "or its arithmetic is undefined"});
    }

    void require_defined(const Range &range) const {
        defined(range.low);
        defined(range.high);
    }

    // Capped far above the limit on values, so that two counts can be multiplied.
    Int count(Number number) const {
        Int amount = defined(number);
        if (amount < 0) reject({"these values make a count of ", show_number(amount)});
        return std::min(amount, Int(1) << 62);
    }

    void literal(Text text) {
        count_values(1);
        if (peek() != text) expected(excerpt(text));
        token();
    }

    // `name` gives what to call the value, if something is wrong.
    template <class Name> Int value(const Format &format, const Range &range, Name name) {
        Text text = token();
        if (text.empty()) expected(name());
        Number number = format.parse(text);
        if (range.contains(number)) return number.value;
        std::string allowed = number.is_defined ? describe(range, format) : format.describe();
        reject({name(), " is ", excerpt(text), ", but must be ", allowed});
    }

    void read(Value &target, const Range &range) {
        count_values(1);
        require_defined(range);
        target.set(value(target.format, range, [&] { return target.name; }));
    }

    void require(bool holds, Text condition, Values shown) const {
        if (holds) return;
        reject({condition, " does not hold", shown.size() > 0 ? " for " : "", show_values(shown)});
    }

    // For a number that the input implies but does not write, such as the length of a string.
    void require_within(Text subject, Number amount, const Range &range) const {
        require_defined(range);
        if (range.contains(amount)) return;
        reject({subject, " is ", show_number(amount.value), ", but must be ",
                describe(range, integer_format())});
    }

    // A total that overflows stays at the nearest number that fits.
    void add_to_sum(Value &total, Number term) const {
        Int nearest = defined(term) < 0 ? LOWEST : HIGHEST;
        Number sum = total + term;
        total.set(sum.is_defined ? sum.value : nearest);
    }

private:
    Text input;
    std::size_t at = 0, line = 1, token_line = 1, part_length = 0;
    bool follows_part = false;
    Int values = 0;

    bool starts_line() const { return at == 0 || input[at - 1] == '\n'; }

    bool take(char byte) {
        if (at_file_end() || input[at] != byte) return false;
        at++;
        return true;
    }

    Text token_at(std::size_t start) const {
        std::size_t end = start;
        while (end < input.size() && static_cast<unsigned char>(input[end]) > ' ') end++;
        return input.substr(start, end - start);
    }

    std::string describe_next() const {
        if (at_file_end()) return "the end of the file";
        if (at_line_end()) return starts_line() ? "an empty line" : "the end of the line";
        if (input[at] == '\t') return "a tab";
        if (input[at] == '\r') return "a carriage return";
        if (!token_at(at).empty()) return excerpt(token_at(at));
        if (input[at] != ' ') return excerpt(input.substr(at, 1));
        bool is_stray = starts_line() || input[at - 1] == ' ' || token_at(at + 1).empty();
        return is_stray ? "a stray space" : excerpt(token_at(at + 1));
    }

    static std::string describe(const Range &range, const Format &format) {
        std::string high = format.show(range.high.value);
        if (range.low == LOWEST) return joined({"at most ", high});
        if (range.low == range.high) return high;
        return joined({"in ", format.show(range.low.value), "..", high});
    }
};
