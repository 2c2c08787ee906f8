// ---- Arguments and exit codes ----

constexpr int MISUSED = 1, VALID = 42, INVALID = 43;

// Reads a whole input, and throws `InvalidInput` if it breaks a rule.
using Rules = void (*)(Reader &);

struct Subtask {
    Text name;
    Rules rules;
};

inline std::string read_standard_input() {
    std::string input;
    char block[1 << 16];
    while (std::cin.read(block, sizeof block).gcount() > 0) input.append(block, std::cin.gcount());
    return input;
}

// Says why, if it does not. The spec itself is the subtask with no name.
inline bool obeys(Text input, const Subtask &subtask) {
    try {
        Reader in(input);
        subtask.rules(in);
        in.end_file();
        return true;
    } catch (const InvalidInput &error) {
        std::cerr << "line " << error.line << ": " << error.cause;
        if (!subtask.name.empty()) std::cerr << " (subtask " << subtask.name << ")";
        std::cerr << '\n';
        return false;
    }
}

inline int run(int argc, char **argv, Rules rules, std::initializer_list<Subtask> subtasks) {
    std::vector<Subtask> chosen(1, Subtask{"", rules});
    for (int index = 1; index < argc; index++) {
        if (Text(argv[index]) != "--spec-subtask") continue;
        if (++index == argc) {
            std::cerr << "--spec-subtask needs a name\n";
            return MISUSED;
        }
        auto is_named = [&](const Subtask &subtask) { return subtask.name == argv[index]; };
        const Subtask *named = std::find_if(subtasks.begin(), subtasks.end(), is_named);
        if (named == subtasks.end()) {
            std::cerr << "this spec has no subtask " << excerpt(argv[index]) << '\n';
            return MISUSED;
        }
        chosen.push_back(*named);
    }
    std::string input = read_standard_input();
    for (const Subtask &subtask : chosen) {
        if (!obeys(input, subtask)) return INVALID;
    }
    return VALID;
}
