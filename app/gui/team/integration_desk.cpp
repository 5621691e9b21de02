#include "app/gui/team/integration_desk.h"

#include "app/gui/typed.h"

namespace nodgate::gui {
namespace {

Entry entryOfDelivery(const QString& title, const Json& delivery) {
    const std::string& error = delivery["error"].str();
    return {.key = shown(delivery["id"].str()),
            .title = title,
            .detail = (IntegrationDesk::tr("%1 sent · %2 waiting · %3 dropped")
                           .arg(delivery["sent"].integer())
                           .arg(delivery["backlog"].integer())
                           .arg(delivery["dropped"].integer()) +
                       '\n' + capitalised(error))
                          .trimmed(),
            .note = shown(join(delivery["events"].toStrings(), ", ")),
            .look = !error.empty() ? Look{"warning", IntegrationDesk::tr("Failing"), Tone::Bad}
                    : delivery["sent"].integer() > 0
                        ? Look{"check", IntegrationDesk::tr("Delivering"), Tone::Good}
                        : Look{"clock", IntegrationDesk::tr("Nothing sent yet")}};
}

} // namespace

void IntegrationDesk::refresh() {
    read("api", "api.status", Json::object(), [this](const Json& status) {
        m_apiUrl = status["enabled"].boolean() ? shown(status["url"].str()) : QString();
        m_tokenFile = shown(status["token_file"].str());
        Q_EMIT listed();
    });
    read("webhooks", "webhook.list", Json::object(), [this](const Json& result) {
        std::vector<Entry> entries;
        for (const Json& webhook : result["webhooks"].items()) {
            entries.push_back(entryOfDelivery(shown(webhook["url"].str()), webhook));
        }
        m_webhooks.setEntries(std::move(entries));
        m_eventTypes = shownLines(result["events"]).split('\n', Qt::SkipEmptyParts);
        Q_EMIT listed();
    });
    read("telemetry", "telemetry.status", Json::object(),
         [this](const Json& status) { showTelemetry(status); });
}

void IntegrationDesk::showTelemetry(const Json& status) {
    std::vector<Entry> entries;
    if (const std::string& problem = status["problem"].str(); !problem.empty()) {
        entries.push_back({.title = shown(status["file"].str()),
                           .detail = shown(problem, Layout::KeepLines),
                           .look = {"warning", tr("Unusable"), Tone::Bad}});
    }
    for (const Json& delivery : status["deliveries"].items()) {
        const std::string& name = delivery["name"].str();
        entries.push_back(entryOfDelivery(name == "ocsf"    ? tr("OCSF events")
                                          : name == "spans" ? tr("Spans")
                                                            : tr("Decisions"),
                                          delivery));
    }
    m_deliveries.setEntries(std::move(entries));
    QVariantMap now{{"decisions", status["decisions"].boolean()},
                    {"headers", shown(join(status["headers"].toStrings(), ", "))}};
    for (const char* key : {"endpoint", "service", "ocsf_file", "trust"}) {
        now[key] = shown(status[key].str());
    }
    if (std::exchange(m_telemetry, now) != now) {
        Q_EMIT telemetryChanged();
    }
}

void IntegrationDesk::startApi(const QString& port) {
    const std::optional<std::int64_t> number = parseInteger(typedText(port));
    if (!number && !typedText(port).empty()) {
        setReply("api", Tone::Bad, tr("The port is not a whole number."));
        return;
    }
    act("api", "api.start", number ? Json::object({{"port", *number}}) : Json::object());
}

void IntegrationDesk::showToken(bool rotate) {
    act("api", "api.token", Json::object({{"rotate", rotate}}), [this, rotate](const Json& result) {
        setReply("api", Tone::Warn,
                 rotate ? tr("This is the new token. The old one no longer works.")
                        : tr("Whoever has this token can use the API as you."),
                 shown(result["token"].str()));
    });
}

void IntegrationDesk::addWebhook(const QString& url, const QStringList& events, const QString& trust) {
    act("webhooks", "webhook.add",
        Json::object({{"url", typedText(url)},
                      {"events", stringsOf(events)},
                      {"trust", typedText(trust).empty() ? "" : absolutePath(trust).toStdString()}}),
        [this](const Json& webhook) {
            setReply("webhooks", Tone::Good,
                     tr("The receiver checks signatures with this secret. It is shown only now."),
                     shown(webhook["secret"].str()));
        });
}

void IntegrationDesk::testWebhook(const QString& id) {
    act("webhooks", "webhook.test", Json::object({{"webhook", typedText(id)}}),
        [this](const Json&) { setReply("webhooks", Tone::Good, tr("The receiver took the test event.")); });
}

void IntegrationDesk::removeWebhook(const QString& id) {
    act("webhooks", "webhook.remove", Json::object({{"webhook", typedText(id)}}));
}

void IntegrationDesk::setTelemetry(const QVariantMap& typed) {
    Json params = Json::object({{"decisions", typed["decisions"].toBool()}});
    for (const QString key : {"endpoint", "service", "ocsf_file", "trust"}) {
        const QString text = typed[key].toString().trimmed();
        const bool isPath = !text.isEmpty() && (key == "ocsf_file" || key == "trust");
        if (text != m_telemetry.value(key).toString()) {
            params.set(key.toStdString(), (isPath ? absolutePath(text) : text).toStdString());
        }
    }
    if (const QString header = typed["header"].toString().trimmed(); header.contains(':')) {
        params.set("headers",
                   Json::object({{typedText(header.section(':', 0, 0)), typedText(header.section(':', 1))}}));
    } else if (!header.isEmpty()) {
        setReply("telemetry", Tone::Bad, tr("The header has no colon.\nWrite it as Name: value."));
        return;
    }
    act("telemetry", "telemetry.set", params);
}

void IntegrationDesk::exportTelemetry(const QString& id, bool workflow, const QString& path) {
    Json params = Json::object({{workflow ? "workflow" : "run", typedText(id)}});
    if (!typedText(path).empty()) {
        params.set("ocsf_file", absolutePath(path).toStdString());
    }
    act("export", "telemetry.export", params, [this](const Json& result) {
        setReply("export", Tone::Good,
                 result.has("events") ? tr("Events written: %1.").arg(result["events"].integer())
                                      : tr("Spans sent: %1. Decisions sent: %2.")
                                            .arg(result["spans"].integer())
                                            .arg(result["decisions"].integer()));
    });
}

} // namespace nodgate::gui
