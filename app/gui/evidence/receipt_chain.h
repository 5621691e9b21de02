#pragma once

#include "app/gui/connection.h"
#include "app/gui/evidence/receipt_list.h"

namespace nodgate::gui {

/// The receipts of one run or workflow, fetched a page at a time while a view wants them.
class ReceiptChain : public nodgate::gui::ReceiptList {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its receipts")

public:
    /// `noun` is "run" or "workflow".
    explicit ReceiptChain(Connection& connection, std::string noun = "run");

    void setRun(const std::string& run);
    void setWanted(bool wanted);

Q_SIGNALS:
    /// The receipts from row `first` on.
    void pageArrived(int first, const nodgate::Json::Array& page);

private:
    void fetch();
    void take(const Json::Array& page);

    Connection& m_connection;
    LatestCall m_read{m_connection};
    std::string m_noun;
    std::string m_run;
    std::int64_t m_lastSeq = 0;
    bool m_wanted = false;
    bool m_fetching = false;
    bool m_behind = false; ///< More receipts were announced during a fetch.
};

} // namespace nodgate::gui
