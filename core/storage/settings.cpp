#include "core/storage/settings.h"

#include "core/base/text.h"
#include "core/storage/amounts.h"
#include "core/yaml/version.h"
#include "core/yaml/yaml.h"
#include "core/yamledit/document.h"

#include <algorithm>

namespace nodgate::storage {
namespace {

using Parser = std::int64_t (*)(std::string_view);

Limit limitOf(std::string_view text, Parser parse) {
    if (equalsIgnoringCase(trimmed(text), "off") || equalsIgnoringCase(trimmed(text), "forever")) {
        return std::nullopt;
    }
    const std::int64_t amount = parse(text);
    if (amount == 0) {
        throw badInput("0 could mean no time or no limit", "Write `off` for no limit, or a time like 1h.");
    }
    return amount;
}

Limit readLimit(const yaml::Node& node, Parser parse) {
    if (!node) {
        return std::nullopt;
    }
    const std::string& text = node.string();
    try {
        return limitOf(text, parse);
    } catch (const Error& error) {
        throw node.error(error.what(), error.remedy());
    }
}

Settings readSettings(const std::string& text, const fs::path& file) {
    const yaml::Node root = yaml::Node::parse(text, file);
    yaml::requireFirstVersion(root);
    root.allowKeys({"version", "keep", "quota"});
    const yaml::Node keep = root["keep"];
    const yaml::Node quota = root["quota"];
    keep.allowKeys({"runs", "workflows", "caches"});
    quota.allowKeys({"total", "run"});
    return {{readLimit(keep["runs"], parseAge), readLimit(keep["workflows"], parseAge),
             readLimit(keep["caches"], parseAge)},
            readLimit(quota["total"], parseSize),
            readLimit(quota["run"], parseSize)};
}

std::string settingsText(const fs::path& file) {
    if (!fs::exists(fs::symlink_status(file))) {
        return "version: 1\n";
    }
    if (!fs::is_regular_file(file)) {
        throw badInput(file.string() + " is not a regular file", "Move it away.");
    }
    return cleanText(readFile(file, yaml::maxBytes));
}

} // namespace

Limit Ages::shortest() const {
    Limit least;
    for (const Limit& age : {runs, workflows, caches}) {
        least = age && (!least || *age < *least) ? age : least;
    }
    return least;
}

Settings Settings::load(const Paths& paths) {
    std::error_code ignored;
    const bool missing = fs::symlink_status(file(paths), ignored).type() == fs::file_type::not_found;
    return missing ? Settings() : readSettings(settingsText(file(paths)), file(paths));
}

void Settings::change(const Paths& paths, const Json& changes) {
    load(paths);
    yamledit::Document document(settingsText(file(paths)));
    for (const auto& [name, value] : changes.members()) {
        limitOf(value.str(), name.starts_with("keep.") ? parseAge : parseSize);
        document.set(yamledit::parsePath(name), trimmed(value.str()));
    }
    readSettings(document.text(), file(paths));
    makePrivateDirectory(paths.config);
    // The file may be a link into the user's dotfiles.
    writeFileAtomically(fs::weakly_canonical(file(paths)), document.text());
}

Json Settings::toJson() const {
    const auto json = [](const Limit& limit) { return limit ? Json(*limit) : Json(); };
    return Json::object({{"keep_runs_ms", json(keep.runs)},
                         {"keep_workflows_ms", json(keep.workflows)},
                         {"keep_caches_ms", json(keep.caches)},
                         {"quota_total", json(totalQuota)},
                         {"quota_run", json(runQuota)}});
}

} // namespace nodgate::storage
