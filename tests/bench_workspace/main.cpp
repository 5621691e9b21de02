// Measures nodgate-git beside git on a generated repository: docs/workspaces.md.

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/rpc/channel.h"
#include "tests/bench_support/figures.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <unistd.h>

#include <cstdio>
#include <functional>
#include <thread>

using namespace nodgate;
using namespace nodgate::bench;

namespace {

constexpr int editedFiles = 100;

struct Options {
    int files = 50'000;
    int rounds = 5;
};

Options readOptions(const std::vector<std::string>& arguments) {
    Options options;
    for (std::size_t i = 0; i < arguments.size(); i += 2) {
        const bool files = arguments[i] == "--files";
        const std::int64_t number = i + 1 < arguments.size() ? parseInteger(arguments[i + 1]).value_or(0) : 0;
        if ((!files && arguments[i] != "--rounds") || number < (files ? editedFiles : 1) ||
            number > 1'000'000) {
            throw badInput("usage: nodgate-bench-workspace [--files N] [--rounds N]",
                           "The defaults are 50000 files and 5 rounds; the least is 100 files.");
        }
        (files ? options.files : options.rounds) = static_cast<int>(number);
    }
    return options;
}

std::string pathOf(int file) {
    return "module" + std::to_string(file / 1000) + "/part" + std::to_string(file / 25 % 40) + "/file" +
           std::to_string(file) + ".c";
}

/// From 0.3 to 3.5 KB, about as compressible as source code.
std::string contentOf(int file) {
    const std::string noise = sha256Hex(std::to_string(file)) + sha256Hex(std::to_string(-file));
    std::string text;
    for (std::size_t line = 0; line < 5 + static_cast<std::size_t>(file) * 7 % 55; ++line) {
        text += "    const int value_" + noise.substr(line * 2, 6) + " = compute(input, \"" +
                noise.substr(line, 9) + "\", " + std::to_string(line) + ");\n";
    }
    return text;
}

class Bench {
public:
    explicit Bench(const Options& options) : m_options(options) {}

    void run() {
        generate();
        for (int round = 0; round < m_options.rounds; ++round) {
            measureRound(round);
        }
        std::printf("%d files, median of %d rounds, %u cores\n\n", m_options.files, m_options.rounds,
                    std::thread::hardware_concurrency());
        std::printf("| job | nodgate | git | ratio | target |\n|---|---|---|---|---|\n");
        printRow("prepare clone", "git worktree add", 1.5);
        printRow("prepare worktree", "git worktree add", 1.5);
        printRow("diff clone", "git status, git diff", 2);
        printRow("diff worktree", "git status, git diff", 2);
    }

private:
    void git(const fs::path& folder, std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {installed("git", "git"), "-C", folder, "-c", "user.name=bench",
                                             "-c", "user.email=bench@localhost", "-c", "gc.auto=0"});
        const runtime::ErrorCapture errors;
        if (runtime::Child(arguments, m_environment, {-1, -1, errors.fd()}).wait() != 0) {
            throw refused("git failed: " + errors.text());
        }
    }

    /// From the worker's start to its end.
    Json job(const Json& request) const {
        auto [ours, theirs] = socketPair();
        runtime::Child worker({siblingProgram("nodgate-git")}, m_environment,
                              {-1, -1, STDERR_FILENO, theirs.get()});
        theirs.reset();
        rpc::Channel channel(std::move(ours));
        channel.send(request);
        Json reply = channel.receive().value_or(rpc::Message()).head;
        worker.wait();
        if (reply["type"].str() != "done") {
            throw refused("nodgate-git failed: " + reply.dump());
        }
        return reply;
    }

    void generate() const {
        fs::create_directory(repo());
        for (int file = 0; file < m_options.files; ++file) {
            fs::create_directories((repo() / pathOf(file)).parent_path());
            writeFile(repo() / pathOf(file), contentOf(file), 0644);
        }
        writeFile(repo() / ".gitignore", "*.o\nbuild/\n", 0644);
        writeFile(repo() / ".gitattributes", "* text=auto\n*.bat eol=crlf\n", 0644);
        git(repo(), {"init", "-q"});
        git(repo(), {"add", "-A"});
        git(repo(), {"commit", "-qm", "Start"});
        git(repo(), {"repack", "-qad"});
    }

    void time(const std::string& name, const std::function<void()>& action) {
        stopIfInterrupted();
        ::sync(); // One side's writes must not slow the other's.
        m_seconds[name].push_back(secondsOf(action));
    }

    void edit(const fs::path& root) const {
        for (int i = 0; i < editedFiles; ++i) {
            const int file = i * (m_options.files / editedFiles);
            writeFile(root / pathOf(file), contentOf(file) + "    return 0;\n", 0644);
        }
    }

    /// Trees stay until the end: ext4 is slow to make files just after it has deleted many.
    void measureRound(int round) {
        const fs::path tree = m_top.path / ("git" + std::to_string(round));
        time("git worktree add", [&] { git(repo(), {"worktree", "add", "-q", "--detach", tree}); });
        for (const std::string mode : {"clone", "worktree"}) {
            const Json request =
                Json::object({{"type", "prepare"},
                              {"source", repo().string()},
                              {"mode", mode},
                              {"directory", (m_top.path / (mode + std::to_string(round))).string()}});
            Json workspace;
            time("prepare " + mode, [&] { workspace = job(request)["workspace"]; });
            edit(workspace["root"].str());
            time("diff " + mode, [&] {
                if (job(Json::object({{"type", "diff"}, {"workspace", workspace}}))["files"].items().size() !=
                    editedFiles) {
                    throw refused("the diff lacks edited files");
                }
            });
        }
        // git's first status reads every file made in the index's last second. That is not counted.
        git(tree, {"status"});
        edit(tree);
        time("git status, git diff", [&] {
            git(tree, {"status"});
            git(tree, {"diff"});
        });
    }

    void printRow(const char* job, const char* peer, double target) const {
        const double ours = median(m_seconds.at(job));
        const double theirs = median(m_seconds.at(peer));
        std::printf("| %s | %.3f s | %.3f s (%s) | %.2f | %.1f |\n", job, ours, theirs, peer, ours / theirs,
                    target);
    }

    fs::path repo() const { return m_top.path / "repo"; }

    Options m_options;
    Scratch m_top;
    runtime::Environment m_environment{
        {"PATH", environmentValue("PATH")}, {"HOME", m_top.path}, {"GIT_CONFIG_NOSYSTEM", "1"}};
    std::map<std::string, std::vector<double>> m_seconds;
};

} // namespace

int main(int argc, char** argv) {
    noticeInterruptions();
    try {
        Bench(readOptions({argv + 1, argv + argc})).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
        return static_cast<int>(asError(error).kind());
    }
}
