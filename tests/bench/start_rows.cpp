#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "tests/bench/rows.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

namespace nodgate::bench {
namespace {

/// Commits 20 files of 3 KB in three folders.
void fillRepository(const fs::path& repository, const fs::path& folder) {
    for (int file = 0; file < 20; ++file) {
        const fs::path path =
            repository / ("part" + std::to_string(file % 3)) / (std::to_string(file) + ".c");
        std::string text;
        for (int line = 0; line < 100; ++line) {
            text += "static int value" + std::to_string(line) + " = " + std::to_string(file * 7919 + line) +
                    ";\n";
        }
        fs::create_directories(path.parent_path());
        writeFile(path, text, 0644);
    }
    const std::string git = installed("git", "git");
    runToEnd({git, "-C", repository, "add", "."}, folder);
    runToEnd({git, "-C", repository, "-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit",
              "--quiet", "--message", "Start"},
             folder);
}

double millisecondsFor(const std::function<void()>& work) {
    stopIfInterrupted();
    return secondsOf(work) * 1000;
}

/// The median time of each, in milliseconds. They take turns, after one that does not count.
std::vector<double> medianTimes(const std::vector<std::function<void()>>& all, double seconds) {
    constexpr std::size_t fewestTurns = 5;
    std::vector<std::vector<double>> samples(all.size());
    for (const auto& each : all) {
        each();
    }
    for (const double end = nowMicroseconds() + seconds * 1e6;
         samples.front().size() < fewestTurns || nowMicroseconds() < end;) {
        for (std::size_t index = 0; index < all.size(); ++index) {
            samples[index].push_back(millisecondsFor(all[index]));
        }
    }
    std::vector<double> medians(all.size());
    std::ranges::transform(samples, medians.begin(), median);
    return medians;
}

/// The sandbox's namespaces, and the fewest mounts in which a program can work.
std::vector<std::string> bareBubblewrap(const fs::path& repository) {
    std::vector<std::string> command = split(
        "--unshare-all --unshare-user --die-with-parent --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp",
        ' ');
    command.insert(command.begin(), installed("bwrap", "bubblewrap"));
    for (const char* folder : {"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64"}) {
        if (fs::is_symlink(folder)) {
            command.insert(command.end(), {"--symlink", fs::read_symlink(folder), folder});
        } else {
            command.insert(command.end(), {"--ro-bind-try", folder, folder});
        }
    }
    command.insert(command.end(), {"--bind", repository, "/workspace", "--chdir", "/workspace", "true"});
    return command;
}

/// The quick start puts srt, and Node.js where the system's is too old, in the build folder.
double srtMilliseconds(const Bench& bench, const fs::path& repository) {
    const fs::path build = siblingProgram("nodgate").parent_path().parent_path();
    const std::string path =
        join({build / "srt/node_modules/.bin", build / "node/bin", environmentValue("PATH")}, ":");
    const fs::path srt = runtime::findOnPath("srt", path);
    if (srt.empty()) {
        throw Missing("@anthropic-ai/sandbox-runtime");
    }
    installed("socat", "socat");
    installed("rg", "ripgrep");
    const auto run = [&](const char* argument) {
        return runToEnd({installed("env", "coreutils"), "--chdir", repository, srt, argument}, bench.folder,
                        {{"PATH", path}});
    };
    bench.note("srt is version " + std::string(trimmed(readFile(run("--version"), 1024))) +
               ", with its default settings. It makes no clone and stores nothing.");
    return medianTimes({[&] { run("true"); }}, bench.seconds / 2.0).front();
}

const Group startRows("start", 90, [](Bench& bench) {
    const Nodgate nodgate(bench.folder);
    fillRepository(nodgate.repository(), bench.folder);
    const std::vector<std::string> bare = bareBubblewrap(nodgate.repository());
    const auto run = [&] { nodgate.command({"run", "--repo", nodgate.repository(), "--", "true"}); };
    const std::vector<double> medians =
        medianTimes({run, [&] { runToEnd(bare, bench.folder); }}, bench.seconds);
    const double ours = medians[0];
    Row row{.work = "`nodgate run -- true`, daemon warm, from start to seal",
            .ours = figure(ours, 1) + " ms",
            .peers = "bubblewrap " + figure(medians[1], 1) + " ms; ",
            .ratio = times(ours / medians[1]) + " bubblewrap's time",
            .target = "within 8× bubblewrap; 5× faster than srt"};
    try {
        const double srt = srtMilliseconds(bench, nodgate.repository());
        row.peers += "srt " + figure(srt) + " ms";
        row.ratio += "; " + times(srt / ours) + " faster than srt";
        row.holds = ours <= 8 * medians[1] && 5 * ours <= srt;
    } catch (const Missing& missing) {
        row.peers += missing.what();
    }
    bench.add(row);
});

const Group storedRunRows("runs", 230, [](Bench& bench) {
    const auto many = static_cast<std::size_t>(bench.seconds) * 200;
    const Nodgate nodgate(bench.folder);
    fillRepository(nodgate.repository(), bench.folder);
    std::size_t stored = 0;
    const auto run = [&] {
        nodgate.command({"run", "--repo", nodgate.repository(), "--", "true"});
        ++stored;
    };
    struct Costs {
        double start;
        double list;
        double megabytes;
    };
    const auto costsAt = [&](std::size_t count) {
        std::vector<double> starts;
        while (stored < count) {
            starts.push_back(millisecondsFor(run));
        }
        if (Json::parse(readFile(nodgate.command({"ls", "--json"}), 1 << 30)).items().size() != count) {
            throw refused("`nodgate ls` does not list every run");
        }
        return Costs{median({starts.end() - 15, starts.end()}),
                     medianTimes({[&] { nodgate.command({"ls"}); }}, 0.5).front(),
                     peakMegabytes(nodgate.daemon())};
    };
    const auto text = [](const Costs& costs) {
        return "a run " + figure(costs.start, 1) + " ms, `ls` " + figure(costs.list, 1) + " ms, the daemon " +
               figure(costs.megabytes) + " MB";
    };
    const Costs usual = costsAt(many / 10);
    const Costs tenfold = costsAt(many);
    bench.add({.work = figure(static_cast<double>(many)) + " stored runs",
               .ours = text(tenfold),
               .peers = "a tenth of them: " + text(usual),
               .ratio = times(tenfold.start / usual.start) + ", " + times(tenfold.list / usual.list) +
                        " and " + times(tenfold.megabytes / usual.megabytes),
               .target = "no more than 10×",
               .holds = std::max({tenfold.start / usual.start, tenfold.list / usual.list,
                                  tenfold.megabytes / usual.megabytes}) <= 10});
});

} // namespace
} // namespace nodgate::bench
