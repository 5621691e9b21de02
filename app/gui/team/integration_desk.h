#pragma once

#include "app/gui/team/desk.h"

namespace nodgate::gui {

/// The ways in which other programs reach nodgate or hear of it: the API, webhooks and telemetry.
class IntegrationDesk : public nodgate::gui::Desk {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the desks")
    /// Empty while the API is off.
    Q_PROPERTY(QString apiUrl MEMBER m_apiUrl NOTIFY listed)
    Q_PROPERTY(QString tokenFile MEMBER m_tokenFile NOTIFY listed)
    Q_PROPERTY(QStringList eventTypes MEMBER m_eventTypes NOTIFY listed)
    Q_PROPERTY(nodgate::gui::RowModel* webhooks READ webhooks CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* deliveries READ deliveries CONSTANT)
    /// {endpoint, service, ocsf_file, trust, headers, decisions}. It changes only when they do, so
    /// that a refresh leaves a half-typed field alone.
    Q_PROPERTY(QVariantMap telemetry MEMBER m_telemetry NOTIFY telemetryChanged)

public:
    using Desk::Desk;

    RowModel* webhooks() { return &m_webhooks; }
    RowModel* deliveries() { return &m_deliveries; }

    void refresh() override;
    Q_INVOKABLE void startApi(const QString& port);
    Q_INVOKABLE void stopApi() { act("api", "api.stop", Json::object()); }
    Q_INVOKABLE void showToken(bool rotate);
    Q_INVOKABLE void addWebhook(const QString& url, const QStringList& events, const QString& trust);
    Q_INVOKABLE void testWebhook(const QString& id);
    Q_INVOKABLE void removeWebhook(const QString& id);
    /// With the members of `telemetry`, but `header` ("Name: value", or "Name:" to drop it) for `headers`.
    Q_INVOKABLE void setTelemetry(const QVariantMap& typed);
    Q_INVOKABLE void flush() { act("telemetry", "telemetry.flush", Json::object()); }
    /// Sends a past run or workflow to the collector, or with a path writes its events there.
    Q_INVOKABLE void exportTelemetry(const QString& id, bool workflow, const QString& path);

Q_SIGNALS:
    void listed();
    void telemetryChanged();

private:
    void showTelemetry(const Json& status);

    QString m_apiUrl;
    QString m_tokenFile;
    QStringList m_eventTypes;
    EntryList m_webhooks;
    EntryList m_deliveries;
    QVariantMap m_telemetry;
};

} // namespace nodgate::gui
