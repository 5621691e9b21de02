#include "core/base/error.h"
#include "core/base/files.h"
#include "core/injection/injection.h"
#include "core/inspect/checks.h"
#include "core/inspect/inspect.h"
#include "tests/bench/rows.h"

#include <re2/set.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

namespace nodgate::patterns {
const scan::CompiledPatterns& injection_anchors();
const scan::CompiledPatterns& injection_spaced();
const scan::CompiledPatterns& secrets();
} // namespace nodgate::patterns

namespace nodgate::bench {
namespace {

constexpr std::size_t corpusBytes = 32 << 20;
constexpr std::size_t bodyBytes = 1 << 20;

/// The best of three, in this thread's CPU time, so that other work on the machine counts for little.
double bestCpuSeconds(const std::function<void()>& work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
    };
    double best = 1e9;
    for (int round = 0; round < 3; ++round) {
        stopIfInterrupted();
        const double start = now();
        work();
        best = std::min(best, now() - start);
    }
    return best;
}

std::vector<fs::path> filesUnder(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (!entry.is_symlink() && entry.is_regular_file() && entry.file_size() <= inspect::maxScanBytes) {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    return files;
}

HttpRequest upload(std::string body) {
    return {"POST",
            Url::parse("https://api.example.com/v1/upload"),
            {{"Content-Type", "text/plain"}},
            std::move(body)};
}

/// Files from all over the folder, end to end, in bodies of equal size.
std::vector<HttpRequest> sampleBodies(const fs::path& folder) {
    const std::vector<fs::path> files = filesUnder(folder);
    constexpr std::size_t stride = 101;
    std::string corpus;
    for (std::size_t first = 0; first < stride; ++first) {
        for (std::size_t at = first; at < files.size() && corpus.size() < corpusBytes; at += stride) {
            corpus += readFile(files[at], inspect::maxScanBytes).substr(0, bodyBytes);
        }
    }
    if (corpus.size() < bodyBytes) {
        throw badInput(folder.string() + " holds less than 1 MiB",
                       "Install the packages that the build needs.");
    }
    std::vector<HttpRequest> requests;
    for (std::size_t at = 0; at + bodyBytes <= corpus.size(); at += bodyBytes) {
        requests.push_back(upload(corpus.substr(at, bodyBytes)));
    }
    return requests;
}

double megabytesPerSecond(const std::vector<HttpRequest>& requests,
                          const std::function<void(const HttpRequest&)>& scan) {
    double bytes = 0;
    for (const HttpRequest& request : requests) {
        bytes += static_cast<double>(request.body.size());
    }
    return bytes / 1e6 / bestCpuSeconds([&] { std::ranges::for_each(requests, scan); });
}

double speedOfRe2(const std::vector<scan::Pattern>& patterns, const std::vector<HttpRequest>& requests) {
    RE2::Options options(RE2::Latin1);
    options.set_max_mem(256 << 20);
    RE2::Set set(options, RE2::UNANCHORED);
    for (const scan::Pattern& pattern : patterns) {
        if (set.Add(std::string(pattern.regex), nullptr) < 0) {
            throw refused("RE2 refuses the pattern " + std::string(pattern.id));
        }
    }
    if (!set.Compile()) {
        throw refused("RE2 cannot compile the patterns");
    }
    std::vector<int> matched;
    return megabytesPerSecond(requests,
                              [&](const HttpRequest& request) { set.Match(request.body, &matched); });
}

Row scanRow(const std::string& what, const std::vector<scan::CompiledPatterns>& files,
            std::vector<HttpRequest> requests, const std::function<void(const HttpRequest&)>& scan) {
    std::vector<scan::Pattern> patterns;
    for (const scan::CompiledPatterns& file : files) {
        patterns.insert(patterns.end(), file.patterns.begin(), file.patterns.end());
    }
    const double ours = megabytesPerSecond(requests, scan);
    const double peer = speedOfRe2(patterns, requests);
    for (HttpRequest& request : requests) {
        request.body = Json::object({{"content", request.body}}).dump();
    }
    return {.work = what + " scan of source text, with every decoding, on one core",
            .ours =
                figure(ours) + " MB/s; inside a JSON string " + figure(megabytesPerSecond(requests, scan)),
            .peers =
                "its " + std::to_string(patterns.size()) + " patterns alone in RE2 " + figure(peer) + " MB/s",
            .ratio = times(ours / peer),
            .target = "500 MB/s",
            .holds = ours >= 500};
}

const Group scanRows("scan", 60, [](Bench& bench) {
    inspect::Known known;
    known.addSecret("SAMPLE", "q7Lw0zXk41PvB9dTnH6sJc2Y");
    const std::vector<HttpRequest> requests = sampleBodies("/usr/include");
    bench.add(scanRow("secret", {patterns::secrets()}, requests,
                      [&](const HttpRequest& request) { inspect::scanRequest(request, {&known}); }));
    bench.add(scanRow("injection", {patterns::injection_anchors(), patterns::injection_spaced()}, requests,
                      [](const HttpRequest& request) { injection::scanText(request.body, "body"); }));
    const double alone = megabytesPerSecond(
        requests, [](const HttpRequest& request) { inspect::secretMatcher().matching(request.body); });
    bench.note("With no decoding, as in RE2, nodgate matches the secret patterns at " + figure(alone) +
               " MB/s.");
});

/// Lists what the secret scan flags in each file of a folder.
const Errand findingsErrand("findings", [](const std::vector<std::string>& words) {
    if (words.size() != 1) {
        throw badInput("usage: nodgate-bench findings FOLDER");
    }
    const std::vector<fs::path> files = filesUnder(words.front());
    std::size_t flagged = 0;
    for (const fs::path& file : files) {
        const auto findings = inspect::scanRequest(upload(readFile(file, inspect::maxScanBytes)));
        for (const Finding& finding : findings) {
            std::printf("%s: %s: %s\n", file.c_str(), finding.id.c_str(), finding.detail.c_str());
        }
        flagged += findings.empty() ? 0 : 1;
    }
    std::printf("%zu of %zu files flagged\n", flagged, files.size());
});

} // namespace
} // namespace nodgate::bench
