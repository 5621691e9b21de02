#pragma once

#include "app/gui/evidence/receipt_chain.h"
#include "app/gui/timeline/traffic.h"

namespace nodgate::gui {

/// A run's receipts as a story: a request's result is shown on the row of its decision.
class Timeline : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its timeline")
    Q_PROPERTY(int topic MEMBER m_topic NOTIFY filterChanged)
    Q_PROPERTY(QString search MEMBER m_search NOTIFY filterChanged)
    Q_PROPERTY(QString host MEMBER m_host NOTIFY filterChanged)
    Q_PROPERTY(nodgate::gui::Traffic* traffic READ traffic CONSTANT)

public:
    enum Topic { Everything, Commands, Requests, Files, Findings, Approvals, Denials };
    Q_ENUM(Topic)

    explicit Timeline(const ReceiptChain& chain);

    int count() const override { return static_cast<int>(m_shown.size()); }
    Traffic* traffic() { return &m_traffic; }

    Q_INVOKABLE void openReceipt(int row);
    Q_INVOKABLE void openTerminal(int row);
    Q_INVOKABLE void proposeRule(int row);

Q_SIGNALS:
    void filterChanged();
    void receiptRequested(int rowOfChain);
    /// In milliseconds since 1970.
    void momentRequested(qint64 time);
    void ruleProposed(const QString& yaml, const nodgate::Json& denied);

private:
    struct Step {
        int receipt;     ///< A row of the chain.
        int result = -1; ///< The same.
        unsigned topics = 0;
        std::string host;
        QString words; ///< What the search looks through.
    };

    QVariantList values(int row) const override;
    void add(int first, const Json::Array& page);
    bool joinResult(int rowOfChain, const Json& receipt);
    bool passes(const Step& step) const;
    void refilter();
    Json receiptAt(int row) const;

    const ReceiptChain& m_chain;
    std::deque<Step> m_steps;
    std::vector<int> m_shown;                               ///< The steps that pass the filter.
    std::unordered_map<std::int64_t, int> m_awaitingResult; ///< A decision's seq, and its step.
    Traffic m_traffic;
    int m_topic = Everything;
    QString m_search;
    QString m_host;
};

} // namespace nodgate::gui
