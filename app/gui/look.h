#pragma once

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"

#include <QObject>
#include <QVariant>
#include <QtQml/qqmlregistration.h>

namespace nodgate::gui {

/// What a colour means. The theme picks the colour itself.
class Tone : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Tone only names values")

public:
    enum Value { Neutral, Accent, Good, Warn, Bad };
    Q_ENUM(Value)
};

/// How a state is shown: never by colour alone.
struct Look {
    QString glyph;
    QString word;
    int tone = Tone::Neutral;
};

Look lookOfRun(const Json& run);
/// Of a run's `link`. It has no word where there is none.
Look lookOfLink(const std::string& link);
Look lookOfControl(const Json& control);
Look lookOfCheck(const Json& check);
Look lookOfReceipt(const Json& receipt);
Look lookOfFile(const Json& file);
Look lookOfFlag(const Json& flag);
Look lookOfFinding(const Json& finding);
/// Has no word while the run's threat level is normal.
Look lookOfThreat(const Json& run);
/// Of a workflow or a node.
Look lookOfProgress(const Json& record);
Look lookOfTier(const Json& identity);
/// A look and a sentence: one item of the list that RemarkList.qml shows.
QVariant remark(const Look& look, const QString& text);
/// What was found, and where.
QString findingText(const Json& finding);
/// Name, tier and score.
QString identityText(const Json& identity);
/// The start of a digest, where the whole of it is within reach.
QString shortDigest(const Json& digest);

/// Text from an agent, a user or the daemon, with control and bidi characters revealed. All such
/// text passes through here on its way to QML.
QString shown(std::string_view text, Layout layout = Layout::OneLine);
/// Cause and remedy, a line each.
QString shown(const Error& error);
/// A list of sentences, a line each.
QString shownLines(const Json& sentences);
QString sizeText(std::int64_t bytes);
/// A runtime's, agent's or preset's name with a capital.
QString capitalised(std::string_view name);

} // namespace nodgate::gui
