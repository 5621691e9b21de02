#include "core/templates/templates.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate {
namespace {

constexpr int templatesVersion = 1;
constexpr std::size_t templatesLimit = 8 << 20;
constexpr std::size_t longestTemplateName = 200;

bool isAmong(std::string_view key, std::initializer_list<std::string_view> keys) {
    return std::ranges::count(keys, key) > 0;
}

bool fitsTemplate(std::string_view key, const Json& value) {
    if (isAmong(key, {"repos", "command", "copy", "hide", "publish", "cache", "read", "write", "skills"})) {
        return value.isArray() && std::ranges::all_of(value.items(), &Json::isString);
    }
    if (isAmong(key, {"uncommitted", "unattended", "audit", "mcp"})) {
        return value.isBool();
    }
    return value.isString() &&
           isAmong(key, {"task", "name", "agent", "runtime", "policy", "image", "cpus", "memory", "setup",
                         "persistence", "identity", "remote", "browser_profile"});
}

auto isNamed(const std::string& name) {
    return [name](const Json::Member& member) { return equalsIgnoringCase(member.first, trimmed(name)); };
}

} // namespace

bool isUnset(const Json& value) {
    return value.isNull() || value == Json("") || value == Json::array() || value == Json(false);
}

Json::Object Templates::all() const {
    if (!fs::exists(m_file)) {
        return {};
    }
    const std::string text = cleanText(readFile(m_file, templatesLimit));
    try {
        const Json file = Json::parse(text);
        if (file["version"].integer() > templatesVersion) {
            throw badInput("it is from a newer nodgate");
        }
        if (file["version"].integer() != templatesVersion || !file["templates"].isObject()) {
            throw badInput("it needs \"version\": 1 and an object \"templates\"");
        }
        for (const auto& [name, settings] : file["templates"].members()) {
            if (!settings.isObject()) {
                throw badInput(join({"the template \"", name, "\" is not an object"}, ""));
            }
            for (const auto& [key, value] : settings.members()) {
                if (!fitsTemplate(key, value)) {
                    throw badInput(
                        join({"\"", key, "\" in \"", name, "\" is unknown, or of a wrong type"}, ""));
                }
            }
        }
        return file["templates"].members();
    } catch (const Error& error) {
        throw badInput(m_file.string() + ": " + error.what(), "Mend the file, or move it away.");
    }
}

Json Templates::named(const std::string& name) const {
    const Json::Object templates = all();
    if (const auto found = std::ranges::find_if(templates, isNamed(name)); found != templates.end()) {
        return found->second;
    }
    std::vector<std::string> names(templates.size());
    std::ranges::transform(templates, names.begin(), &Json::Member::first);
    throw badInput("there is no template \"" + name + "\"",
                   names.empty() ? "Save one in the window."
                                 : "Use one of: " + elided(join(names, ", "), 400));
}

void Templates::save(const std::string& name, const Json& params) const {
    if (trimmed(name).empty() || name.size() > longestTemplateName) {
        throw badInput("a template needs a name of 1 to 200 bytes", "Type another.");
    }
    if (equalsIgnoringCase(params["runtime"].str(), "browser") &&
        params["remote"].str().find_first_of("?@") != std::string::npos) {
        throw badInput("the browser's address may hold a key, which a template does not keep",
                       "Put the address in a variable, and write $NAME in its place.");
    }
    Json::Member saved{trimmed(name), Json::object()};
    for (const auto& [key, value] : params.members()) {
        if (fitsTemplate(key, value) && !isUnset(value)) {
            saved.second.set(key, value);
        }
    }
    Json::Object templates = all();
    const auto found = std::ranges::find_if(templates, isNamed(name));
    (found != templates.end() ? *found : templates.emplace_back()) = std::move(saved);
    write(std::move(templates));
}

void Templates::remove(const std::string& name) const {
    Json::Object templates = all();
    std::erase_if(templates, isNamed(name));
    write(std::move(templates));
}

void Templates::write(Json::Object templates) const {
    const std::string text =
        Json::object({{"version", templatesVersion}, {"templates", std::move(templates)}}).dump() + "\n";
    if (text.size() > templatesLimit) {
        throw badInput("the templates would pass the limit of 8 MiB", "Delete some.");
    }
    makePrivateDirectory(m_file.parent_path());
    writeFileAtomically(m_file, text);
}

} // namespace nodgate
