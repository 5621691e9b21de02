#include "app/gui/evidence/receipt_chain.h"

namespace nodgate::gui {
namespace {

/// Few enough to be read between two frames.
constexpr std::size_t receiptsPerPage = 400;

} // namespace

ReceiptChain::ReceiptChain(Connection& connection, std::string noun)
    : m_connection(connection), m_noun(std::move(noun)) {
    connect(&connection, &Connection::opened, this, &ReceiptChain::fetch, Qt::QueuedConnection);
    connect(&connection, &Connection::eventArrived, this, [this](const Json& head) {
        if (head["event"].str() == "run.receipts" && head["run"].str() == m_run) {
            fetch();
        }
    });
}

void ReceiptChain::setRun(const std::string& run) {
    m_read.forget();
    m_run = run;
    m_lastSeq = 0;
    m_fetching = false;
    clear();
    fetch();
}

void ReceiptChain::setWanted(bool wanted) {
    m_wanted = wanted;
    fetch();
}

void ReceiptChain::fetch() {
    m_behind = m_fetching;
    if (m_fetching || !m_wanted || m_run.empty() || !m_connection.online()) {
        return;
    }
    m_fetching = true;
    m_read(
        m_noun + ".receipts",
        Json::object({{m_noun, m_run}, {"after", m_lastSeq}, {"limit", receiptsPerPage}}),
        [this](const Json& result, std::string&) { take(result["receipts"].items()); },
        [this](const Error& error) {
            m_fetching = false;
            Q_EMIT m_connection.callFailed(shown(error));
        });
}

void ReceiptChain::take(const Json::Array& page) {
    m_fetching = false;
    m_lastSeq = page.empty() ? m_lastSeq : page.back()["seq"].integer();
    // The daemon shortens a page of large receipts, so only an empty one is surely the last.
    if (m_behind || !page.empty()) {
        fetch();
    }
    std::vector<std::string> lines;
    for (const Json& receipt : page) {
        lines.push_back(receipt.dump());
        lines.back().shrink_to_fit();
    }
    const int first = count();
    append(std::move(lines));
    Q_EMIT pageArrived(first, page);
}

} // namespace nodgate::gui
