#include "core/cdp/form.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/cdp/envelope.h"
#include "core/operations/form.h"

#include <algorithm>
#include <array>

namespace nodgate::cdp {
namespace {

constexpr const char* passwordMask = "********";
constexpr std::size_t mostNotes = 256;
constexpr std::size_t longestNote = 1024;
constexpr std::size_t longestShownValue = 16 << 10;
constexpr std::size_t mostLines = 1000;
constexpr std::int64_t submissionMs = 10'000;
constexpr std::int64_t gatheringMs = 3000;
/// A shorter text turns up in others by chance.
constexpr std::size_t shortestTelltale = 3;
constexpr std::size_t shortestEncoded = 64;

template <typename Item>
void keepNote(std::deque<Item>& notes, Item note) {
    notes.push_front(std::move(note));
    notes.resize(std::min(notes.size(), mostNotes));
}

std::string asInJson(const std::string& text) {
    const std::string quoted = Json(text).dump();
    return quoted.substr(1, quoted.size() - 2);
}

std::size_t longestBase64In(std::string_view text) {
    std::size_t longest = 0;
    std::size_t run = 0;
    for (const char c : text) {
        run = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '+' || c == '/' || c == '=' ? run + 1
                                                                                                   : 0;
        longest = std::max(longest, run);
    }
    return longest;
}

/// The quoted value after `key` in a part's head, as a browser writes it.
std::optional<std::string> dispositionValue(std::string_view head, std::string_view key) {
    const std::size_t at = head.find(key);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    head.remove_prefix(at + key.size());
    return std::string(head.substr(0, head.find('"')));
}

class FormReader {
public:
    FormReader(const Payload& payload, const FormNotes& notes) : m_payload(payload), m_notes(notes) {}

    Form read() {
        const std::string type = toLower(m_payload.type);
        const std::string& bytes = m_payload.bytes;
        if (const std::size_t at = type.find("boundary=");
            type.starts_with("multipart/") && at < type.size()) {
            readParts("--" + replaced(split(m_payload.type.substr(at + 9) + ";", ';').front(), "\"", ""));
        } else if (type.starts_with("application/x-www-form-urlencoded") && m_payload.whole) {
            for (const operations::Parameter& field : operations::readForm(bytes)) {
                addField(field.name, field.value);
            }
        } else if (const FormNotes::File* file = m_notes.fileOfSize(bytes.size(), longestBase64In(bytes))) {
            addFile(file->name, file->bytes);
        } else if (!m_payload.whole) {
            addFile("a file or a stream", -1);
        } else if (const Json json = type.find("json") < type.size() ? readJson(bytes) : Json();
                   json.isObject()) {
            readMembers("", json);
        } else if (!bytes.empty()) {
            readPlain();
        }
        if (m_leftOut > 0) {
            m_form.lines.push_back("and " + std::to_string(m_leftOut) + " more");
        }
        return std::move(m_form);
    }

private:
    bool hasRoom() {
        m_leftOut += m_form.lines.size() >= mostLines ? 1 : 0;
        return m_leftOut == 0;
    }

    void addField(const std::string& name, std::string_view value) {
        if (hasRoom()) {
            const std::string shown = m_notes.isPassword(name) && !value.empty()
                                          ? passwordMask
                                          : m_notes.withoutPasswords(std::string(value));
            // One line a field, so that a value cannot pose as further fields.
            m_form.lines.push_back(
                revealed(elided(name, longestNote) + ": " + elided(shown, longestShownValue)));
        }
    }

    void addFile(const std::string& name, std::int64_t bytes) {
        const std::string shown = revealed(elided(name, longestNote));
        if (m_form.files.size() < mostLines) {
            m_form.lines.insert(
                m_form.lines.begin() + std::ssize(m_form.files),
                "File " + shown +
                    (bytes < 0 ? ", of unknown size" : ", " + std::to_string(bytes) + " bytes"));
            m_form.files.push_back(shown);
        }
    }

    void readMembers(const std::string& prefix, const Json& object) {
        for (const auto& [name, value] : object.members()) {
            value.isObject() ? readMembers(prefix + name + ".", value)
                             : addField(prefix + name, value.isString() ? value.str() : value.dump());
        }
    }

    /// A form with enctype=text/plain has a "name=value" a line.
    void readPlain() {
        for (const std::string& line : split(m_payload.bytes.substr(0, 4 * longestShownValue), '\n')) {
            if (const std::size_t at = line.find('='); at != std::string::npos) {
                addField(m_notes.withoutPasswords(line.substr(0, at)),
                         trimmed(std::string_view(line).substr(at + 1)));
            } else if (!trimmed(line).empty()) {
                addField("text", trimmed(line));
            }
        }
    }

