#include "core/grants/book.h"

#include "core/base/digest.h"
#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace nodgate::grants {
namespace {

constexpr int bookVersion = 1;
constexpr std::int64_t clockSlackMs = 5000;
constexpr std::size_t largestBook = std::size_t{32} << 20;

bool namesAll(const auto& names, const std::vector<std::string>& wanted) {
    return std::ranges::all_of(wanted, [&names](auto& name) { return std::ranges::count(names, name) > 0; });
}

std::vector<Grant> readBook(const fs::path& file) {
    if ((fs::status(file).permissions() & (fs::perms::group_write | fs::perms::others_write)) !=
        fs::perms::none) {
        throw badInput("others may write it; `chmod 600` ends that");
    }
    const Json book = Json::parse(cleanText(readFile(file, largestBook)));
    if (book["version"].integer() != bookVersion || !book["grants"].isArray()) {
        throw badInput(book["version"].integer() > bookVersion ? "a newer nodgate wrote it"
                                                               : "it has no version or no list of grants");
    }
    std::vector<Grant> grants;
    std::ranges::transform(book["grants"].items(), std::back_inserter(grants), Grant::fromStored);
    return grants;
}

} // namespace

Book::Book(fs::path file, std::function<void()> changed)
    : m_file(std::move(file)), m_changed(std::move(changed)) {
    load();
}

void Book::load() {
    try {
        if (fs::exists(m_file)) {
            std::ranges::move(readBook(m_file), std::back_inserter(m_grants));
        }
        m_problem.reset();
    } catch (const std::exception& error) {
        m_problem = refused("no grant outlasts its run, since " + m_file.string() +
                                " cannot be used: " + error.what(),
                            "Mend or restore the file, or move it away to start afresh.");
    }
}

std::optional<Error> Book::check() {
    if (m_problem) {
        load();
        if (!m_problem) {
            m_changed();
        }
    }
    return m_problem;
}

void Book::save() {
    if (!m_unsaved || m_problem) {
        return;
    }
    Json list = Json::array();
    for (const Grant& grant : m_grants) {
        if (grant.scope != Scope::Run) {
            list.push(grant.stored());
        }
    }
    writeFileAtomically(m_file, Json::object({{"version", bookVersion}, {"grants", list}}).dump() + "\n");
    m_unsaved = false;
}

std::vector<std::string> Book::covering(const Terms& needs, const Standing& standing,
                                        std::int64_t nowMs) const {
    std::set<std::string> ids;
    std::set<std::string> answered;
    for (const Permit& need : needs.permits) {
        bool met = false;
        for (const Grant& grant : m_grants) {
            if (!grant.appliesTo(standing, nowMs) || !namesAll(grant.terms.findings, needs.findings) ||
                std::ranges::none_of(grant.terms.permits,
                                     [&](auto& permit) { return permit.covers(need); })) {
                continue;
            }
            for (const std::string& rule : needs.under) {
                if (std::ranges::count(grant.terms.under, rule) > 0 &&
                    (answered.insert(rule).second || !met)) {
                    met = true;
                    ids.insert(grant.id);
                }
            }
        }
        if (!met) {
            return {};
        }
    }
    return namesAll(answered, needs.under) ? std::vector(ids.begin(), ids.end()) : std::vector<std::string>();
}

void Book::countUse(const std::vector<std::string>& ids) {
    for (Grant& grant : m_grants) {
        if (std::ranges::count(ids, grant.id) > 0) {
            ++grant.uses;
            m_unsaved = m_unsaved || grant.scope != Scope::Run;
            m_changed();
        }
    }
}

Grant Book::add(Grant grant) {
    if (m_grants.size() >= mostGrants) {
        throw refused("there are " + std::to_string(mostGrants) + " grants already, which is the limit",
                      "Revoke some, or move their rules into the policy.");
    }
    if (const auto problem = grant.scope != Scope::Run ? check() : std::nullopt) {
        throw Error(*problem);
    }
    grant.id = "g" + randomHex(5);
    m_grants.push_back(grant);
    try {
        if (grant.scope != Scope::Run) {
            m_unsaved = true;
            save();
        }
    } catch (const Error&) {
        m_grants.pop_back();
        throw;
    }
    m_changed();
    return grant;
}

const Grant* Book::find(std::string_view id) const {
    const auto found = std::ranges::find(m_grants, id, &Grant::id);
    return found != m_grants.end() ? &*found : nullptr;
}

void Book::eraseWhere(const std::function<bool(const Grant&)>& chosen) {
    m_unsaved = m_unsaved || std::ranges::any_of(m_grants, [&](const Grant& grant) {
                    return grant.scope != Scope::Run && chosen(grant);
                });
    if (std::erase_if(m_grants, chosen) > 0) {
        m_changed();
    }
}

void Book::remove(std::string_view id) {
    eraseWhere([id](const Grant& grant) { return grant.id == id; });
}

void Book::endRun(const std::string& run) {
    eraseWhere([&run](const Grant& grant) { return grant.scope == Scope::Run && grant.run == run; });
}

void Book::expire(std::int64_t nowMs) {
    eraseWhere([nowMs](const Grant& grant) {
        return grant.expiresMs != 0 && (grant.expiresMs <= nowMs || grant.createdMs > nowMs + clockSlackMs);
    });
}

void Book::moveTimes(std::int64_t stepMs) {
    for (Grant& grant : m_grants) {
        if (grant.expiresMs != 0) {
            grant.createdMs += stepMs;
            grant.expiresMs += stepMs;
            m_unsaved = true;
        }
    }
    m_changed();
}

std::optional<std::int64_t> Book::nextExpiry() const {
    std::optional<std::int64_t> next;
    for (const Grant& grant : m_grants) {
        if (grant.expiresMs != 0) {
            next = std::min(next.value_or(grant.expiresMs), grant.expiresMs);
        }
    }
    return next;
}

Json Book::toJson() const {
    Json list = Json::array();
    for (const Grant& grant : m_grants) {
        list.push(grant.toJson());
    }
    return list;
}

} // namespace nodgate::grants
