#include "app/gui/review/review_notes.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QObject>

namespace nodgate::gui {
namespace {

constexpr int reviewNotesVersion = 1;

} // namespace

ReviewNotes ReviewNotes::load(const fs::path& file) {
    ReviewNotes notes;
    if (std::error_code missing; !fs::exists(file, missing)) {
        return notes;
    }
    const Json stored = Json::parse(cleanText(readFile(file, std::size_t{16} << 20)));
    if (stored["version"].integer() != reviewNotesVersion) {
        throw badInput("it is of a newer nodgate");
    }
    for (const auto& [path, digest] : stored["viewed"].members()) {
        notes.viewed[path] = digest.str();
    }
    for (const Json& each : stored["comments"].items()) {
        notes.comments.push_back({each["path"].str(), each["removed"].boolean(),
                                  static_cast<int>(each["line"].integer()), each["quote"].str(),
                                  each["text"].str(), each["sent"].boolean()});
    }
    return notes;
}

void ReviewNotes::save(const fs::path& file) const {
    Json list = Json::array();
    for (const LineComment& each : comments) {
        list.push(Json::object({{"path", each.path},
                                {"removed", each.onRemoved},
                                {"line", each.number},
                                {"quote", each.quote},
                                {"text", each.text},
                                {"sent", each.sent}}));
    }
    const Json marks(Json::Object(viewed.begin(), viewed.end()));
    writeFileAtomically(
        file, Json::object({{"version", reviewNotesVersion}, {"viewed", marks}, {"comments", list}}).dump());
}

std::string ReviewNotes::message() const {
    std::string text = QObject::tr("Please address these review comments.").toStdString();
    for (const LineComment& each : comments) {
        if (!each.sent && !trimmed(each.text).empty()) {
            text += join({"\n\n", revealed(each.path), ":", std::to_string(each.number),
                          each.onRemoved ? " (a line that you removed)" : "", "\n> ",
                          revealed(elided(trimmed(each.quote), 200)), "\n",
                          revealed(trimmed(each.text), Layout::KeepLines)},
                         "");
        }
    }
    return text;
}

} // namespace nodgate::gui
