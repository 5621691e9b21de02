#include "app/gui/terminal/transcript_file.h"

#include "core/terminal/plain_text.h"

#include <QSaveFile>

namespace nodgate::gui {
namespace {

struct TranscriptFile {
    Connection& connection;
    Notice& notice;
    std::string run;
    QSaveFile file;
    terminal::PlainText plain;

    void tell(bool saved) const {
        const QString name = shown(file.fileName().toStdString());
        saved ? notice.show(Tone::Good, Notice::tr("Saved the transcript as %1").arg(name))
              : notice.show(
                    Tone::Bad,
                    Notice::tr("%1 was not saved: %2\nPick another place.").arg(name, file.errorString()));
    }
};

void writePagesAfter(const Json& cursor, const std::shared_ptr<TranscriptFile>& out) {
    const auto take = [out](const Json& page, std::string& bytes) {
        out->file.write(
            QByteArray::fromStdString(bytes.empty() ? out->plain.finish() : out->plain.feed(bytes)));
        bytes.empty() ? out->tell(out->file.commit()) : writePagesAfter(page["cursor"], out);
    };
    out->connection.call("run.output", Json::object({{"run", out->run}, {"after", cursor}}), take);
}

} // namespace

void writeTranscript(Connection& connection, Notice& notice, const std::string& run, const QString& path) {
    const std::shared_ptr<TranscriptFile> out(
        new TranscriptFile{connection, notice, run, QSaveFile(path), {}});
    out->file.open(QIODevice::WriteOnly) ? writePagesAfter(0, out) : out->tell(false);
}

} // namespace nodgate::gui
