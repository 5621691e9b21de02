#include "app/gui/receipt_chain.h"

#include <QDateTime>

namespace nodgate::gui {
namespace {

constexpr std::size_t receiptsPerPage = 500;

void addFields(std::vector<Entry>& fields, const Json& object, const std::string& prefix) {
    for (const auto& [name, value] : object.members()) {
        if (value.isObject()) {
            addFields(fields, value, prefix + name + ".");
        } else if (!value.items().empty() && value.items().front().isObject()) {
            for (std::size_t at = 0; at < value.items().size(); ++at) {
                addFields(fields, value.items()[at],
                          join({prefix, name, ".", std::to_string(at + 1), "."}, ""));
            }
        } else if (value != Json("")) {
            fields.push_back({.title = shown(prefix + name),
                              .detail = shown(value.isString() ? value.str() : value.dump())});
        }
    }
}

} // namespace

QString timeOf(const Json& receipt) {
    const QString time = QString::fromStdString(receipt["time"].str());
    return QDateTime::fromString(time, Qt::ISODateWithMs).toLocalTime().toString("HH:mm:ss");
}

ReceiptChain::ReceiptChain(Connection& connection)
    : RowModel({"seq", "time", "summary", "glyph", "word", "tone"}), m_connection(connection) {
    connect(&connection, &Connection::opened, this, &ReceiptChain::fetch, Qt::QueuedConnection);
    connect(&connection, &Connection::eventArrived, this, [this](const Json& head) {
        if (head["event"].str() == "run.receipts" && head["run"].str() == m_run) {
            fetch();
        }
    });
}

void ReceiptChain::setRun(const std::string& run) {
    beginResetModel();
    m_run = run;
    m_receipts.clear();
    endResetModel();
    select(-1);
    ++m_generation;
    m_fetching = false;
    fetch();
}

void ReceiptChain::select(int row) {
    m_selected = row >= 0 && row < count() ? row : -1;
    std::vector<Entry> entries;
    if (m_selected >= 0) {
        addFields(entries, m_receipts[m_selected], {});
    }
    m_fields.setEntries(std::move(entries));
    Q_EMIT selectedChanged();
}

void ReceiptChain::fetch() {
    m_behind = m_fetching;
    if (m_fetching || m_run.empty() || !m_connection.online()) {
        return;
    }
    m_fetching = true;
    const std::int64_t after = m_receipts.empty() ? 0 : m_receipts.back()["seq"].integer();
    m_connection.call(
        "run.receipts", Json::object({{"run", m_run}, {"after", after}, {"limit", receiptsPerPage}}),
        [this, generation = m_generation](const Json& result, std::string&) {
            if (generation == m_generation) {
                m_fetching = false;
                append(result["receipts"].items());
            }
        },
        [this, generation = m_generation](const Error& error) {
            if (generation == m_generation) {
                m_fetching = false;
                Q_EMIT m_connection.callFailed(shown(error));
            }
        });
}

void ReceiptChain::append(const Json::Array& page) {
    if (!page.empty()) {
        beginInsertRows({}, count(), count() + static_cast<int>(page.size()) - 1);
        m_receipts.insert(m_receipts.end(), page.begin(), page.end());
        endInsertRows();
    }
    if (m_selected < 0) {
        select(0);
    }
    if (m_behind || page.size() == receiptsPerPage) {
        fetch();
    }
}

QVariantList ReceiptChain::values(int row) const {
    const Json& receipt = m_receipts[row];
    const Look look = lookOfReceipt(receipt);
    return {static_cast<int>(receipt["seq"].integer()),
            timeOf(receipt),
            shown(receipt["summary"].str()),
            look.glyph,
            look.word,
            look.tone};
}

} // namespace nodgate::gui
