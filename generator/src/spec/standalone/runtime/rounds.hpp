// ---- Rules across the rounds of a repeat ----

// A point, or the step from one to another. No coordinate passes 2^62, so a cross product fits.
struct Point {
    std::int64_t x, y;

    Point operator-(Point other) const { return Point{x - other.x, y - other.y}; }

    // Positive if `other` points to the left of this.
    Int cross(Point other) const { return Int(x) * other.y - Int(y) * other.x; }

    // Whether its angle is from 0 up to, but not including, a half turn.
    bool points_up() const { return y > 0 || (y == 0 && x > 0); }
};

// The values of each round that one rule is about.
class History {
public:
    explicit History(Text names) : names(names) {}

    History &add(Number number) {
        values.push_back(number.value);
        return *this;
    }

    // The last value makes a string sort before those that it begins.
    History &add(const Table &table) {
        for (std::size_t place = 0; place < table.size(); place++) add(table.at(place));
        return add(LOWEST);
    }

    void end_round(const Reader &in) {
        starts.push_back(values.size());
        lines.push_back(in.last_line());
    }

    void require_distinct() const {
        auto less = [&](std::size_t a, std::size_t b) { return is_less(a, b); };
        if (auto round = first_repeat(rounds(), less)) {
            reject_round(*round, "came before, but must be new");
        }
    }

    void require_order(Order order) const {
        for (std::size_t round = 1; round < rounds(); round++) {
            if (order == ASCENDING ? is_less(round, round - 1) : is_less(round - 1, round)) {
                reject_round(round, "is out of order");
            }
        }
    }

    // Every corner turns left, and the sides go round only once.
    void require_convex(const Reader &in) const {
        if (rounds() < 3) in.reject({"a polygon needs three corners"});
        int laps = 0;
        for (std::size_t round = 0; round < rounds(); round++) {
            Point before = point(round) - point((round + rounds() - 1) % rounds());
            Point after = point((round + 1) % rounds()) - point(round);
            laps += !before.points_up() && after.points_up();
            if (before.cross(after) <= 0 || laps > 1) {
                reject_round(round, "is no corner of a strictly convex, anticlockwise polygon");
            }
        }
    }

    // Sorts the directions from each point to the earlier ones, to find two that are parallel.
    void require_noncollinear() const {
        auto turns_left = [](Point a, Point b) { return a.cross(b) > 0; };
        for (std::size_t round = 0; round < rounds(); round++) {
            std::vector<Point> steps;
            for (std::size_t earlier = 0; earlier < round; earlier++) {
                Point step = point(earlier) - point(round);
                if (step.x == 0 && step.y == 0) reject_round(round, "repeats an earlier point");
                steps.push_back(step.points_up() ? step : Point{0, 0} - step);
            }
            std::sort(steps.begin(), steps.end(), turns_left);
            for (std::size_t rank = 1; rank < steps.size(); rank++) {
                if (turns_left(steps[rank - 1], steps[rank])) continue;
                reject_round(round, "is in a line with two earlier points");
            }
        }
    }

private:
    Text names;
    // Round `r` has those from `starts[r]` up to `starts[r + 1]`.
    std::vector<Int> values;
    std::vector<std::size_t> starts = std::vector<std::size_t>(1), lines;

    std::size_t rounds() const { return lines.size(); }

    bool is_less(std::size_t a, std::size_t b) const {
        const Int *first = values.data();
        return std::lexicographical_compare(first + starts[a], first + starts[a + 1],
                                            first + starts[b], first + starts[b + 1]);
    }

    Point point(std::size_t round) const {
        return Point{std::int64_t(values[2 * round]), std::int64_t(values[2 * round + 1])};
    }

    [[noreturn]] void reject_round(std::size_t round, Text problem) const {
        reject_at(lines[round], {"this ", names, " ", problem});
    }
};

// Items that queries insert and remove. It may hold an item several times.
class Bag {
public:
    void insert(Values item) { copies(item)++; }

    void remove(const Reader &in, Text name, Values item) {
        require_present(in, name, item);
        copies(item)--;
    }

    void require_present(const Reader &in, Text name, Values item) {
        if (copies(item) == 0) in.reject({show_values(item), " is not in ", name});
    }

    void require_absent(const Reader &in, Text name, Values item) {
        if (copies(item) > 0) in.reject({show_values(item), " is already in ", name});
    }

private:
    std::map<std::vector<Int>, std::size_t> counts;

    std::size_t &copies(Values item) {
        std::vector<Int> key;
        for (const Value *field : item) key.push_back(field->value);
        return counts[std::move(key)];
    }
};
