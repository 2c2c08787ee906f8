// An input validator, written by countercase from an input spec. The spec's own rules are at the
// end of this file.
//
// It reads an input on standard input, and exits with 42 if that is valid and with 43 if not.
// Each `--spec-subtask NAME` also holds the input to that subtask. Other arguments are ignored.
#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// ---- Arithmetic ----

// Wide enough for both signed and unsigned 64-bit values.
__extension__ typedef __int128 Int;
__extension__ typedef unsigned __int128 Unsigned;

constexpr Int HIGHEST = Int(~Unsigned(0) >> 1), LOWEST = -HIGHEST - 1;

// For constants that do not fit 64 bits.
template <char... DIGITS> constexpr Int operator""_wide() {
    Int value = 0;
    ((value = value * 10 + (DIGITS - '0')), ...);
    return value;
}

// An expression's value. An overflow, a division by zero or a missing cell leaves it undefined.
struct Number {
    Int value = 0;
    bool is_defined = false;

    Number() = default;
    Number(Int value) : value(value), is_defined(true) {}
};

inline bool both_defined(Number a, Number b) { return a.is_defined && b.is_defined; }

// No comparison holds for an undefined number, not even `!=`.
inline bool operator<(Number a, Number b) { return both_defined(a, b) && a.value < b.value; }
inline bool operator<=(Number a, Number b) { return both_defined(a, b) && a.value <= b.value; }
inline bool operator==(Number a, Number b) { return both_defined(a, b) && a.value == b.value; }
inline bool operator!=(Number a, Number b) { return both_defined(a, b) && a.value != b.value; }
inline bool operator>=(Number a, Number b) { return b <= a; }
inline bool operator>(Number a, Number b) { return b < a; }

inline Number operator+(Number a, Number b) {
    Int sum;
    if (!both_defined(a, b) || __builtin_add_overflow(a.value, b.value, &sum)) return Number();
    return sum;
}

inline Number operator-(Number a, Number b) {
    Int gap;
    if (!both_defined(a, b) || __builtin_sub_overflow(a.value, b.value, &gap)) return Number();
    return gap;
}

inline Number operator*(Number a, Number b) {
    Int product;
    if (!both_defined(a, b) || __builtin_mul_overflow(a.value, b.value, &product)) return Number();
    return product;
}

inline bool can_divide(Number a, Number b) {
    return both_defined(a, b) && b.value != 0 && !(a.value == LOWEST && b.value == -1);
}

// Rounds so that the remainder is never negative.
inline Number operator/(Number a, Number b) {
    if (!can_divide(a, b)) return Number();
    Int quotient = a.value / b.value;
    if (a.value % b.value >= 0) return quotient;
    return b.value > 0 ? quotient - 1 : quotient + 1;
}

inline Number operator%(Number a, Number b) {
    if (!can_divide(a, b)) return Number();
    Int rest = a.value % b.value;
    if (rest >= 0) return rest;
    return b.value > 0 ? rest + b.value : rest - b.value;
}

inline Number power(Number base, Number exponent) {
    if (!both_defined(base, exponent) || exponent < 0 || exponent > UINT32_MAX) return Number();
    Number result = 1;
    for (Int rest = exponent.value; rest > 0; rest >>= 1) {
        if (rest & 1) result = result * base;
        base = base * base;
    }
    return result;
}

inline Number minimum(Number a, Number b) {
    return both_defined(a, b) ? Number(std::min(a.value, b.value)) : Number();
}

inline Number maximum(Number a, Number b) {
    return both_defined(a, b) ? Number(std::max(a.value, b.value)) : Number();
}

// One round of the Miller-Rabin test, for an odd n above 1.
inline bool is_probable_prime(std::uint64_t n, std::uint64_t base) {
    base %= n;
    if (base == 0) return true;
    std::uint64_t odd = n - 1, x = 1;
    int halvings = 0;
    for (; odd % 2 == 0; odd /= 2) halvings++;
    for (; odd > 0; odd /= 2) {
        if (odd % 2 == 1) x = Unsigned(x) * base % n;
        base = Unsigned(base) * base % n;
    }
    if (x == 1) return true;
    for (; halvings > 0; halvings--) {
        if (x == n - 1) return true;
        x = Unsigned(x) * x % n;
    }
    return false;
}

// False beyond 64 bits.
inline bool is_prime(Number number) {
    if (!(number >= 2 && number <= UINT64_MAX)) return false;
    std::uint64_t n = number.value;
    if (n % 2 == 0) return n == 2;
    // The first three bases decide every 32-bit number, and the first twelve primes every other.
    for (int base : {2, 7, 61, 3, 5, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (!is_probable_prime(n, base)) return false;
        if (base == 61 && n <= UINT32_MAX) break;
    }
    return true;
}

// Both ends are included.
struct Range {
    Number low, high;

    Range(Number low, Number high) : low(low), high(high) {}

    bool contains(Number number) const { return low <= number && number <= high; }
};
