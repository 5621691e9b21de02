#include "core/base/text.h"
#include "runtimes/confine/landlock.h"
#include "tests/fuzz/target.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>
#include <random>

#ifdef NODGATE_LIBFUZZER
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*run)(const std::uint8_t*, std::size_t));
#endif

namespace nodgate::fuzz {
namespace {

constexpr const char* usage = R"(Usage: fuzz_parsers list
       fuzz_parsers replay [TARGET [COUNT]]   the seeds, and a few mutations of them
       fuzz_parsers run TARGET FILE...
       fuzz_parsers fuzz TARGET [OPTION...]   libFuzzer, in the working directory; see .ci/fuzz
)";

/// Inputs name paths, and some parsers write files. So the program works in a folder below the
/// one that it was started in, and can write nowhere above that.
class Scratch {
public:
    Scratch() : m_path(fs::absolute("scratch-" + std::to_string(::getpid()))) {
        fs::create_directory(m_path);
        if (confine::landlockVersion() > 0) {
            confine::restrictFiles({.read = {"/usr", "/lib", "/proc", "/dev/urandom", "/proc/self/exe"},
                                    .write = {fs::current_path(), "/dev/null"}});
        }
        fs::current_path(m_path);
        ::setenv("TMPDIR", m_path.c_str(), 1);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(m_path, ignored);
    }

private:
    fs::path m_path;
};

/// Puts another value after the next colon, so that JSON and YAML stay well formed.
void swapValue(std::string& input, std::size_t at, std::mt19937& random) {
    constexpr std::array values{"null",
                                "true",
                                "-1",
                                "0",
                                "1e308",
                                "9223372036854775807",
                                "-9223372036854775808",
                                "\"\"",
                                "\"../x\"",
                                "\"a\\n*\\u0000\"",
                                "[]",
                                "[[]]",
                                "[\"\"]",
                                "{}"};
    if (const std::size_t colon = input.find(':', at); colon != Input::npos) {
        const std::size_t end = input.find_first_of(",}\n", colon);
        input.replace(colon + 1, end - colon - 1, " "s + values[random() % values.size()]);
    }
}

std::string mutated(std::string input, const std::string& other, std::mt19937& random) {
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
        const std::size_t at = random() % (input.size() + 1);
        const std::size_t length = random() % 12;
        switch (random() % 5) {
        case 0:
            input.replace(at, 1, 1, static_cast<char>(random()));
            break;
        case 1:
            input.erase(at, length);
            break;
        case 2:
            input.insert(at, other, random() % (other.size() + 1), length);
            break;
        case 3:
            swapValue(input, at, random);
            break;
        default:
            input.replace(at, length, other, random() % (other.size() + 1), length);
        }
    }
    return input;
}

bool passes(const std::string& name, Input input, bool mustTake = false) {
    try {
        const std::vector<char> exact(input.begin(), input.end());
        if (targets().at(name).run({exact.data(), exact.size()}) || !mustTake) {
            return true;
        }
        std::cerr << name << ": its first seed is refused, so fuzzing would not get far\n";
    } catch (const std::exception& error) {
        std::cerr << name << ": " << error.what() << "\n  input: " << revealed(input) << '\n';
    }
    return false;
}

bool replay(const std::string& name, std::int64_t mutations) {
    const Seeds seeds = targets().at(name).seeds();
    std::mt19937 random(1);
    bool good = true;
    for (const std::string& seed : seeds) {
        good = passes(name, seed, &seed == seeds.data()) && good;
    }
    for (std::int64_t i = 0; good && i < mutations; ++i) {
        const std::string& other = seeds[random() % seeds.size()];
        good = passes(name, mutated(seeds[i % seeds.size()], other, random));
    }
    return good;
}

int replayAll(const std::vector<std::string>& names, std::int64_t mutations = 150) {
    const Scratch scratch;
    const auto failed =
        std::ranges::count_if(names, [mutations](const auto& name) { return !replay(name, mutations); });
    std::cout << names.size() << " targets, " << failed << " failed\n";
    return failed == 0 ? 0 : 1;
}

int runFiles(const std::string& name, const std::vector<std::string>& files) {
    Seeds inputs;
    for (const std::string& file : files) {
        inputs.push_back(readFile(file, std::size_t{1} << 30));
    }
    const Scratch scratch;
    return std::ranges::all_of(inputs, [&](Input input) { return passes(name, input); }) ? 0 : 1;
}

#ifdef NODGATE_LIBFUZZER
int runLibFuzzer(const std::string& name, std::vector<std::string> options) {
    static const Target target = targets().at(name);
    const fs::path corpus = fs::absolute("corpus") / name;
    options.insert(options.begin(), {fs::canonical("/proc/self/exe"), corpus,
                                     "-artifact_prefix=" + fs::absolute(name + "-").string()});
    std::vector<char*> words;
    for (std::string& option : options) {
        words.push_back(option.data());
    }
    int count = static_cast<int>(words.size());
    words.push_back(nullptr);
    char** array = words.data();

    const Scratch scratch;
    fs::create_directories(corpus);
    for (int number = 0; const std::string& seed : target.seeds()) {
        writeFile(corpus / ("seed-" + std::to_string(++number)), seed);
    }
    return LLVMFuzzerRunDriver(&count, &array, [](const std::uint8_t* bytes, std::size_t size) {
        target.run({reinterpret_cast<const char*>(bytes), size});
        return 0;
    });
}
#else
int runLibFuzzer(const std::string& /*name*/, const std::vector<std::string>& /*options*/) {
    std::cerr << "This build has no libFuzzer. Use .ci/fuzz.\n";
    return 2;
}
#endif

int dispatch(const std::vector<std::string>& words) {
    std::vector<std::string> names;
    for (const auto& target : targets()) {
        names.push_back(target.first);
    }
    if (words == std::vector{"list"s}) {
        std::cout << join(names, "\n") << '\n';
        return 0;
    }
    if (words == std::vector{"replay"s}) {
        return replayAll(names);
    }
    if (words.size() >= 2 && targets().contains(words[1])) {
        const std::vector<std::string> rest(words.begin() + 2, words.end());
        if (words[0] == "replay" && rest.empty()) {
            return replayAll({words[1]});
        }
        if (const auto count = parseInteger(rest.size() == 1 ? rest[0] : ""); words[0] == "replay" && count) {
            return replayAll({words[1]}, *count);
        }
        if (words[0] == "run" && !rest.empty()) {
            return runFiles(words[1], rest);
        }
        if (words[0] == "fuzz") {
            return runLibFuzzer(words[1], rest);
        }
    }
    std::cerr << usage << "Targets: " << join(names, " ") << '\n';
    return 2;
}

} // namespace
} // namespace nodgate::fuzz

int main(int argc, char** argv) {
    std::signal(SIGPIPE, SIG_IGN);
    return nodgate::fuzz::dispatch({argv + 1, argv + argc});
}
