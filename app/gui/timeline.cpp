#include "app/gui/timeline.h"

namespace nodgate::gui {
namespace {

QString groundsOf(const Json& receipt) {
    QStringList parts;
    if (receipt["detail"].has("would")) {
        parts << RowModel::tr("let through by audit mode");
    }
    for (const Json& finding : receipt["detail"]["findings"].items()) {
        parts << findingText(finding);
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

} // namespace

Timeline::Timeline(const ReceiptChain& chain)
    : RowModel({"receipt", "time", "summary", "grounds", "outcome", "failed", "glyph", "word", "tone"}),
      m_chain(chain) {
    connect(&chain, &RowModel::modelAboutToBeReset, this, [this] {
        beginResetModel();
        m_steps.clear();
        m_awaitingResult.clear();
        endResetModel();
    });
    connect(&chain, &RowModel::rowsInserted, this,
            [this](const QModelIndex&, int first, int last) { add(first, last); });
}

void Timeline::add(int first, int last) {
    const int known = count();
    std::vector<Step> fresh;
    for (int row = first; row <= last; ++row) {
        const Json& receipt = m_chain.at(row);
        const auto decision = receipt["kind"].str() == "result"
                                  ? m_awaitingResult.extract(receipt["detail"]["decision"].integer(-1))
                                  : decltype(m_awaitingResult)::node_type();
        if (decision.empty()) {
            if (receipt["verdict"].str() == "allow") {
                m_awaitingResult[receipt["seq"].integer()] = known + static_cast<int>(fresh.size());
            }
            fresh.push_back({row});
        } else if (const int step = decision.mapped(); step >= known) {
            fresh[step - known].result = row;
        } else {
            m_steps[step].result = row;
            rowsChanged(step, step);
        }
    }
    if (!fresh.empty()) {
        beginInsertRows({}, known, known + static_cast<int>(fresh.size()) - 1);
        m_steps.insert(m_steps.end(), fresh.begin(), fresh.end());
        endInsertRows();
    }
}

QVariantList Timeline::values(int row) const {
    const Step& step = m_steps[row];
    const Json& receipt = m_chain.at(step.receipt);
    const Json result = step.result >= 0 ? m_chain.at(step.result)["detail"] : Json();
    const Look look = lookOfReceipt(receipt);
    return {step.receipt,
            timeOf(receipt),
            shown(receipt["summary"].str()),
            groundsOf(receipt),
            result.isNull() ? QString() : outcomeOf(result),
            !result["error"].str().empty(),
            look.glyph,
            look.word,
            look.tone};
}

} // namespace nodgate::gui
