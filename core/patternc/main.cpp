// Turns a file of patterns into C++ that holds their Hyperscan database, since compiling them takes
// seconds and a gate must start in milliseconds.

#include "core/base/text.h"
#include "core/yaml/yaml.h"

#include <hs.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdio>
#include <set>

namespace nodgate {
namespace {

struct Entry {
    yaml::Node node;
    std::string regex;

    bool slow() const { return node["slow"] && node["slow"].boolean(); }
};

std::string expandedRegex(const yaml::Node& pattern, const std::vector<yaml::Node>& definitions) {
    std::string regex = pattern["regex"].string();
    // Last first, so that a definition may use those above it.
    for (auto it = definitions.rbegin(); it != definitions.rend(); ++it) {
        regex = replaced(regex, "{{" + it->key() + "}}", "(?:" + it->string() + ")");
    }
    if (regex.find("{{") != std::string::npos) {
        throw pattern["regex"].error("it uses a name that is not defined", "Add the name under `define`.");
    }
    if (pattern["caseless"] && pattern["caseless"].boolean()) {
        regex.insert(0, "(?i)");
    }
    if (const RE2 parsed(regex, RE2::Latin1); !parsed.ok()) {
        throw pattern["regex"].error(parsed.error(), "Use the syntax that RE2 and Hyperscan share.");
    }
    return regex;
}

std::vector<Entry> readEntries(const fs::path& file) {
    const yaml::Node root = yaml::Node::load(file);
    root.allowKeys({"version", "define", "patterns"});
    root["version"].integer(1, 1);
    std::vector<Entry> entries;
    std::set<std::string> ids;
    for (const yaml::Node& node : root["patterns"].items()) {
        node.allowKeys({"id", "kind", "severity", "description", "regex", "caseless", "check", "slow"});
        if (!ids.insert(node["id"].string()).second) {
            throw node["id"].error("another pattern has this id", "Rename one of them.");
        }
        entries.push_back({node, expandedRegex(node, root["define"].entries())});
    }
    return entries;
}

std::string compileDatabase(const std::vector<Entry>& entries, bool withSlow) {
    std::vector<const char*> regexes;
    std::vector<unsigned> ids;
    for (unsigned id = 0; id < entries.size(); ++id) {
        if (withSlow || !entries[id].slow()) {
            ids.push_back(id);
            regexes.push_back(entries[id].regex.c_str());
        }
    }
    // No CPU feature is assumed: the program may run on another machine than the one that built it.
    const hs_platform_info_t generic{};
    hs_database_t* database = nullptr;
    hs_compile_error_t* error = nullptr;
    if (hs_compile_multi(regexes.data(), nullptr, ids.data(), static_cast<unsigned>(ids.size()),
                         HS_MODE_BLOCK, &generic, &database, &error) != HS_SUCCESS) {
        const std::string remedy = "Simplify the expression; long counted repeats cost most.";
        throw error->expression < 0
            ? badInput(error->message, remedy)
            : entries.at(ids.at(error->expression)).node.error(error->message, remedy);
    }
    char* bytes = nullptr;
    std::size_t size = 0;
    if (hs_serialize_database(database, &bytes, &size) != HS_SUCCESS) {
        throw refused("Hyperscan cannot serialize the database");
    }
    std::string serialized(bytes, size);
    std::free(bytes);
    hs_free_database(database);
    return serialized;
}

std::string literal(std::string_view bytes) {
    std::string out = "{\"";
    for (const unsigned char byte : bytes) {
        out += {'\\', char('0' + (byte >> 6)), char('0' + (byte >> 3 & 7)), char('0' + (byte & 7))};
    }
    return out + "\", " + std::to_string(bytes.size()) + "}";
}

std::string initializer(const Entry& entry) {
    const auto text = [&](const char* key, const char* fallback) {
        return literal(entry.node[key] ? entry.node[key].string() : fallback) + ", ";
    };
    const yaml::Node severity = entry.node["severity"];
    const std::size_t level = severity ? severity.oneOf({"low", "medium", "high", "critical"}) : 2;
    return "{" + text("id", "") + text("kind", "") + text("description", "") + text("check", "") +
           literal(entry.regex) + ", Severity(" + std::to_string(level) + ")},\n";
}

std::string source(const std::vector<Entry>& entries, const std::string& name) {
    std::string out = "#include \"core/scan/matcher.h\"\nnamespace nodgate::patterns {\n"
                      "const scan::CompiledPatterns& " +
                      name + "() {\nstatic constexpr scan::Pattern patterns[] = {\n";
    for (const Entry& entry : entries) {
        out += initializer(entry);
    }
    const std::string quick =
        std::ranges::any_of(entries, &Entry::slow) ? compileDatabase(entries, false) : "";
    return out + "};\nstatic constexpr scan::CompiledPatterns compiled{patterns, " +
           literal(compileDatabase(entries, true)) + ", " + literal(quick) + "};\nreturn compiled;\n}\n}\n";
}

} // namespace
} // namespace nodgate

int main(int argc, char** argv) {
    using namespace nodgate;
    if (argc != 4) {
        std::fputs("Usage: nodgate_patternc PATTERNS.yaml NAME OUTPUT.cpp\n", stderr);
        return 2;
    }
    try {
        writeFile(argv[3], source(readEntries(argv[1]), argv[2]), 0644);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
        return 1;
    }
}
