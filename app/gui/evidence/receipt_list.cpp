#include "app/gui/evidence/receipt_list.h"

#include "app/gui/evidence/receipt_fields.h"

#include <QDateTime>

namespace nodgate::gui {

std::int64_t momentOf(const Json& receipt) {
    return QDateTime::fromString(QString::fromStdString(receipt["time"].str()), Qt::ISODateWithMs)
        .toMSecsSinceEpoch();
}

QString timeOf(const Json& receipt) {
    return QDateTime::fromMSecsSinceEpoch(momentOf(receipt)).toString("HH:mm:ss");
}

ReceiptList::ReceiptList() : RowModel({"seq", "summary", "glyph", "word", "tone"}) {}

Json ReceiptList::at(int row) const {
    constexpr std::size_t mostParsed = 256;
    if (!m_parsed.contains(row)) {
        if (m_parsed.size() >= mostParsed) {
            m_parsed.clear();
        }
        try {
            m_parsed[row] = Json::parse(m_lines.at(row));
        } catch (const Error&) {
            m_parsed[row] = Json();
        }
    }
    return m_parsed[row];
}

void ReceiptList::clear() {
    beginResetModel();
    m_lines.clear();
    m_parsed.clear();
    m_firstBroken = INT_MAX;
    endResetModel();
    select(-1);
}

void ReceiptList::append(std::vector<std::string> lines) {
    if (!lines.empty()) {
        beginInsertRows({}, count(), count() + static_cast<int>(lines.size()) - 1);
        std::ranges::move(lines, std::back_inserter(m_lines));
        endInsertRows();
    }
    if (m_selected < 0) {
        select(0);
    }
}

void ReceiptList::setFirstBroken(int row) {
    m_firstBroken = row;
    rowsChanged(0, count() - 1);
}

void ReceiptList::select(int row) {
    m_selected = row >= 0 && row < count() ? row : -1;
    m_fields.setEntries(fieldsOfReceipt(m_selected >= 0 ? at(m_selected) : Json()));
    Q_EMIT selectedChanged();
}

QVariantList ReceiptList::values(int row) const {
    const Json receipt = at(row);
    const Look look = row < m_firstBroken    ? lookOfReceipt(receipt)
                      : row == m_firstBroken ? Look{"cross", tr("Broken"), Tone::Bad}
                                             : Look{"warning", tr("Unverified"), Tone::Warn};
    return {row + 1, shown(elided(receipt["summary"].str(), 500)), look.glyph, look.word, look.tone};
}

} // namespace nodgate::gui
