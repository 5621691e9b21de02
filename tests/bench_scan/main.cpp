// How fast one core scans source text, and what it flags there. See docs/secrets.md.

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/inspect/checks.h"
#include "core/inspect/trail.h"

#include <re2/set.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

namespace nodgate {
namespace {

constexpr std::size_t corpusBytes = 32 << 20;
constexpr std::size_t bodyBytes = 1 << 20;

/// The best of three, in this thread's CPU time, so that other work on the machine counts for little.
double secondsFor(const std::function<void()>& work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
    };
    double best = 1e9;
    for (int round = 0; round < 3; ++round) {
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

HttpRequest post(std::string body) {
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
        throw badInput(folder.string() + " holds less than 1 MiB", "Name a folder with more source in it.");
    }
    std::vector<HttpRequest> requests;
    for (std::size_t at = 0; at + bodyBytes <= corpus.size(); at += bodyBytes) {
        requests.push_back(post(corpus.substr(at, bodyBytes)));
    }
    return requests;
}

void printSpeed(const char* name, const std::vector<HttpRequest>& requests,
                const std::function<void(const HttpRequest&)>& scan) {
    double bytes = 0;
    for (const HttpRequest& request : requests) {
        bytes += static_cast<double>(request.body.size());
    }
    std::printf("%-44s %7.0f MB/s\n", name,
                bytes / 1e6 / secondsFor([&] { std::ranges::for_each(requests, scan); }));
}

void measurePatterns(const std::vector<HttpRequest>& requests) {
    printSpeed("the patterns alone, Hyperscan", requests,
               [](const HttpRequest& request) { inspect::secretMatcher().matching(request.body); });
    RE2::Options options(RE2::Latin1);
    options.set_max_mem(256 << 20);
    RE2::Set set(options, RE2::UNANCHORED);
    for (const scan::Pattern& pattern : inspect::secretMatcher().patterns()) {
        if (set.Add(std::string(pattern.regex), nullptr) < 0) {
            throw refused("RE2 refuses the pattern " + std::string(pattern.id));
        }
    }
    if (!set.Compile()) {
        throw refused("RE2 cannot compile the patterns");
    }
    std::vector<int> matched;
    printSpeed("the patterns alone, RE2::Set", requests,
               [&](const HttpRequest& request) { set.Match(request.body, &matched); });
}

void measureSmallRequest(const inspect::Options& options) {
    constexpr int count = 2000;
    HttpRequest get{"GET",
                    {},
                    {{"Host", "registry.example.com"},
                     {"User-Agent", "npm/10.8.2 node/v20.18.0 linux x64"},
                     {"Accept", "application/json"},
                     {"Accept-Encoding", "gzip, deflate"}}};
    const auto printCost = [&](const char* name, const std::function<void()>& scan) {
        const double seconds = secondsFor([&] {
            for (int at = 0; at < count; ++at) {
                get.url = Url::parse("https://registry.example.com/left-pad/-/left-pad-1.3." +
                                     std::to_string(at) + ".tgz");
                scan();
            }
        });
        std::printf("%-44s %7.1f µs\n", name, seconds / count * 1e6);
    };
    inspect::Trail trail;
    printCost("a small GET", [&] { inspect::scanRequest(get, options); });
    printCost("the same in a run's trail", [&] { trail.addRequest(get, options); });
}

void measure(const fs::path& folder) {
    inspect::Known known;
    known.addSecret("SAMPLE", "q7Lw0zXk41PvB9dTnH6sJc2Y");
    const inspect::Options options{&known};
    std::vector<HttpRequest> requests = sampleBodies(folder);
    const auto scan = [&](const HttpRequest& request) { inspect::scanRequest(request, options); };
    std::printf("%zu bodies of 1 MiB from %s, %zu patterns\n", requests.size(), folder.c_str(),
                inspect::secretMatcher().patterns().size());
    printSpeed("scanRequest, source text", requests, scan);
    measurePatterns(requests);
    for (HttpRequest& request : requests) {
        request.body = Json::object({{"content", request.body}}).dump();
    }
    printSpeed("scanRequest, the same as a JSON string", requests, scan);
    measureSmallRequest(options);
}

void listFindings(const fs::path& folder) {
    const std::vector<fs::path> files = filesUnder(folder);
    std::size_t flagged = 0;
    for (const fs::path& file : files) {
        const auto findings = inspect::scanRequest(post(readFile(file, inspect::maxScanBytes)));
        for (const Finding& finding : findings) {
            std::printf("%s: %s: %s\n", file.c_str(), finding.id.c_str(), finding.detail.c_str());
        }
        flagged += findings.empty() ? 0 : 1;
    }
    std::printf("%zu of %zu files flagged\n", flagged, files.size());
}

} // namespace
} // namespace nodgate

int main(int argc, char** argv) {
    try {
        if (argc == 3 && std::string_view(argv[1]) == "--findings") {
            nodgate::listFindings(argv[2]);
        } else if (argc == 1 || (argc == 2 && argv[1][0] != '-')) {
            nodgate::measure(argc == 2 ? argv[1] : "/usr/include");
        } else {
            std::fputs("Usage: nodgate-bench-scan [[--findings] FOLDER]\n", stderr);
            return 2;
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", nodgate::describe(error).c_str());
        return 1;
    }
}
