#include "tests/support/test.h"

#include <csignal>
#include <cstdio>
#include <map>

namespace nodgate::test {
namespace {

auto& registry() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
}

} // namespace

bool registerTest(const char* name, std::function<std::unique_ptr<QObject>()> make) {
    return registry().emplace(name, std::move(make)).second;
}

int runNamedTest(int argc, char** argv) {
    const auto found = argc > 1 ? registry().find(argv[1]) : registry().end();
    if (found == registry().end()) {
        std::fputs("Name one of these tests:\n", stderr);
        for (const auto& entry : registry()) {
            std::fprintf(stderr, "  %s\n", entry.first.c_str());
        }
        return 2;
    }
    std::signal(SIGPIPE, SIG_IGN);
    return QTest::qExec(found->second().get(), argc - 1, argv + 1);
}

fs::path program(std::string_view name) {
    return fs::path(NODGATE_BUILD_DIR) / "bin" / name;
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return describe(error);
    }
    return {};
}

std::string checkPresence(std::string_view text, std::string_view part, bool wanted) {
    if ((text.find(part) != std::string_view::npos) == wanted) {
        return {};
    }
    return (wanted ? "missing \"" : "found \"") + std::string(part) + "\" in: " + std::string(text);
}

fs::path TempDir::write(const fs::path& name, std::string_view content, unsigned mode) const {
    fs::path file = path() / name;
    fs::create_directories(file.parent_path());
    writeFile(file, content, mode);
    return file;
}

} // namespace nodgate::test
