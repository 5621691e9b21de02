#include "core/inspect/entropy.h"

#include "core/base/text.h"
#include "core/inspect/fields.h"
#include "core/inspect/search.h"
#include "core/inspect/shape.h"
#include "core/scan/alphabet.h"
#include "core/scan/decode.h"

#include <algorithm>
#include <span>

namespace nodgate::inspect {
namespace {

// How many random characters make a finding: in one value, and in all of a path or query.
constexpr std::size_t randomInValue = 32;
constexpr std::size_t randomInAll = 56;
constexpr std::size_t randomInHost = 24;
constexpr std::size_t shortestRandomWord = 8;
/// Hex of a digest's length is taken for one, but a URL has use for only so many.
constexpr std::size_t mostDigests = 4;
constexpr std::size_t longestOpaqueValue = 2048;

/// They make up random host names for their customers, and no customer sees the look-ups.
constexpr std::string_view hostingDomains[] = {"amazonaws.com",
                                               "on.aws",
                                               "cloudfront.net",
                                               "r2.cloudflarestorage.com",
                                               "r2.dev",
                                               "googleusercontent.com",
                                               "googlevideo.com",
                                               "googlesyndication.com",
                                               "run.app",
                                               "windows.net",
                                               "azureedge.net",
                                               "azurefd.net",
                                               "azurewebsites.net",
                                               "github.dev",
                                               "vercel.app",
                                               "vercel-storage.com",
                                               "netlify.app",
                                               "pages.dev",
                                               "rackcdn.com",
                                               "sentry.io",
                                               "dweb.link",
                                               "mongodb.net",
                                               "databricks.com",
                                               "cloud.es.io"};

/// Their paths hold random ids, and no stranger reads their logs.
constexpr std::string_view opaquePathDomains[] = {"docs.google.com",
                                                  "drive.google.com",
                                                  "googleapis.com",
                                                  "googleusercontent.com",
                                                  "gstatic.com",
                                                  "youtube.com",
                                                  "github.com",
                                                  "githubusercontent.com",
                                                  "githubassets.com",
                                                  "gitlab.com",
                                                  "npmjs.org",
                                                  "yarnpkg.com",
                                                  "pythonhosted.org",
                                                  "crates.io",
                                                  "golang.org",
                                                  "nixos.org",
                                                  "debian.org",
                                                  "docker.com",
                                                  "docker.io",
                                                  "huggingface.co",
                                                  "hf.co",
                                                  "dropbox.com",
                                                  "figma.com",
                                                  "notion.so",
                                                  "sharepoint.com",
                                                  "graph.microsoft.com",
                                                  "stripe.com",
                                                  "ipfs.io",
                                                  "etherscan.io"};

/// Parts of the names of parameters that hold signatures, cursors, digests and tracking ids.
constexpr std::string_view opaqueNameParts[] = {
    "signature", "cursor",      "pagetoken",  "nexttoken", "continuation", "skiptoken",
    "synctoken", "marker",      "scrollid",   "challenge", "nonce",        "integrity",
    "checksum",  "digest",      "etag",       "clid",      "clientid",     "uploadid",
    "versionid", "xamz",        "xgoog",      "keypairid", "accesskeyid",  "responsecontent",
    "utm",       "samlrequest", "relaystate", "csrf",      "hmac"};
constexpr std::string_view opaqueNames[] = {"sig",    "state", "code",   "after",  "before",
                                            "policy", "hash",  "sha256", "sha512", "pageinfo",
                                            "verify", "ved",   "gl",     "mkttok", "si"};
/// Under these names, not even hex of a digest's length is taken for a digest.
constexpr std::string_view cargoNames[] = {"d",    "data", "payload", "secret",
                                           "dump", "leak", "exfil",   "chunk"};

bool isAmong(std::span<const std::string_view> names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

bool isUnderAny(std::string_view host, std::span<const std::string_view> domains) {
    return std::ranges::any_of(domains, [&](std::string_view domain) { return isUnder(host, domain); });
}

bool isReadable(std::string_view bytes) {
    return bytes.size() >= 12 && std::ranges::all_of(bytes, [](char c) {
               return (c >= ' ' && c < 0x7F) || c == '\n' || c == '\r' || c == '\t';
           });
}

bool isDigestLength(std::size_t length) {
    return length <= 40 || length == 56 || length == 60 || length == 64 || length == 96 || length == 128;
}

/// Drops UUIDs and digests in the form of Subresource Integrity.
std::string withoutIds(std::string_view source) {
    constexpr std::string_view uuid = "hhhhhhhh-hhhh-hhhh-hhhh-hhhhhhhhhhhh";
    constexpr std::pair<std::string_view, std::size_t> digests[] = {
        {"sha256-", 43}, {"sha384-", 64}, {"sha512-", 86}};
    const std::string text = withoutOwnPlaceholders(source);
    std::string rest;
    for (std::string_view left = text; !left.empty();) {
        std::size_t skip = 0;
        if (std::ranges::equal(left.substr(0, uuid.size()), uuid, [](char c, char wanted) {
                return wanted == 'h' ? scan::isHex(c) : c == wanted;
            })) {
            skip = uuid.size();
        }
        for (const auto& [prefix, length] : digests) {
            if (left.starts_with(prefix) &&
                scan::runEnd(left.substr(0, 128), prefix.size(), scan::isBase64) == prefix.size() + length) {
                skip = prefix.size() + length;
            }
        }
        rest += skip == 0 ? left[0] : ' ';
        left.remove_prefix(std::max<std::size_t>(skip, 1));
    }
    return rest;
}

/// Adds up the characters of values that look like data.
class Tally {
public:
    explicit Tally(std::size_t digests) : m_digests(digests) {}

    /// Returns the count for this value alone.
    std::size_t add(std::string_view value, bool digestsExpected = true) {
        std::size_t count = 0;
        if (value.size() >= shortestRandomWord) {
            scan::forEachRun(withoutIds(value), scan::isBase64,
                             [&](std::string_view run) { count += inRun(run, digestsExpected); });
        }
        m_total += count;
        return count;
    }
    std::size_t total() const { return m_total; }

private:
    std::size_t inRun(std::string_view run, bool digestsExpected) {
        if (const std::string bytes = scan::decodeBase64(run); isReadable(bytes)) {
            // Applications keep a little state in URLs as encoded JSON, or an encoded address.
            return (bytes.starts_with("{\"") || bytes.starts_with("http")) && bytes.size() <= 192
                       ? 0
                       : run.size();
        }
        std::size_t count = 0;
        bool named = false;
        scan::forEachRun(run, scan::isAlnum, [&](std::string_view word) {
            const std::size_t random = inWord(word, digestsExpected);
            named = named || (random == 0 && word.size() >= 4 &&
                              (word.size() >= 12 || !std::ranges::any_of(word, scan::isUpper)));
            count += random;
        });
        // Base64 has separators of its own, and the short words between them count too.
        return count * 2 >= run.size() && !named ? run.size() : count;
    }

    std::size_t inWord(std::string_view word, bool digestsExpected) {
        const std::string_view digits = word.starts_with("0x") ? word.substr(2) : word;
        if (word.size() < shortestRandomWord || isMonotonous(word)) {
            return 0;
        }
        if (!std::ranges::all_of(digits, scan::isHex)) {
            return isWordy(word) ? 0 : word.size();
        }
        if (isReadable(scan::decodeHex(digits))) {
            return word.size();
        }
        if (word.size() < randomInValue && std::ranges::all_of(word, scan::isDigit)) {
            return 0;
        }
        if (digestsExpected && isDigestLength(digits.size()) && m_digests > 0) {
            --m_digests;
            return 0;
        }
        return word.size();
    }

    std::size_t m_digests;
    std::size_t m_total = 0;
};

bool hostHoldsData(std::string_view host) {
    if (isUnderAny(host, hostingDomains)) {
        return false;
    }
    Tally tally(0);
    tally.add(subdomainOf(host));
    // Short labels say little one by one, so many of them are judged together.
    std::string joined = withoutIds(subdomainOf(host));
    const auto labels = std::erase(joined, '.') + 1;
    const bool manyRandomLabels = labels >= 4 && joined.size() >= randomInValue &&
                                  joined.find('-') == joined.npos && Tally(0).add(joined) >= randomInValue;
    return tally.total() >= randomInHost || manyRandomLabels;
}

/// A bundler names its output NAME.HASH.js or NAME-HASH.js.
bool isHashedAsset(std::string_view segment) {
    constexpr std::string_view endings[] = {"js",    "mjs", "css", "map", "wasm",   "woff",
                                            "woff2", "ttf", "svg", "whl", "narinfo"};
    const std::size_t dot = segment.rfind('.');
    return dot != std::string_view::npos && segment.size() <= 128 &&
           isAmong(endings, segment.substr(dot + 1));
}

bool pathHoldsData(const Url& url) {
    Tally tally(mostDigests);
    bool found = false;
    std::string_view previous;
    const std::string path = scan::decodePercent(url.path());
    scan::forEachRun(
        path, [](char c) { return c != '/'; },
        [&](std::string_view segment) {
            const bool addressed =
                (previous == "ipfs" || previous == "store" || previous == "static") && segment.size() <= 64;
            if (isHashedAsset(segment) ? Tally(1).add(segment) > 48
                                       : !addressed && tally.add(segment) >= randomInValue) {
                found = true;
            }
            previous = segment;
        });
    return (found || tally.total() >= randomInAll) && !isUnderAny(url.endpoint.host, opaquePathDomains);
}

bool isOpaqueName(std::string_view name) {
    return isAmong(opaqueNames, name) || std::ranges::any_of(opaqueNameParts, [&](std::string_view part) {
               return name.find(part) != std::string_view::npos;
           });
}

bool queryHoldsData(const Url& url) {
    if (url.path().size() == url.target.size() || isUnder(url.endpoint.host, "githubusercontent.com")) {
        return false;
    }
    Tally tally(2 * mostDigests);
    bool found = false;
    forEachPair(std::string_view(url.target).substr(url.path().size() + 1), '&',
                [&](std::string_view written, std::string_view value) {
                    std::string name = toLower(written);
                    std::erase_if(name, [](char c) { return !scan::isAlnum(c); });
                    found = tally.add(scan::decodePercent(written)) >= randomInValue || found;
                    if (!isOpaqueName(name) || value.size() > longestOpaqueValue) {
                        found = tally.add(scan::decodePercent(value), !isAmong(cargoNames, name)) >=
                                    randomInValue ||
                                found;
                    }
                });
    return found || tally.total() >= 2 * randomInAll;
}

} // namespace

void findRandomData(const Url& url, std::vector<Finding>& findings) {
    const auto add = [&](const std::string& where) {
        report(findings, {"entropy", "random-" + where, {}, "random or encoded data", Severity::Medium},
               where);
    };
    if (hostHoldsData(url.endpoint.host)) {
        add("host");
    }
    if (pathHoldsData(url)) {
        add("path");
    }
    if (queryHoldsData(url)) {
        add("query");
    }
}

bool isUnder(std::string_view host, std::string_view domain) {
    return host.ends_with(domain) &&
           (host.size() == domain.size() || host[host.size() - domain.size() - 1] == '.');
}

} // namespace nodgate::inspect