    void readParts(const std::string& boundary) {
        const std::string body = "\r\n" + m_payload.bytes;
        const std::string mark = "\r\n" + boundary;
        for (std::size_t at = body.find(mark); at != std::string::npos;) {
            const std::size_t start = at + mark.size();
            at = body.find(mark, start);
            const std::string_view part = std::string_view(body).substr(start, at - start);
            const std::size_t blank = part.find("\r\n\r\n");
            if (blank == std::string_view::npos) {
                continue;
            }
            const std::string_view content = part.substr(blank + 4);
            const auto file = dispositionValue(part.substr(0, blank), "; filename=\"");
            if (!file) {
                addField(dispositionValue(part.substr(0, blank), "; name=\"").value_or(""), content);
            } else if (!file->empty() || !content.empty()) {
                addFile(*file,
                        content.empty() && !m_payload.whole ? m_notes.sizeOf(*file) : std::ssize(content));
            }
        }
        if (!m_payload.whole && m_form.files.empty()) {
            addFile("a file or a stream", -1);
        }
    }

    const Payload& m_payload;
    const FormNotes& m_notes;
    Form m_form;
    std::size_t m_leftOut = 0;
};

} // namespace

void FormNotes::add(const Json& note, std::int64_t nowMs) {
    for (const Json& pair : note["passwords"].items()) {
        if (const Json::Array& parts = pair.items(); parts.size() == 2) {
            std::pair password{parts[0].str().substr(0, longestNote), parts[1].str().substr(0, longestNote)};
            // Typing reports each beginning of a password, and only the whole is one.
            std::erase_if(m_passwords, [&password](const auto& earlier) {
                return earlier.first == password.first && password.second.starts_with(earlier.second);
            });
            keepNote(m_passwords, std::move(password));
        }
    }
    for (const Json& pair : note["files"].items()) {
        if (const Json::Array& parts = pair.items(); parts.size() == 2 && parts[1].integer(-1) >= 0) {
            keepNote(m_files, {parts[0].str().substr(0, longestNote), parts[1].integer()});
        }
    }
    m_gatheredMs = note["gathered"].boolean() ? nowMs : m_gatheredMs;
    if (note.has("submitted")) {
        m_submittedMs = nowMs;
        m_submitted.clear();
        for (const Json& value : note["submitted"].items()) {
            if (value.str().size() >= shortestTelltale && m_submitted.size() < mostNotes) {
                m_submitted.push_back(value.str().substr(0, longestNote));
            }
        }
    }
}

bool FormNotes::isPassword(const std::string& field) const {
    const std::string name = toLower(field);
    return std::ranges::any_of(
               std::array{"password", "passwd", "passphrase", "passcode", "pwd", "cvv", "cvc"},
               [&name](const char* word) { return name.find(word) != std::string::npos; }) ||
           name == "pass" ||
           (!field.empty() &&
            std::ranges::count(m_passwords, field, [](const auto& each) { return each.first; }) > 0);
}

std::string FormNotes::withoutPasswords(std::string text) const {
    for (const auto& [name, value] : m_passwords) {
        if (value.size() >= shortestTelltale) {
            text = replaced(replaced(text, value, passwordMask), asInJson(value), passwordMask);
        } else if (!value.empty() && text == value) {
            text = passwordMask;
        }
    }
    return text;
}

std::int64_t FormNotes::sizeOf(const std::string& file) const {
    const auto found = std::ranges::find(m_files, file, &File::name);
    return found != m_files.end() ? found->bytes : -1;
}

const FormNotes::File* FormNotes::fileOfSize(std::size_t bytes, std::size_t longestBase64) const {
    const auto found = std::ranges::find_if(m_files, [=](const File& file) {
        const auto size = static_cast<std::size_t>(file.bytes);
        return size > 0 &&
               (size == bytes || (size >= shortestEncoded && (size + 2) / 3 * 4 == longestBase64));
    });
    return found != m_files.end() ? &*found : nullptr;
}

bool FormNotes::justGathered(std::int64_t nowMs) const {
    return nowMs - m_gatheredMs < gatheringMs;
}

bool FormNotes::carriesSubmission(std::string_view text, std::int64_t nowMs) const {
    if (m_submittedMs == 0 ||
        nowMs - m_submittedMs > (m_submitted.empty() ? submissionMs / 10 : submissionMs)) {
        return false;
    }
    const std::string decoded = operations::percentDecoded(replaced(text, "+", " "));
    return m_submitted.empty() || std::ranges::any_of(m_submitted, [&](const std::string& value) {
               return text.find(value) != std::string_view::npos ||
                      decoded.find(value) != std::string::npos ||
                      text.find(asInJson(value)) != std::string_view::npos;
           });
}

Payload Payload::of(const Json& request) {
    Payload payload;
    for (const auto& [name, value] : request["headers"].members()) {
        payload.type = equalsIgnoringCase(name, "Content-Type") ? value.str() : payload.type;
    }
    for (const Json& entry : request["postDataEntries"].items()) {
        payload.bytes += fromBase64(entry["bytes"].str()).value_or("");
        payload.whole = payload.whole && entry.has("bytes");
    }
    if (request["postDataEntries"].items().empty()) {
        payload.bytes = request["postData"].str();
    }
    return payload;
}

Form Form::of(const Payload& payload, const FormNotes& notes) {
    return FormReader(payload, notes).read();
}

} // namespace nodgate::cdp
