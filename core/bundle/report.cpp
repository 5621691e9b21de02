#include "core/bundle/report.h"

#include "core/base/clock.h"
#include "core/bundle/chain_check.h"

#include <set>

namespace nodgate::bundle {
namespace {

constexpr std::int64_t maxRowsOfClass = 500;
constexpr std::size_t maxShownTaskBytes = 65536;
constexpr std::size_t maxShownDiffBytes = std::size_t{1} << 20;
constexpr std::size_t maxShownPictureBytes = std::size_t{8} << 20;
constexpr std::size_t maxShownDiffLines = 10'000;

/// Each class has its own allowance of rows, so that a flood of routine requests cannot push a
/// person's answer, or the run's end, out of the report.
std::string classOf(const Json& receipt) {
    const bool byPerson = receipt["by"].str().starts_with("user");
    return receipt["kind"].str() + " " + receipt["verdict"].str() + (byPerson ? " user" : "");
}

Html badge(const std::string& word) {
    if (word == "allow" || word == "enforced") {
        return Html::element("b class=good", word);
    }
    return Html::element(word == "deny" || word == "off" ? "b class=bad" : "b class=warn", word);
}

Html remark(const char* label, const std::string& value) {
    return value.empty() ? Html() : Html::element("small", label + value);
}

Html taskSection(const Json& record) {
    const std::string& task = record["task"].str();
    return Html::section(
        "Task", task.empty()
                    ? Html::element("p class=note", "No task was given.")
                    : Html::element("p class=task", Html::text(task, maxShownTaskBytes, Layout::KeepLines)));
}

Html factsSection(const Json& record, const std::string& key) {
    Html rows;
    const auto add = [&rows](const char* name, const std::string& value) {
        if (!value.empty()) {
            rows += Html::element("tr", Html::element("th", name) +
                                            Html::element("td", Html::element("code", value)));
        }
    };
    const auto time = [](const Json& ms) { return ms.isInt() ? formatTime(ms.integer()) : ""; };
    add("Id", record["id"].str());
    add("Runtime", record["runtime"].str());
    add("Agent", record["agent"].str());
    add("Identity",
        std::string(trimmed(record["identity"]["name"].str() + " " + record["identity"]["key"].str())));
    add("Command",
        record["command"].isArray() ? join(record["command"].toStrings(), " ") : record["command"].str());
    add("Repository", record["repo"].str());
    add("Policy", record["policy"].str());
    add("Policy version", record["policy_version"].str());
    add("Started", time(record["started_ms"]));
    add("Ended", time(record["ended_ms"]));
    add("State", record["state"].str());
    add("Exit status", record["exit_code"].isInt() ? record["exit_code"].dump() : "");
    add("Error", record["error"].str());
    add("Signing key", key);
    return Html::section("Run", Html::element("table", rows));
}

Html controlsSection(const Json& record) {
    Html rows;
    for (const Json& control : record["controls"].items()) {
        rows += Html::element("tr", Html::element("th", control["title"].str()) +
                                        Html::element("td", badge(control["level"].str())) +
                                        Html::element("td", control["detail"].str()));
    }
    Html content = Html::element("table", rows);
    for (const std::string& warning : record["warnings"].toStrings()) {
        content += Html::element("p class=warn", warning);
    }
    return Html::section("Controls", content);
}

const char* tagOfDiffLine(std::string_view line, bool inHunk) {
    if (!inHunk) {
        return line.starts_with("diff ") ? "span class=file" : "span class=note";
    }
    if (line.starts_with("@@")) {
        return "span class=hunk";
    }
    if (line.starts_with('+')) {
        return "span class=good";
    }
    return line.starts_with('-') ? "span class=bad" : "span";
}

Html changesSection(std::string_view patch) {
    if (patch.empty()) {
        return Html::section("Changes", Html::element("p class=note", "The patch is empty."));
    }
    Html lines;
    std::size_t at = 0;
    bool inHunk = false;
    for (std::size_t count = 0; at < std::min(patch.size(), maxShownDiffBytes) && count < maxShownDiffLines;
         ++count) {
        const std::string_view line = patch.substr(at, patch.find('\n', at) - at);
        inHunk = line.starts_with("@@") || (inHunk && !line.starts_with("diff "));
        lines += Html::element(tagOfDiffLine(line, inHunk), Html::text(line, 2000, Layout::KeepLines));
        at += line.size() + 1;
    }
    Html cut;
    if (at < patch.size()) {
        cut =
            Html::element("p class=warn", std::to_string(patch.size() - at) +
                                              " more bytes are not shown here; changes.patch has them all.");
    }
    return Html::section("Changes", cut + Html::element("pre", lines));
}

} // namespace

void Report::addReceipt(const Json& receipt) {
    ++m_receipts;
    const std::string& kind = receipt["kind"].str();
    const std::string& verdict = receipt["verdict"].str();
    ++m_verdicts[verdict];
    m_seal = kind == receipts::sealKind ? receipt["detail"] : Json();
    if (kind == "screenshot" && std::ssize(m_screenshots) < maxRowsOfClass) {
        m_screenshots.push_back(receipt);
    }
    if (const auto decision = m_rows.find(receipt["detail"]["decision"].integer());
        kind == "result" && decision != m_rows.end()) {
        decision->second.what += remark("Result: ", receipt["summary"].str());
        return;
    }
    if (++m_rowsOfClass[classOf(receipt)] > maxRowsOfClass) {
        ++m_leftOut;
        return;
    }
    const std::string& time = receipt["time"].str();
    m_rows[receipt["seq"].integer()] = {
        Html::element("th", receipt["seq"].dump()) + Html::element("th", time.substr(time.find('T') + 1, 8)) +
            Html::element("td class=tight", verdict.empty() ? Html::text(kind) : badge(verdict)),
        Html::text(receipt["summary"].str()) + remark("Rule: ", receipt["rule"].str()) +
            remark("Note: ", receipt["detail"]["note"].str()),
        Html::element("td class=tight", receipt["by"].str())};
}

void Report::addPicture(const std::string& name, std::string_view picture) {
    if (m_pictureBytes + picture.size() <= maxShownPictureBytes) {
        m_pictureBytes += picture.size();
        m_pictures[name] = Html::picture(picture, name.ends_with(".jpg"));
    }
}

Html Report::screenshots() const {
    Html content;
    std::set<std::string> shown;
    for (const Json& receipt : m_screenshots) {
        const std::string& file = receipt["detail"]["file"].str();
        content +=
            Html::element("p", Html::text("#" + receipt["seq"].dump() + " " + receipt["summary"].str()) +
                                   remark("File: ", file));
        if (const auto picture = m_pictures.find(file); picture == m_pictures.end()) {
            content += Html::element("p class=warn", "This picture is not shown here; the bundle has it.");
        } else if (shown.insert(file).second) {
            content += picture->second;
        }
    }
    return m_screenshots.empty() ? content : Html::section("Screenshots", content);
}

std::string Report::html(const Json& record, const std::string& key, std::string_view patch) const {
    const std::string& name = record[record["name"].str().empty() ? "id" : "name"].str();
    const Html body = Html::element("p class=note", "nodgate evidence") + Html::element("h1", name) +
                      banner() + taskSection(record) + factsSection(record, key) + controlsSection(record) +
                      activity() + screenshots() + changesSection(patch);
    return body.page("nodgate evidence: " + name);
}

Html Report::banner() const {
    const std::string count = std::to_string(m_receipts) + " receipts";
    Html html = m_seal.isNull()
                    ? Html::element("p class=warn", "Not sealed: more may follow these " + count + ".")
                    : Html::element("p class=good", "Sealed after " + count + ".");
    for (const std::string& gap : gapsOf(m_seal)) {
        html += Html::element("p class=warn", gap);
    }
    return html + Html::element("p class=note",
                                Html::text("This page cannot vouch for itself. Check its bundle with ") +
                                    Html::element("code", "nodgate verify FILE.zip --key KEY"));
}

Html Report::activity() const {
    const auto count = [this](const char* verdict) {
        return std::to_string(m_verdicts.contains(verdict) ? m_verdicts.at(verdict) : 0);
    };
    Html content = Html::element("p", count("allow") + " allowed, " + count("ask") + " asked, " +
                                          count("deny") + " denied.");
    if (m_leftOut > 0) {
        content += Html::element("p class=warn",
                                 std::to_string(m_leftOut) +
                                     " more receipts are not shown here; receipts.jsonl has them all.");
    }
    Html rows;
    for (const auto& [seq, row] : m_rows) {
        rows += Html::element("tr", row.before + Html::element("td", row.what) + row.who);
    }
    return Html::section("Decisions and activity",
                         content + Html::table({"#", "UTC", "Event", "What", "By"}, rows));
}

} // namespace nodgate::bundle
