#pragma once

#include "app/gui/look.h"

#include <QCoreApplication>

namespace nodgate::gui {

/// Puts an approval, as the daemon lists it, into words for a card or a notification.
class ApprovalWording {
    Q_DECLARE_TR_FUNCTIONS(ApprovalWording)

public:
    explicit ApprovalWording(const Json& approval) : m_approval(approval) {}

    /// A verb of nodgate's own, and its host or server.
    QString title() const;
    /// A request's URL, or the summary of any other kind.
    QString subject() const;
    /// Of {name, text}: the program, the folder and the like.
    QVariantList facts() const;
    /// Of {name, tab, text}: the ways to read the payload, the most telling first.
    QVariantList pages() const;
    /// For RemarkList.qml: who has signed a gate's artifacts, and what Allow signs.
    QVariantList signatures() const;
    /// All that Allow would let through; empty where that is more than a notification is sure to show.
    QString whole() const;

private:
    const Json& request() const { return m_approval["request"]; }
    const std::string& kind() const { return m_approval["kind"].str(); }
    /// With its port, unless that is the usual one of HTTPS.
    QString host() const;
    QString requestTitle() const;
    QString teamTitle() const;
    QString browserTitle() const;
    QStringList headLines() const;
    QString toolArguments() const;
    /// That member of each operation, with no repeats.
    QStringList operationNames(const char* key) const;

    const Json& m_approval;
};

} // namespace nodgate::gui
