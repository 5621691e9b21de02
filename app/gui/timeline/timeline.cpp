#include "app/gui/timeline/timeline.h"

#include "app/gui/timeline/rule_proposal.h"

namespace nodgate::gui {
namespace {

QString groundsOf(const Json& receipt) {
    QStringList parts;
    if (receipt["detail"].has("would")) {
        parts << RowModel::tr("let through by audit mode");
    }
    if (const Json& paths = receipt["detail"]["paths"];
        !paths.items().empty() && receipt["kind"].str() != "edit") {
        return shown(join(paths.toStrings(), ", "));
    }
    if (const std::string& program = receipt["detail"]["program"].str();
        !program.empty() && receipt["kind"].str() != "command") {
        parts << RowModel::tr("from %1").arg(shown(fs::path(program).filename().string()));
    }
    for (const Json& finding : receipt["detail"]["findings"].items()) {
        parts << findingText(finding);
    }
    if (const std::string& text = receipt["detail"]["text"].str();
        !text.empty() && receipt["kind"].str() == "request") {
        parts << RowModel::tr("the agent wrote “%1”").arg(shown(elided(text, 200)));
    }
    if (const std::string& by = receipt["by"].str(); !by.empty()) {
        parts << RowModel::tr("by %1").arg(shown(by));
    }
    if (const std::string& rule = receipt["rule"].str(); !rule.empty()) {
        parts << shown(rule);
    }
    if (const std::string& note = receipt["detail"]["note"].str(); !note.empty()) {
        parts << RowModel::tr("“%1”").arg(shown(note));
    }
    return parts.join(" · ");
}

QString outcomeOf(const Json& detail) {
    if (!detail["error"].str().empty()) {
        return shown(detail["error"].str());
    }
    return RowModel::tr("%1 · %2 · %3 ms")
        .arg(detail["status"].integer())
        .arg(sizeText(detail["bytes"].integer()))
        .arg(detail["ms"].integer());
}

unsigned topicsOf(const Json& receipt) {
    const std::string& kind = receipt["kind"].str();
    const std::string& verdict = receipt["verdict"].str();
    const Json& detail = receipt["detail"];
    const auto bit = [](bool holds, Timeline::Topic topic) { return holds ? 1U << topic : 0U; };
    return bit(true, Timeline::Everything) | bit(kind == "command" || kind == "setup", Timeline::Commands) |
           bit(!verdict.empty() && kind != "command" && kind != "edit" && kind != "grant",
               Timeline::Requests) |
           bit(kind == "checkpoint" || kind == "rewind" || kind == "land" || !detail["paths"].items().empty(),
               Timeline::Files) |
           bit(kind == "threat" || !detail["findings"].items().empty(), Timeline::Findings) |
           bit(verdict == "ask" || kind == "grant" || detail.has("approval") || detail.has("grant"),
               Timeline::Approvals) |
           bit(verdict == "deny" || detail["would"].str() == "deny", Timeline::Denials);
}

} // namespace

Timeline::Timeline(const ReceiptChain& chain)
    : RowModel(
          {"time", "summary", "grounds", "outcome", "failed", "glyph", "word", "tone", "isCode", "hasRule"}),
      m_chain(chain) {
    connect(&chain, &RowModel::modelAboutToBeReset, this, [this] {
        m_steps.clear();
        m_awaitingResult.clear();
        m_traffic.clear();
        m_host.clear();
        Q_EMIT filterChanged();
    });
    connect(&chain, &ReceiptChain::pageArrived, this, &Timeline::add);
    connect(this, &Timeline::filterChanged, this, &Timeline::refilter);
}

bool Timeline::passes(const Step& step) const {
    return (step.topics >> m_topic & 1U) != 0 &&
           (m_host.isEmpty() || m_host == QLatin1String(step.host.c_str())) &&
           step.words.contains(QStringView(m_search).trimmed(), Qt::CaseInsensitive);
}

void Timeline::refilter() {
    beginResetModel();
    m_shown.clear();
    for (int step = 0; step < std::ssize(m_steps); ++step) {
        if (passes(m_steps[step])) {
            m_shown.push_back(step);
        }
    }
    endResetModel();
}

bool Timeline::joinResult(int rowOfChain, const Json& receipt) {
    const auto decision = m_awaitingResult.find(receipt["detail"]["decision"].integer(-1));
    if (receipt["kind"].str() != "result" || decision == m_awaitingResult.end()) {
        return false;
    }
    const int step = m_awaitingResult.extract(decision).mapped();
    m_steps[step].result = rowOfChain;
    m_traffic.addReceived(m_steps[step].host, receipt["detail"]["bytes"].integer());
    if (const auto at = std::ranges::lower_bound(m_shown, step); at != m_shown.end() && *at == step) {
        rowsChanged(static_cast<int>(at - m_shown.begin()), static_cast<int>(at - m_shown.begin()));
    }
    // A request that the gate refused after all is a denial, and gets a row of its own too.
    return receipt["verdict"].str() != "deny";
}

void Timeline::add(int first, const Json::Array& page) {
    std::vector<int> fresh;
    for (int row = first; row - first < std::ssize(page); ++row) {
        const Json& receipt = page[row - first];
        if (joinResult(row, receipt)) {
            continue;
        }
        const int step = static_cast<int>(m_steps.size());
        const std::string& verdict = receipt["verdict"].str();
        const Json& detail = receipt["detail"];
        m_steps.push_back({row, -1, topicsOf(receipt), hostOfReceipt(receipt),
                           QString::fromStdString(join({receipt["summary"].str(), receipt["rule"].str(),
                                                        join(detail["paths"].toStrings(), " ")},
                                                       " "))});
        // A browser's form or file also passes the gate, as a request with a receipt of its own.
        if (detail.has("method") && !detail.has("parent") && verdict != "ask" &&
            receipt["kind"].str() != "browser") {
            m_traffic.addDecision(m_steps.back().host, verdict == "allow", detail["body_size"].integer());
            m_awaitingResult[receipt["seq"].integer()] = step;
        }
        if (passes(m_steps.back())) {
            fresh.push_back(step);
        }
    }
    if (!fresh.empty()) {
        beginInsertRows({}, count(), count() + static_cast<int>(fresh.size()) - 1);
        m_shown.insert(m_shown.end(), fresh.begin(), fresh.end());
        endInsertRows();
    }
    if (!page.empty()) {
        m_traffic.publish();
    }
}

Json Timeline::receiptAt(int row) const {
    return row >= 0 && row < count() ? m_chain.at(m_steps[m_shown[row]].receipt) : Json();
}

void Timeline::openReceipt(int row) {
    if (row >= 0 && row < count()) {
        Q_EMIT receiptRequested(m_steps[m_shown[row]].receipt);
    }
}

void Timeline::openTerminal(int row) {
    if (const Json receipt = receiptAt(row); !receipt.isNull()) {
        Q_EMIT momentRequested(momentOf(receipt));
    }
}

void Timeline::proposeRule(int row) {
    if (const Json rule = ruleAllowing(receiptAt(row)); !rule.isNull()) {
        Q_EMIT ruleProposed(QString::fromStdString(rule.dump()), receiptAt(row)["detail"]);
    }
}

QVariantList Timeline::values(int row) const {
    const Step& step = m_steps[m_shown[row]];
    const Json receipt = m_chain.at(step.receipt);
    const Json result = step.result >= 0 ? m_chain.at(step.result)["detail"] : Json();
    const Look look = lookOfReceipt(receipt);
    return {timeOf(receipt),
            shown(receipt["summary"].str()),
            groundsOf(receipt),
            result.isNull() ? QString() : outcomeOf(result),
            !result["error"].str().empty(),
            look.glyph,
            look.word,
            look.tone,
            receipt["kind"].str() == "command",
            !ruleAllowing(receipt).isNull()};
}

} // namespace nodgate::gui
