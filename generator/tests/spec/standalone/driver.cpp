// Runs many validators on many inputs in one process. It follows their source and `MAINS`.
//
// A request is a line "VALIDATOR BYTES ARGUMENT..." and then that many bytes of input. Its answer
// is a line with the exit code, then whatever the validator printed, and then a zero byte.
#include <sstream>

int main() {
    std::istream requests(std::cin.rdbuf());
    for (std::string line; std::getline(requests, line);) {
        std::istringstream head(line);
        std::size_t validator, bytes;
        head >> validator >> bytes;
        std::vector<std::string> arguments(1, "validator");
        for (std::string argument; head >> argument;) arguments.push_back(argument);
        std::vector<char *> argv;
        for (std::string &argument : arguments) argv.push_back(argument.data());

        std::string text(bytes, '\0');
        requests.read(text.data(), bytes);
        std::stringbuf input(text), errors;
        std::streambuf *own_input = std::cin.rdbuf(&input), *own_errors = std::cerr.rdbuf(&errors);
        int code = MAINS[validator](argv.size(), argv.data());
        std::cin.rdbuf(own_input);
        std::cerr.rdbuf(own_errors);
        std::cout << code << '\n' << errors.str() << '\0';
    }
}
