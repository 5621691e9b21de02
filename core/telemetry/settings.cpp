#include "core/telemetry/settings.h"

#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/model/loopback.h"
#include "core/yaml/version.h"
#include "core/yaml/yaml.h"
#include "core/yamledit/document.h"

#include <algorithm>

namespace nodgate::telemetry {
namespace {

constexpr std::size_t longestHeader = 16 << 10;

bool isHeaderValue(std::string_view text) {
    return !text.empty() && text.size() <= longestHeader &&
           std::ranges::all_of(text, [](unsigned char byte) { return byte >= ' ' && byte < 0x7F; });
}

bool isWord(std::string_view text, std::string_view marks) {
    return !text.empty() && std::ranges::all_of(text, [marks](unsigned char c) {
        return std::isalnum(c) != 0 || marks.find(static_cast<char>(c)) != std::string_view::npos;
    });
}

fs::path pathBeside(const fs::path& file, const std::string& written) {
    return (written.starts_with("~/") ? fs::path(environmentValue("HOME")) / written.substr(2)
                                      : file.parent_path() / written)
        .lexically_normal();
}

/// No error repeats the value, which may be a secret.
HeaderSetting headerOf(const yaml::Node& node, const fs::path& file) {
    const std::string name = toLower(node.key());
    if (!isWord(name, "-_.") || name.starts_with("content-") || name == "host" ||
        name == "transfer-encoding") {
        throw node.error("this is no header that can be set", "Use a name such as Authorization.");
    }
    const std::string& value = node.string();
    if (!isHeaderValue(value)) {
        throw node.error("a header's value is one line of ASCII, of at most 16 KiB", "Correct it.");
    }
    const std::size_t opening = value.find("${");
    HeaderSetting header{.name = node.key(), .before = value.substr(0, opening)};
    if (opening == std::string::npos) {
        return header;
    }
    const std::size_t closing = std::min(value.find('}', opening), value.size());
    const std::string inner = value.substr(opening + 2, closing - opening - 2);
    const std::size_t colon = std::min(inner.find(':'), inner.size());
    const std::string source = toLower(inner.substr(0, colon));
    const std::string what(trimmed(inner.substr(std::min(colon + 1, inner.size()))));
    const bool named = source == "secret" ? isWord(what, "_") : source == "file" && !what.empty();
    if (!named || closing == value.size() || value.find("${", closing) != std::string::npos) {
        throw node.error("a value may hold one ${secret:NAME} or one ${file:PATH}", "Write it in that form.");
    }
    header.after = value.substr(closing + 1);
    if (source == "secret") {
        header.secret = what;
    } else {
        header.file = pathBeside(file, what);
    }
    return header;
}

void readOtlp(Settings& settings, const yaml::Node& otlp, const fs::path& file) {
    otlp.allowKeys({"endpoint", "service", "decisions", "trust", "headers"});
    if (const yaml::Node node = otlp["endpoint"]) {
        const std::string& written = node.string();
        try {
            settings.endpoint = endpointOf(written);
        } catch (const Error& error) {
            throw node.error(error.what(), error.remedy());
        }
    }
    settings.service = otlp["service"] ? otlp["service"].string() : settings.service;
    settings.decisions = !otlp["decisions"] || otlp["decisions"].boolean();
    settings.trust = otlp["trust"] ? pathBeside(file, otlp["trust"].string()) : fs::path();
    const bool exposed =
        settings.endpoint.starts_with("http:") && !isLoopback(Url::parse(settings.endpoint).endpoint);
    for (const yaml::Node& node : otlp["headers"].entries()) {
        const HeaderSetting& header = settings.headers.emplace_back(headerOf(node, file));
        if (exposed && (!header.secret.empty() || !header.file.empty() ||
                        equalsIgnoringCase(header.name, "authorization"))) {
            throw node.error("this credential would cross the network in the clear",
                             "Use an https endpoint.");
        }
    }
}

std::string textOf(const fs::path& file) {
    std::error_code ignored;
    return fs::exists(file, ignored) ? cleanText(readPlainFile(file)) : "version: 1\n";
}

} // namespace

std::string endpointOf(std::string_view written) {
    const std::string remedy = "Give the collector's OTLP/HTTP address, such as http://localhost:4318.";
    std::string url;
    try {
        url = Url::parse(trimmed(written)).toString();
    } catch (const Error& error) {
        throw badInput(error.what(), remedy);
    }
    if (url.find('?') != std::string::npos) {
        throw badInput("an endpoint has no query", remedy);
    }
    for (const std::string_view ending : {"/", "/v1/traces", "/v1/logs"}) {
        url.resize(url.size() - (url.ends_with(ending) ? ending.size() : 0));
    }
    return url;
}

std::string readPlainFile(const fs::path& file) {
    if (std::error_code ignored; fs::is_other(file, ignored)) {
        throw badInput(file.string() + " is not an ordinary file", "Name one that is.");
    }
    return readFile(file, yaml::maxBytes);
}

std::string HeaderSetting::line(const Json& secrets) const {
    if (!secret.empty() && !secrets.has(secret)) {
        throw refused("the keyring has no " + secret + " for the header " + name + ", or is locked",
                      "Unlock it, or run `nodgate secret set " + secret + "`.");
    }
    const std::string middle(trimmed(file.empty() ? secrets[secret].str() : cleanText(readPlainFile(file))));
    if ((!file.empty() || !secret.empty()) && !isHeaderValue(middle)) {
        throw badInput(file.string() + secret + " holds no value for the header " + name,
                       "It must be one line of ASCII, of at most 16 KiB.");
    }
    return name + ": " + before + middle + after;
}

Settings Settings::parse(std::string_view text, const fs::path& file) {
    const yaml::Node root = yaml::Node::parse(text, file.string());
    root["version"].string(); // Here it may not be left out.
    yaml::requireFirstVersion(root);
    root.allowKeys({"version", "otlp", "ocsf"});
    Settings settings;
    readOtlp(settings, root["otlp"], file);
    root["ocsf"].allowKeys({"file"});
    if (const yaml::Node target = root["ocsf"]["file"]) {
        settings.ocsfFile = pathBeside(file, target.string());
    }
    return settings;
}

Settings Settings::load(const fs::path& file) {
    return parse(textOf(file), file);
}

std::string Settings::changed(const fs::path& file, const Json& params) {
    const std::string text = textOf(file);
    yaml::Node::parse(text, file.string()); // Its errors name the file.
    yamledit::Document document(text);
    const auto put = [&document](const yamledit::Path& path, const Json& value) {
        if (value != Json("") && !value.isNull()) {
            document.set(path, value);
        } else if (!value.isNull() && document.lineOf(path) != 0) {
            document.remove(path);
        }
    };
    for (const char* key : {"endpoint", "service", "decisions", "trust"}) {
        put({"otlp", key}, params[key]);
    }
    for (const auto& [name, value] : params["headers"].members()) {
        std::string spelling = name;
        const Json present = document.at({"otlp", "headers"});
        for (const Json::Member& other : present.members()) {
            spelling = equalsIgnoringCase(other.first, name) ? other.first : spelling;
        }
        put({"otlp", "headers", spelling}, value);
    }
    put({"ocsf", "file"}, params["ocsf_file"]);
    return document.text();
}

} // namespace nodgate::telemetry
