// ---- Arrays, strings, matrices and grids ----

enum Order { ASCENDING, DESCENDING };

// The place of the first of `count` items that equals an earlier one.
template <class Less> std::optional<std::size_t> first_repeat(std::size_t count, Less less) {
    std::vector<std::uint32_t> places(count);
    for (std::size_t place = 0; place < count; place++) places[place] = place;
    std::stable_sort(places.begin(), places.end(), less);
    std::optional<std::size_t> first;
    for (std::size_t rank = 1; rank < count; rank++) {
        bool repeats = !less(places[rank - 1], places[rank]);
        if (repeats && places[rank] < first.value_or(count)) first = places[rank];
    }
    return first;
}

// The highest `i` or `j` that is within all these bounds.
inline Int last_index(std::initializer_list<Int> bounds) {
    return std::min(std::min(bounds), Int(INT32_MAX));
}

// An array or a string has one row.
class Table {
public:
    Int rows = 0, columns = 0;
    Number sum;

    Table(Text name, Format format) : name(name), format(std::move(format)) {}

    void read(Reader &in, Number length, const Range &values) {
        start(in, 1, in.count(length), values);
        read_row(in);
    }

    void read_rows(Reader &in, Number height, Number width, const Range &values) {
        has_rows = true;
        start(in, in.count(height), in.count(width), values);
        for (Int row = 0; row < rows; row++) {
            read_row(in);
            in.end_line();
        }
    }

    // For a length that the input does not state. An array ends at its marker or with its line.
    void read_any_length(Reader &in, Number shortest, const Range &values, Text marker = Text()) {
        start(in, 1, 0, values);
        bool may_be_empty = in.defined(shortest) <= 0;
        if (has_letters()) {
            if (!(may_be_empty && in.at_line_end())) in.count_values(read_letters(in));
        } else {
            while (marker.empty() ? !((size() > 0 || may_be_empty) && in.at_line_end())
                                  : !in.at_marker(marker)) {
                in.count_values(1);
                read_cell(in);
            }
        }
        columns = size();
    }

    std::size_t size() const { return has_letters() ? letters.size() : numbers.size(); }

    // A letter is its place in the alphabet.
    Int at(std::size_t place) const { return has_letters() ? letters[place] : numbers[place]; }

    // Where a cell is, given its row and column from 1.
    Number place_of(Number row, Number column) const {
        if (!Range(1, rows).contains(row) || !Range(1, columns).contains(column)) return Number();
        return (row.value - 1) * columns + column.value - 1;
    }

    // A letter is its ASCII code.
    Number cell(Number row, Number column) const {
        Number place = place_of(row, column);
        if (!place.is_defined) return place;
        return has_letters() ? format.alphabet[letters[place.value]] : numbers[place.value];
    }

    // Remembered, since a condition on every cell may ask for it each time.
    Number count(Int value) {
        auto [known, is_new] = counts.try_emplace(value, 0);
        for (std::size_t place = 0; is_new && place < size(); place++) {
            known->second += at(place) == value;
        }
        return known->second;
    }

    void require_order(const Reader &in, Order order) const {
        for (std::size_t place = 1; place < size(); place++) {
            Int step = at(place) - at(place - 1);
            if (order == ASCENDING ? step < 0 : step > 0) reject_cell(in, place, "is out of order");
        }
    }

    void require_distinct(const Reader &in) const {
        auto less = [&](std::size_t a, std::size_t b) { return at(a) < at(b); };
        if (auto place = first_repeat(size(), less)) {
            reject_cell(in, *place, "repeats an earlier value");
        }
    }

    void require_parents(const Reader &in) const {
        for (std::size_t place = 0; place < size(); place++) {
            if (at(place) > Int(place) + 1) reject_cell(in, place, "is not an earlier vertex");
        }
    }

    // Each opening bracket has an even place in the alphabet, and its partner comes next.
    void require_balanced(const Reader &in) const {
        std::vector<std::uint32_t> open;
        for (std::size_t place = 0; place < size(); place++) {
            if (at(place) % 2 == 0) {
                open.push_back(place);
            } else if (!open.empty() && at(open.back()) + 1 == at(place)) {
                open.pop_back();
            } else {
                reject_cell(in, place, "has no matching bracket");
            }
        }
        if (!open.empty()) reject_cell(in, open.back(), "has no matching bracket");
    }

