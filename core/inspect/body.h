#pragma once

#include "core/inspect/fields.h"

namespace nodgate::inspect {

/// Content as its receiver reads it: with its Content-Encoding, or a leading gzip or zstd, undone.
class Body {
public:
    /// `bytes` must outlive the object.
    Body(const std::vector<Header>& headers, std::string_view bytes);

    std::string_view text() const { return m_decoded ? std::string_view(*m_decoded) : m_bytes; }
    /// Whether text() is not the bytes that are sent.
    bool decoded() const { return m_decoded.has_value(); }
    /// Why text() is not all of the content; else nothing.
    const std::string& problem() const { return m_problem; }

private:
    std::string_view m_bytes;
    std::optional<std::string> m_decoded;
    std::string m_problem;
};

struct FormPart {
    std::string name;
    std::vector<Header> headers;
    std::string_view content;
};

/// The parts of multipart content, found by its first line; none for anything else.
std::vector<FormPart> formParts(std::string_view text);
/// The values of all headers of this name, with commas between.
std::string headerValues(const std::vector<Header>& headers, std::string_view name);
/// The fields of a form, of JSON or of multipart content.
void addBodyFields(std::vector<Field>& fields, std::string_view text);

} // namespace nodgate::inspect
