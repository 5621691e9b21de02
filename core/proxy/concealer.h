#pragma once

#include "core/base/masker.h"
#include "core/http/message.h"
#include "core/inspect/inspect.h"

#include <span>

namespace nodgate::proxy {

/// Keeps secrets out of what the daemon is told, since that goes into receipts and onto cards.
/// A secret that cannot be cut out, such as one in pieces, takes its whole text with it.
class Concealer {
public:
    static constexpr std::string_view withheld = "[withheld: it holds a secret]";
    static constexpr std::size_t previewBytes = 64 << 10;

    /// `findings` are those of the action whose parts will be shown.
    Concealer(const Masker& masker, const inspect::Known& known, std::span<const Finding> findings = {})
        : m_masker(masker), m_known(known), m_findings(findings) {}

    std::string text(std::string_view raw) const;
    /// The start of the text that the findings are about.
    std::string payload(std::string_view raw) const;
    std::string body(const HttpRequest& request) const;
    Json headers(const http::Headers& raw) const;
    Url url(Url raw) const;

private:
    bool foundIn(std::initializer_list<std::string_view> places) const;
    bool leaks(const HttpRequest& request) const;
    std::string preview(std::string_view raw, bool suspect) const;

    const Masker& m_masker;
    const inspect::Known& m_known;
    std::span<const Finding> m_findings;
};

bool isAboutSecret(const Finding& finding);

} // namespace nodgate::proxy