    void require_covering(const Reader &in) const { require_all_up_to(in, range.high.value); }

    void require_gapless(const Reader &in) const {
        Int highest = LOWEST;
        for (std::size_t place = 0; place < size(); place++) highest = std::max(highest, at(place));
        require_all_up_to(in, highest);
    }

private:
    Text name;
    Format format;
    Range range = Range(0, 0);
    bool has_rows = false;
    // Only one of these is used: a letter needs far less room than a number.
    std::vector<Int> numbers;
    std::vector<unsigned char> letters;
    std::map<Int, Int> counts;

    bool has_letters() const { return format.kind == Format::LETTER; }

    void start(Reader &in, Int height, Int width, const Range &values) {
        in.count_values(height * (width + 1));
        in.require_defined(values);
        rows = height;
        columns = width;
        range = values;
        sum = 0;
        numbers.clear();
        letters.clear();
        counts.clear();
        if (!has_letters()) numbers.reserve(height * width);
    }

    void read_row(Reader &in) {
        if (!has_letters()) {
            for (Int column = 0; column < columns; column++) read_cell(in);
        } else if (columns > 0) {
            Int length = read_letters(in);
            if (length == columns) return;
            in.reject({has_rows ? "a row of " : "", name, " has length ", show_number(length),
                       ", not ", show_number(columns)});
        }
    }

    void read_cell(Reader &in) {
        numbers.push_back(in.value(format, range, [&] { return cell_name(size()); }));
        sum.value += numbers.back();
    }

    // Gives their number.
    Int read_letters(Reader &in) {
        Text text = in.token();
        if (text.empty()) in.expected(joined({has_rows ? "a row of " : "", name}));
        for (std::size_t index = 0; index < text.size(); index++) {
            Number letter = format.parse(text.substr(index, 1));
            if (!letter.is_defined) {
                in.reject({name, " holds ", excerpt(text.substr(index, 1)),
                           ", but each letter must be ", format.describe()});
            }
            letters.push_back(letter.value);
            sum.value += letter.value;
        }
        return text.size();
    }

    std::string cell_name(Int place) const {
        if (!has_rows) return joined({name, "[", show_number(place + 1), "]"});
        return joined({name, "[", show_number(place / columns + 1), "][",
                       show_number(place % columns + 1), "]"});
    }

    [[noreturn]] void reject_cell(const Reader &in, std::size_t place, Text problem) const {
        in.reject({cell_name(place), " = ", format.show(at(place)), " ", problem});
    }

    void require_all_up_to(const Reader &in, Int highest) const {
        // The lowest value that is missing cannot be further up than there are cells.
        std::vector<bool> occurs(size() + 1);
        for (std::size_t place = 0; place < size(); place++) {
            Int offset = at(place) - range.low.value;
            if (offset < Int(occurs.size())) occurs[offset] = true;
        }
        Int missing = range.low.value;
        while (occurs[missing - range.low.value]) missing++;
        if (missing <= highest) in.reject({name, " must hold ", format.show(missing)});
    }
};

// One end of a path through a grid: any cell with a letter, or else one cell.
struct GridEnd {
    Number letter, place;

    bool is_at(const Table &grid, std::size_t cell) const {
        return letter == grid.at(cell) || place == cell;
    }
};

inline GridEnd any_cell_with(Int letter) { return GridEnd{letter, Number()}; }

inline GridEnd cell_at(Number place) { return GridEnd{Number(), place}; }

// A path goes up, down, left and right, and has no wall on it.
inline bool has_path(const Table &grid, GridEnd from, GridEnd to, Int wall) {
    std::vector<bool> is_seen(grid.size());
    std::vector<std::size_t> pending;
    auto visit = [&](std::size_t cell) {
        if (is_seen[cell] || grid.at(cell) == wall) return;
        is_seen[cell] = true;
        pending.push_back(cell);
    };
    for (std::size_t cell = 0; cell < grid.size(); cell++) {
        if (from.is_at(grid, cell)) visit(cell);
    }
    while (!pending.empty()) {
        std::size_t cell = pending.back(), columns = grid.columns;
        pending.pop_back();
        if (to.is_at(grid, cell)) return true;
        if (cell % columns > 0) visit(cell - 1);
        if (cell % columns + 1 < columns) visit(cell + 1);
        if (cell >= columns) visit(cell - columns);
        if (cell + columns < grid.size()) visit(cell + columns);
    }
    return false;
}
