#pragma once

#include "app/gui/evidence/exporting.h"
#include "app/gui/evidence/receipt_list.h"
#include "app/gui/notice.h"
#include "app/gui/review/diff_rows.h"
#include "app/gui/text_lines.h"

#include <QTemporaryDir>
#include <QUrl>

namespace nodgate::gui {

/// Opens anyone's bundle. `nodgate verify` reads and checks it, so no daemon is needed.
class Evidence : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the evidence viewer")
    Q_PROPERTY(QString path MEMBER m_path NOTIFY changed)
    Q_PROPERTY(QString shownPath READ shownPath NOTIFY changed)
    Q_PROPERTY(QString key MEMBER m_key NOTIFY changed)
    Q_PROPERTY(bool busy READ busy NOTIFY changed)
    Q_PROPERTY(double share MEMBER m_share NOTIFY progressed)
    Q_PROPERTY(QString verdict MEMBER m_verdict NOTIFY changed)
    Q_PROPERTY(int tone MEMBER m_tone NOTIFY changed)
    Q_PROPERTY(bool hasContent MEMBER m_hasContent NOTIFY changed)
    Q_PROPERTY(bool ofWorkflow READ ofWorkflow NOTIFY changed)
    Q_PROPERTY(int tab MEMBER m_tab NOTIFY tabChanged)
    Q_PROPERTY(QString tabWarning READ tabWarning NOTIFY tabChanged)
    Q_PROPERTY(nodgate::gui::RowModel* facts READ facts CONSTANT)
    Q_PROPERTY(nodgate::gui::ReceiptList* receipts READ receipts CONSTANT)
    Q_PROPERTY(nodgate::gui::DiffRows* patch READ patch CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* transcript READ transcript CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* policies READ policies CONSTANT)
    Q_PROPERTY(nodgate::gui::Exporting* exporting READ exporting CONSTANT)

public:
    enum Tab { SummaryTab, ReceiptsTab, PatchTab, TranscriptTab, PolicyTab };
    Q_ENUM(Tab)

    Evidence(Connection& connection, Notice& notice);

    bool busy() const { return m_tool.running(); }
    bool ofWorkflow() const { return m_result["kind"].str() == "workflow"; }
    QString shownPath() const { return shown(m_path.toStdString()); }
    /// Why what the open tab shows is not whole, or cannot be relied on.
    QString tabWarning() const;
    RowModel* facts() { return &m_facts; }
    ReceiptList* receipts() { return &m_receipts; }
    DiffRows* patch() { return &m_patch; }
    RowModel* transcript() { return &m_transcript; }
    RowModel* policies() { return &m_policies; }
    Exporting* exporting() { return &m_exporting; }

    Q_INVOKABLE void open(const QString& path);
    Q_INVOKABLE void openUrl(const QUrl& url) { open(url.toLocalFile()); }
    Q_INVOKABLE void cancel();
    Q_INVOKABLE void exportRun(const QString& run, const QString& path, bool workflow = false);
    /// Exports a run or a workflow to a temporary file, and opens that.
    Q_INVOKABLE void verifyRun(const QString& run, bool workflow = false);

Q_SIGNALS:
    void changed();
    void progressed();
    void tabChanged();
    /// The page should come to the front.
    void opened();

private:
    void reset(Tone::Value tone, const QString& verdict);
    void take(rpc::Message& frame);
    void conclude();

    Notice& m_notice;
    Tool m_tool;
    Exporting m_exporting;
    std::optional<QTemporaryDir> m_scratch;

    QString m_path;
    QString m_key; ///< The expected signer as typed: a key, a file that holds one, or nothing.
    rpc::Decoder m_decoder;
    std::map<std::string, std::string> m_content;
    std::map<int, QString> m_tabWarnings;
    Json m_result;

    double m_share = 0;
    QString m_verdict;
    int m_tone = Tone::Neutral;
    bool m_hasContent = false;
    int m_tab = SummaryTab;
    EntryList m_facts;
    ReceiptList m_receipts;
    DiffRows m_patch;
    TextLines m_transcript;
    TextLines m_policies;
};

} // namespace nodgate::gui
