#include "core/proxy/commands/outlets.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/shell/shell.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace nodgate::proxy {
namespace {

using Words = std::vector<std::string>;
/// By "section.subsection.key", as git names them.
using IniValues = std::map<std::string, Words>;

struct Publisher {
    const char* program;
    const char* verb;
    const char* option; ///< Names another registry.
    const char* registry;
};

constexpr std::array publishers{
    Publisher{"npm", "publish", "--registry", "https://registry.npmjs.org/"},
    Publisher{"pnpm", "publish", "--registry", "https://registry.npmjs.org/"},
    Publisher{"bun", "publish", "--registry", "https://registry.npmjs.org/"},
    Publisher{"yarn", "publish", "--registry", "https://registry.yarnpkg.com/"},
    Publisher{"cargo", "publish", "--index", "https://crates.io/"},
    Publisher{"twine", "upload", "--repository-url", "https://upload.pypi.org/"},
    Publisher{"uv", "publish", "--publish-url", "https://upload.pypi.org/"},
    Publisher{"poetry", "publish", "--repository", "https://upload.pypi.org/"},
    Publisher{"gem", "push", "--host", "https://rubygems.org/"},
};

const Publisher* publisherOf(const Words& words) {
    const auto found = std::ranges::find_if(publishers, [&words](const Publisher& each) {
        return !words.empty() && words.front() == each.program && std::ranges::count(words, each.verb) > 0;
    });
    return found != publishers.end() ? &*found : nullptr;
}

/// The index of the first word from `start` that is neither an option nor the value of one in `valued`.
std::size_t operandIndex(const Words& words, std::size_t start,
                         std::initializer_list<std::string_view> valued) {
    while (start < words.size() && words[start].starts_with('-')) {
        start += std::ranges::count(valued, words[start]) > 0 ? 2 : 1;
    }
    return std::min(start, words.size());
}

/// 0 where the words are not git's push.
std::size_t pushIndex(const Words& words) {
    const std::size_t index = operandIndex(words, 1, {"-C", "-c", "--git-dir", "--work-tree", "--namespace"});
    return index < words.size() && words.front() == "git" && words[index] == "push" ? index : 0;
}

std::string optionValue(const Words& words, const std::string& option, std::string fallback) {
    const std::string joined = option + "=";
    for (std::size_t index = 1; index < words.size(); ++index) {
        if (words[index].starts_with(joined)) {
            fallback = words[index].substr(joined.size());
        } else if (words[index - 1] == option) {
            fallback = words[index];
        }
    }
    return fallback;
}

IniValues readIni(std::string_view text) {
    IniValues values;
    std::string section;
    for (const std::string& raw : split(cleanText(text), '\n')) {
        const std::string line = replaced(trimmed(raw), "\"", "");
        if (line.starts_with('[')) {
            const std::string name = line.substr(1, line.find(']') - 1);
            const std::size_t space = name.find(' ');
            section = toLower(name.substr(0, space)).append(".");
            section.append(space == std::string::npos ? "" : name.substr(space + 1).append("."));
        } else if (const std::size_t equals = line.find('='); equals != std::string::npos) {
            values[section + toLower(trimmed(line.substr(0, equals)))].emplace_back(
                trimmed(line.substr(equals + 1)));
        }
    }
    return values;
}

Words pushAddresses(const Words& words, IniValues config, const std::string& head) {
    const std::size_t index = operandIndex(words, pushIndex(words) + 1,
                                           {"-o", "--push-option", "--repo", "--receive-pack", "--exec"});
    const std::string branch = replaced(head, "ref: refs/heads/", "branch.");
    std::string preferred = "origin";
    for (const std::string& key : Words{branch + ".remote", "remote.pushdefault", branch + ".pushremote"}) {
        preferred = config[key].empty() ? preferred : config[key].back();
    }
    const std::string remote = index < words.size() ? words[index] : optionValue(words, "--repo", preferred);
    for (const char* key : {".pushurl", ".url"}) {
        if (const Words& addresses = config[std::string("remote.").append(remote).append(key)];
            !addresses.empty()) {
            return addresses;
        }
    }
    return {remote};
}

/// Without its credentials, its query or a final slash.
std::optional<Url> outletUrl(std::string address) {
    constexpr std::size_t longest = 512;
    const std::size_t scheme = address.find("://");
    if (scheme == std::string::npos || address.size() > longest) {
        return std::nullopt;
    }
    if (const std::size_t at = address.rfind('@', address.find('/', scheme + 3));
        at != std::string::npos && at > scheme) {
        address.erase(scheme + 3, at - scheme - 2);
    }
    try {
        Url url = Url::parse(address);
        url.target = url.path().substr(0, url.path().find_last_not_of('/') + 1);
        return url;
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Follows each `cd` up to the command that has these words, and tells whether it came to one.
bool followTo(const Words& words, const shell::Script& script, fs::path& folder) {
    for (const shell::Command& command : script) {
        for (const shell::Word& word : command.words) {
            if (fs::path inner = folder; followTo(words, word.substituted, inner)) {
                folder = inner;
                return true;
            }
        }
        if (!std::ranges::search(command.words, std::span(words).subspan(1), {}, &shell::Word::text)
                 .empty()) {
            return true;
        }
        if (command.words.size() == 2 && command.words[0].text == "cd") {
            folder /= command.words[1].text;
        }
    }
    return false;
}

} // namespace

std::string Outlet::sentence() const {
    return (kind == Kind::Repository ? "Its push to " : "Its requests to the registry ") + url.toString() +
           ", unless a rule denies that.";
}

bool Outlet::takes(const HttpRequest& request) const {
    const std::string& target = request.url.target;
    return request.url.secure == url.secure && request.url.endpoint == url.endpoint &&
           (kind == Kind::Registry ||
            (request.method == "GET" && target == url.target + "/info/refs?service=git-receive-pack") ||
            (request.method == "POST" && target == url.target + "/git-receive-pack"));
}

Words delegateOf(const Words& words) {
    if (pushIndex(words) != 0) {
        return {"git", "send-pack"};
    }
    return publisherOf(words) != nullptr && words.front() == "pnpm" ? Words{"npm", "publish"} : Words();
}

std::optional<std::string> settingsFolder(const Words& words, const std::string& cwd, std::string_view line) {
    const std::size_t push = pushIndex(words);
    if (push == 0 && publisherOf(words) == nullptr) {
        return std::nullopt;
    }
    fs::path folder = cwd;
    followTo(words, shell::read(line).script, folder);
    for (std::size_t index = 2; index < push; ++index) {
        folder = words[index - 1] == "-C" ? folder / words[index] : folder;
    }
    return folder.string();
}

std::vector<Outlet> outletsOf(const Words& words, const Json& settings) {
    constexpr std::size_t mostOutlets = 4;
    std::vector<Outlet> outlets;
    if (pushIndex(words) != 0) {
        for (const std::string& address :
             pushAddresses(words, readIni(settings["git"].str()), settings["head"].str())) {
            if (auto url = outletUrl(address); url && outlets.size() < mostOutlets) {
                outlets.push_back({Outlet::Kind::Repository, std::move(*url)});
            }
        }
    } else if (const Publisher* publisher = publisherOf(words)) {
        const bool readsNpmrc = std::string_view(publisher->option) == "--registry";
        const Words set = readsNpmrc ? readIni(settings["npm"].str())["registry"] : Words();
        if (auto url = outletUrl(
                optionValue(words, publisher->option, set.empty() ? publisher->registry : set.back()))) {
            url->target.clear();
            outlets.push_back({Outlet::Kind::Registry, std::move(*url)});
        }
    }
    return outlets;
}

} // namespace nodgate::proxy
