#include "core/telemetry/entry.h"

#include "core/base/digest.h"
#include "core/base/text.h"

#include <unistd.h>

#include <array>
#include <ctime>

namespace nodgate::telemetry {
namespace {

constexpr std::size_t mostKeptStarts = 256;

Json parsedOrNull(const std::string& line) {
    return line.empty() ? Json() : Json::parse(line);
}

/// A run that is in no trace gets one of its own, the same at every reading.
tracing::Span spanOfStart(const std::string& run, const Json& start) {
    if (auto span = tracing::Span::fromJson(start["detail"]["trace"])) {
        return *span;
    }
    const std::string digest = sha256Hex(run + start["time"].str());
    return {digest.substr(0, 32), digest.substr(32, 16)};
}

tracing::Span spanOfEntry(const Entry& entry, const tracing::Span& whole) {
    if (auto own = tracing::Span::fromJson(entry.decision()["detail"]["trace"])) {
        return *own;
    }
    if (entry.detail()["request"].isInt()) {
        return whole.child("request " + entry.detail()["request"].dump());
    }
    return entry.kind() == "message" ? whole.child("receipt " + entry.receipt["seq"].dump()) : whole;
}

} // namespace

std::int64_t timeOf(const Json& receipt) {
    std::tm parts{};
    const char* rest = ::strptime(receipt["time"].str().c_str(), "%Y-%m-%dT%H:%M:%S.", &parts);
    return rest == nullptr ? 0
                           : std::int64_t{::timegm(&parts)} * 1000 +
                                 parseInteger(std::string_view(rest).substr(0, 3)).value_or(0);
}

std::string hostName() {
    std::array<char, 256> name{};
    return ::gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

std::vector<Entry> Reader::entriesOf(const std::vector<store::Tail::Line>& lines) {
    if (m_starts.size() > mostKeptStarts || (!lines.empty() && lines.front().position <= m_position)) {
        m_starts.clear();
    }
    std::vector<Entry> entries;
    for (const store::Tail::Line& line : lines) {
        Entry& entry = entries.emplace_back(Entry{line.position, Json::parse(line.text)});
        const std::string& run = entry.receipt["run"].str();
        Start& start = m_starts[run];
        if (!start.receipt || entry.kind() == "start") {
            start.receipt = std::make_shared<const Json>(
                parsedOrNull(m_tail.last(run, entry.receipt["seq"].integer(), R"(Z","kind":"start",)")));
            start.span = spanOfStart(run, *start.receipt);
        }
        entry.start = start.receipt;
        if (entry.isResult()) {
            entry.earlier = parsedOrNull(m_tail.last(run, entry.detail()["decision"].integer(), "{"));
        } else if (entry.kind() == "node.end") {
            entry.earlier = parsedOrNull(m_tail.first(run, "\"node\":" + entry.detail()["node"].dump()));
        }
        entry.span = spanOfEntry(entry, start.span);
        m_position = line.position;
    }
    return entries;
}

void Reader::readChain(const std::string& id, const std::function<void(const std::vector<Entry>&)>& take) {
    for (auto page = entriesOf(m_tail.after(id, 0)); !page.empty();
         page = entriesOf(m_tail.after(id, page.back().receipt["seq"].integer()))) {
        take(page);
    }
}

std::vector<std::string> chainsOf(const Json& record) {
    std::vector<std::string> ids{record["id"].str()};
    for (const Json& node : record["nodes"].items()) {
        for (const Json& run : node["runs"].items()) {
            ids.push_back(run.str());
        }
    }
    return ids;
}

} // namespace nodgate::telemetry
