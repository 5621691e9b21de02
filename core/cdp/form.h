#pragma once

#include "core/base/json.h"

#include <deque>

namespace nodgate::cdp {

/// What pages have said of their forms. A request alone does not tell a password from a name, nor
/// a script's upload from any other body.
class FormNotes {
public:
    struct File {
        std::string name;
        std::int64_t bytes = 0;
    };

    /// `{passwords: [[name, value]], files: [[name, bytes]], submitted: [value], gathered}`.
    void add(const Json& note, std::int64_t nowMs);

    bool isPassword(const std::string& field) const;
    std::string withoutPasswords(std::string text) const;
    /// -1 where no such file was chosen.
    std::int64_t sizeOf(const std::string& file) const;
    /// The chosen file that a body of this size is, as it stands or in base64.
    const File* fileOfSize(std::size_t bytes, std::size_t longestBase64) const;
    /// Whether a script's request carries what was just submitted in a form.
    bool carriesSubmission(std::string_view text, std::int64_t nowMs) const;
    /// Whether a form's fields have just been gathered, as they are right before it is sent.
    bool justGathered(std::int64_t nowMs) const;

private:
    std::deque<std::pair<std::string, std::string>> m_passwords;
    std::deque<File> m_files;
    std::vector<std::string> m_submitted;
    std::int64_t m_submittedMs = 0;
    std::int64_t m_gatheredMs = 0;
};

/// A request's body as the browser tells it.
struct Payload {
    std::string type; ///< The Content-Type.
    std::string bytes;
    bool whole = true; ///< False where a file or a stream in it was left out.

    /// Reads a `Network.Request`.
    static Payload of(const Json& request);
};

/// A payload for a person to read.
struct Form {
    std::vector<std::string> lines; ///< "name: value", with passwords masked; files first.
    std::vector<std::string> files; ///< Their names.

    static Form of(const Payload& payload, const FormNotes& notes);
};

} // namespace nodgate::cdp
