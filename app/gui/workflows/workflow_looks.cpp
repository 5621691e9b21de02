#include "app/gui/workflows/workflow_looks.h"

#include "app/gui/runs/run_facts.h"
#include "core/base/clock.h"

#include <QDateTime>
#include <QLocale>

namespace nodgate::gui {

std::ptrdiff_t countInState(const Json::Array& records, std::string_view state) {
    return std::ranges::count_if(records, [state](const Json& each) { return each["state"].str() == state; });
}

bool isUnderWay(const Json& workflow) {
    return workflow["state"].str() == "running" || workflow["state"].str() == "waiting";
}

QString chainOf(const Json& node) {
    if (node["kind"].str() == "gate") {
        return node["inputs"].items().empty() ? Tone::tr("Your consent") : Tone::tr("Your signed approval");
    }
    const std::string& agent = node["agent"].str();
    return QStringList{agent.empty() ? Tone::tr("Command") : capitalised(agent),
                       capitalised(node["runtime"].str()),
                       node["policy"].str() == "(inline)" ? Tone::tr("Own policy") : permissionsOf(node)}
        .join(" → ");
}

QString tallyOf(const Json& workflow) {
    const Json::Array& nodes = workflow["nodes"].items();
    QStringList parts{Tone::tr("%1 of %2 succeeded").arg(countInState(nodes, "succeeded")).arg(nodes.size())};
    for (const auto& [state, words] : {std::pair{"running", Tone::tr("%1 running")},
                                       {"waiting", Tone::tr("%1 waiting")},
                                       {"failed", Tone::tr("%1 failed")},
                                       {"skipped", Tone::tr("%1 skipped")}}) {
        if (const auto among = countInState(nodes, state); among > 0) {
            parts << words.arg(among);
        }
    }
    return parts.join(", ");
}

QString durationOf(const Json& record) {
    const std::int64_t start = record["started_ms"].integer();
    const std::int64_t end = isUnderWay(record) ? nowMs() : record["ended_ms"].integer();
    if (start == 0 || end < start) {
        return {};
    }
    const std::int64_t seconds = (end - start) / 1000;
    return seconds == 0     ? Tone::tr("<1 s")
           : seconds < 60   ? Tone::tr("%1 s").arg(seconds)
           : seconds < 3600 ? Tone::tr("%1 min %2 s").arg(seconds / 60).arg(seconds % 60)
                            : Tone::tr("%1 h %2 min").arg(seconds / 3600).arg(seconds / 60 % 60);
}

QString signerOf(const Json& approval) {
    const std::string& by = approval["by"].str();
    constexpr std::string_view user = "user:";
    return by.starts_with(user)
               ? Tone::tr("the user %1").arg(shown(by.substr(user.size(), by.find(' ') - user.size())))
               : shown(elided(by, 100));
}

Entry entryOfSignature(const Json& approval) {
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(approval["time_ms"].integer());
    return {.key = shown(approval["sha256"].str()),
            .title = Tone::tr("Signed by %1").arg(signerOf(approval)),
            .detail = QStringList{shown(approval["artifact"].str()), shortDigest(approval["sha256"]),
                                  QLocale().toString(time, "d MMM HH:mm:ss")}
                          .join(" · "),
            .note = shown(approval["signer"].str()),
            .look = {"signature", Tone::tr("Signed"), Tone::Good}};
}

} // namespace nodgate::gui
