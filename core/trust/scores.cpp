#include "core/trust/scores.h"

#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace nodgate::trust {
namespace {

constexpr std::int64_t removedVersion = 1;
constexpr std::size_t maxRemovedBytes = std::size_t{1} << 30;

} // namespace

Scores::Scores(fs::path removed) : m_removed(std::move(removed)) {
    if (!fs::exists(m_removed)) {
        return;
    }
    const std::string text = readFile(m_removed, maxRemovedBytes);
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        const std::string_view line = std::string_view(text).substr(start, end - start);
        Json entry;
        try {
            entry = line.empty() ? Json() : Json::parse(line);
        } catch (const Error&) {
            continue; // A write that was cut short, after which the run was not removed.
        }
        if (entry["v"].integer() > removedVersion) {
            throw refused(m_removed.string() + " was written by a newer nodgate", "Upgrade nodgate.");
        }
        count(entry);
    }
}

void Scores::add(const Entry& entry, int sign) {
    for (const std::string& key : entry.keys) {
        Tally& sum = m_tallies[key];
        sum.runs += sign * entry.tally.runs;
        sum.clean += sign * entry.tally.clean;
        sum.points += sign * entry.tally.points;
    }
}

void Scores::count(const Json& record) {
    const Json& conduct = record["conduct"];
    if (!conduct.isObject() || !record["identity"].isObject()) {
        return;
    }
    Entry& entry = m_runs[record["id"].str()];
    add(entry, -1);
    // Bounded, so that no sum over a damaged record can wrap around.
    entry = {record["identity"]["above"].toStrings(),
             {1, conduct["clean"].boolean() ? 1 : 0,
              std::clamp<std::int64_t>(conduct["points"].integer(), 0, INT32_MAX)}};
    entry.keys.push_back(record["identity"]["key"].str());
    add(entry, 1);
}

void Scores::keep(const Json& record) const {
    if (!m_runs.contains(record["id"].str())) {
        return;
    }
    const Json entry = Json::object({{"v", removedVersion},
                                     {"id", record["id"]},
                                     {"identity", record["identity"]},
                                     {"conduct", record["conduct"]}});
    // The line feed comes first, so that a line that was cut short spoils no other.
    const std::string line = "\n" + entry.dump();
    if (!fs::exists(m_removed)) {
        writeFileAtomically(m_removed, line);
        return;
    }
    const Fd file(::open(m_removed.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file || ::write(file.get(), line.data(), line.size()) != std::ssize(line) ||
        ::fdatasync(file.get()) != 0) {
        throw systemError("cannot write " + m_removed.string());
    }
}

Tally Scores::tallyOf(const std::string& key) const {
    const auto found = m_tallies.find(key);
    return found != m_tallies.end() ? found->second : Tally{};
}

} // namespace nodgate::trust
