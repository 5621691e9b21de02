#pragma once

#include "core/base/text.h"

namespace nodgate::bundle {

/// Markup. Text becomes markup only through text(), so nothing of a run's reaches a page unescaped.
class Html {
public:
    Html() = default;
    /// Escapes `untrusted`, reveals its control and bidi characters, and cuts it at `limit` bytes.
    static Html text(std::string_view untrusted, std::size_t limit = 1000, Layout layout = Layout::OneLine);
    /// `tag` is a literal, and may have attributes: "p class=note".
    static Html element(const char* tag, const Html& content);
    static Html element(const char* tag, std::string_view untrusted) { return element(tag, text(untrusted)); }
    static Html section(const char* title, const Html& content);
    /// `rows` under a row of headings.
    static Html table(std::initializer_list<const char*> headings, const Html& rows);
    /// A PNG or a JPEG, within the page.
    static Html picture(std::string_view bytes, bool jpeg);

    Html& operator+=(const Html& more);
    friend Html operator+(Html left, const Html& right) { return std::move(left += right); }

    /// A whole document around this body. It can run no script and load nothing.
    std::string page(std::string_view title) const;

private:
    std::string m_markup;
};

} // namespace nodgate::bundle
