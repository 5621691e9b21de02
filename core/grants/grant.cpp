#include "core/grants/grant.h"

#include "core/base/clock.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace nodgate::grants {
namespace {

constexpr std::array<std::string_view, 4> scopeNames{"once", "run", "repo", "time"};

Json factsOf(const Grant& grant) {
    return Json::object({{"id", grant.id},
                         {"scope", scopeName(grant.scope)},
                         {"run", grant.run},
                         {"run_name", grant.runName},
                         {"repos", Json::strings(grant.repos)},
                         {"approval", grant.approval},
                         {"by", grant.by},
                         {"created_ms", grant.createdMs},
                         {"expires_ms", grant.expiresMs != 0 ? Json(grant.expiresMs) : Json()},
                         {"uses", grant.uses}});
}

} // namespace

std::string_view scopeName(Scope scope) {
    return scopeNames.at(static_cast<std::size_t>(scope));
}

std::optional<Scope> parseScope(std::string_view name) {
    const auto* const found = std::ranges::find(scopeNames, name);
    return found == scopeNames.end() ? std::nullopt : std::optional(Scope(found - scopeNames.begin()));
}

std::optional<std::int64_t> parseDuration(std::string_view text) {
    constexpr std::array<std::int64_t, 4> unitSeconds{1, 60, 3600, 86400};
    constexpr std::size_t mostDigits = 9;
    std::optional<std::int64_t> seconds;
    // Units fall, so there are four parts at most.
    for (std::string_view units = "smhd"; !text.empty();) {
        const std::size_t digits = text.find_first_not_of("0123456789");
        const std::size_t unit = digits - 1 < mostDigits ? units.find(text[digits]) : units.npos;
        if (unit == units.npos) {
            return std::nullopt;
        }
        seconds =
            seconds.value_or(0) + parseInteger(text.substr(0, digits)).value_or(0) * unitSeconds.at(unit);
        units = units.substr(0, unit);
        text.remove_prefix(digits + 1);
    }
    return seconds;
}

std::string repositoryOf(const fs::path& folder) {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(folder, ignored);
    for (fs::path top = real; top.has_relative_path(); top = top.parent_path()) {
        if (fs::is_regular_file(top / ".git", ignored) || fs::exists(top / ".git/HEAD", ignored)) {
            return top;
        }
    }
    return real.empty() ? folder : real;
}

bool Grant::appliesTo(const Standing& standing, std::int64_t nowMs) const {
    if (scope == Scope::Run) {
        return standing.run == run;
    }
    return !standing.narrowed && (expiresMs == 0 || nowMs < expiresMs) && !standing.repos.empty() &&
           std::ranges::all_of(standing.repos,
                               [this](auto& repo) { return std::ranges::count(repos, repo); });
}

std::string Grant::reach() const {
    if (scope == Scope::Run) {
        return "until this run ends or its policy changes";
    }
    const std::string end = expiresMs != 0         ? formatTime(expiresMs).substr(0, 19) + "Z"
                            : scope == Scope::Time ? "its time is up"
                                                   : "you revoke it";
    return "in every run on " + join(repos, " and/or ") + " until " + end;
}

Json Grant::toJson() const {
    return factsOf(*this)
        .set("repo", scope == Scope::Run || repos.empty() ? "" : repos.front())
        .set("rule", terms.rule())
        .set("what", terms.words())
        .set("words", words());
}

Json Grant::stored() const {
    return factsOf(*this).set("terms", terms.toJson());
}

Grant Grant::fromStored(const Json& json) {
    Grant grant{.id = json["id"].str(),
                .scope = parseScope(toLower(json["scope"].str())).value_or(Scope::Once),
                .terms = Terms::fromJson(json["terms"]),
                .run = json["run"].str(),
                .runName = json["run_name"].str(),
                .repos = json["repos"].toStrings(),
                .approval = json["approval"].str(),
                .by = json["by"].str(),
                .createdMs = json["created_ms"].integer(),
                .expiresMs = json["expires_ms"].integer(),
                .uses = json["uses"].integer()};
    if (grant.id.empty() || grant.repos.empty() ||
        grant.scope != (grant.expiresMs != 0 ? Scope::Time : Scope::Repo)) {
        throw badInput("a grant lacks its id, its repository or its lifetime");
    }
    return grant;
}

} // namespace nodgate::grants
